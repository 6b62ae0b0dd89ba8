---
# `make docs` writes this file from plugins/module_utils/settings/schema.py.
tf_swapfile_state: present
tf_swapfile_size: auto
tf_swapfile_max_auto_size: 8GiB
tf_swapfile_if_other_swap: add
tf_swapfile_if_unsupported: fail
