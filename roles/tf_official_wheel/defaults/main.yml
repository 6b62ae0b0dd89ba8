---
# `make docs` writes this file from plugins/module_utils/settings/schema.py.
tf_official_version: auto
tf_official_gpu: auto
