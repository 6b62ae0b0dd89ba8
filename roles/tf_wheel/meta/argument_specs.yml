---
# `make docs` writes the options from plugins/module_utils/settings/schema.py.
argument_specs:
  main:
    short_description: Install the wheel into the venv, and compute with it from outside the checkout
    options:
      tf_verify_import:
        type: str
        description: The package to import as the check. By default it is the wheel's main package.
      tf_verify_code:
        type: str
        description: Python code that computes with the package, and raises an exception if the result is wrong. TensorFlow
          and TensorFlow Lite have a default.
      tf_verify_command:
        type: list
        description: A command that checks the outputs. It runs in a folder that holds them and nothing else.
      tf_wheel_packages:
        type: list
        description: Extra pip requirements to install with the wheel. They are rolled back if verification fails.
      tf_wheel_path:
        type: str
        description: The wheel on the host to install. By default it is the one that was just built.
      tf_wheel_official:
        type: str
        description: A pinned official TensorFlow, such as tensorflow-cpu==2.21.0, to install in place of a built wheel.
