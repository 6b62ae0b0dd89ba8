---
# `make docs` writes this file from plugins/module_utils/settings/schema.py.
tf_wheel_file: ''
