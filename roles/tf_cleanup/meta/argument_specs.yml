---
# `make docs` writes the options from plugins/module_utils/settings/schema.py.
argument_specs:
  main:
    short_description: Remove the swap, caches and checkout that the collection made
    options:
      tf_cleanup_swap:
        type: bool
        description: Whether to remove the swapfiles that were added for a build. That needs sudo.
      tf_cleanup_wheel:
        type: bool
        description: Whether to remove the wheels on the host too. One that was never fetched is fetched first.
      tf_cleanup_force:
        type: bool
        description: Whether to give up an unfinished build's work, and a wheel that cannot be fetched.
      tf_cleanup_venv:
        type: bool
        description: Whether to remove the venv too, if the collection made it.
