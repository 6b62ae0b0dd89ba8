---
# `make docs` writes the options from plugins/module_utils/settings/schema.py.
argument_specs:
  main:
    short_description: Install the Debian packages that a build needs
    options:
      tf_apt_packages:
        type: list
        description: The Debian packages that every build needs. An empty list leaves apt alone.
      tf_apt_extra_packages:
        type: list
        description: More Debian packages that your recipe needs.
      tf_apt_compilers:
        type: list
        description: The compilers to choose from, best first. The first that apt offers is installed. By default they are
          those that suit the release.
      tf_apt_lock_timeout:
        type: int
        description: How many seconds to wait for apt's lock, which a fresh host's own updates often hold.
