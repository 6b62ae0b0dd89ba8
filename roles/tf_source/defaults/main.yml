---
# `make docs` writes this file from plugins/module_utils/settings/schema.py.
tf_source_repo: https://github.com/tensorflow/tensorflow.git
tf_source_ref: v2.21.0
tf_source_folder: ''
tf_source_patches: []
tf_source_update: auto
tf_source_submodules: true
tf_source_key_file: ''
tf_source_host_key: ''
tf_llvm_sha256: ''
