---
# `make docs` writes this file from plugins/module_utils/settings/schema.py.
tf_bazelisk_version: 1.28.1
tf_bazelisk_sha256:
  x86_64: 22e7d3a188699982f661cf4687137ee52d1f24fec1ec893d91a6c4d791a75de8
  aarch64: 8ded44b58a0d9425a4178af26cf17693feac3b87bdcfef0a2a0898fcd1afc9f2
tf_bazelisk_mirror: https://github.com/bazelbuild/bazelisk/releases/download
tf_bazelisk_file: ''
