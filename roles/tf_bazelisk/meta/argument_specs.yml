---
# `make docs` writes the options from plugins/module_utils/settings/schema.py.
argument_specs:
  main:
    short_description: Install Bazelisk, pinned and checksummed, as bin/bazel in the work folder
    options:
      tf_bazelisk_version:
        type: str
        description: The release of Bazelisk. If you change it, change tf_bazelisk_sha256 too.
      tf_bazelisk_sha256:
        type: dict
        description: The checksum of Bazelisk for each architecture.
      tf_bazelisk_mirror:
        type: str
        description: A base URL that serves vVERSION/bazelisk-linux-amd64 and -arm64.
      tf_bazelisk_file:
        type: str
        description: A Bazelisk binary on the controller, which is sent to the host in place of a download.
