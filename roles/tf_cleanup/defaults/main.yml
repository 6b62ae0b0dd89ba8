---
# `make docs` writes this file from plugins/module_utils/settings/schema.py.
tf_cleanup_swap: true
tf_cleanup_wheel: false
tf_cleanup_force: false
tf_cleanup_venv: false
