---
# `make docs` writes this file from plugins/module_utils/settings/schema.py.
tf_log: ''
tf_journal: true
tf_since: ''
tf_until: ''
