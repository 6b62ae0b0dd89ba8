---
# `make docs` writes the options from plugins/module_utils/settings/schema.py.
argument_specs:
  main:
    short_description: Make a clean venv
    options:
      tf_venv_packages:
        type: list
        description: Pip requirements to install before the build.
  bare:
    short_description: Make an empty venv, installing python3-venv if it takes that
