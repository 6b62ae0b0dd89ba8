---
# `make docs` writes this file from plugins/module_utils/settings/schema.py.
tf_become: true
tf_check_spelling: true
tf_work_dir: ~/headroom
tf_checkout_dir: '{{ tf_work_dir }}/source'
tf_venv_dir: '{{ tf_work_dir }}/venv'
tf_python: python3
tf_artifacts_dir: artifacts
tf_proxy: ''
tf_no_proxy:
  - localhost
  - 127.0.0.1
tf_allow_cleartext: false
