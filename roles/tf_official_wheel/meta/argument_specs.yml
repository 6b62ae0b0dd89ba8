---
# `make docs` writes the options from plugins/module_utils/settings/schema.py.
argument_specs:
  main:
    short_description: Install the official TensorFlow that suits the host, and compute with it
    options:
      tf_official_version:
        type: raw
        description: The version to install, such as 2.21.0. auto is the newest known release that fits the host.
      tf_official_gpu:
        type: raw
        description: Whether to install CUDA's libraries too. auto does so if the host has an NVIDIA GPU.
