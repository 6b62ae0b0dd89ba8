---
# `make docs` writes the options from plugins/module_utils/settings/schema.py.
argument_specs:
  main:
    short_description: Check a fetched wheel against the host, then send, install and verify it
    options:
      tf_wheel_file:
        type: str
        description: The wheel, or the archive of outputs, on the controller to install. You can leave it out if only one
          has been fetched.
