---
# `make docs` writes the options from plugins/module_utils/settings/schema.py.
argument_specs:
  main:
    short_description: Add packages, TensorBoard and the built tools to the venv
    options:
      tf_extra_packages:
        type: list
        description: Requirements, or source folders on the host, to install after the wheel with tf_build_env.
      tf_tensorboard:
        type: bool
        description: Whether to install the TensorBoard that matches the venv's TensorFlow.
