---
# `make docs` writes this file from plugins/module_utils/settings/schema.py.
tf_verify_command: []
tf_wheel_packages: []
tf_wheel_official: ''
