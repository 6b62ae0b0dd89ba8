---
# `make docs` writes this file from plugins/module_utils/settings/schema.py.
tf_apt_packages:
  - ca-certificates
  - g++
  - git
  - patchelf
  - python3-dev
  - python3-venv
  - rsync
  - unzip
tf_apt_extra_packages: []
tf_apt_lock_timeout: 900
