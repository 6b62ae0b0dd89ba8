---
# `make docs` writes this file from plugins/module_utils/settings/schema.py.
tf_extra_packages: []
tf_tensorboard: false
