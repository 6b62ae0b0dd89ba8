---
# `make docs` writes this file from plugins/module_utils/settings/schema.py.
tf_build_cancel: false
tf_build_search: []
tf_log_lines: 40
tf_log_follow: false
