---
# `make docs` writes the options from plugins/module_utils/settings/schema.py.
argument_specs:
  main:
    short_description: (Internal) Say how the build stands, or cancel it
    description: Sets C(tf_built) to what M(headroom.tensorflow.tf_build) returns.
    options:
      tf_build_cancel:
        type: bool
        description: Whether to end a running build first. Bazel's cache is kept.
      tf_build_search:
        type: list
        description: The folders in which to look for a build. By default any of the user's builds can be chosen.
      tf_log_lines:
        type: int
        description: How many of the last lines to show.
      tf_log_follow:
        type: bool
        description: Whether to go on printing until the build ends.
  find:
    short_description: Find the login user's build
  log:
    short_description: Show or follow the build's log
