---
# `make docs` writes the options from plugins/module_utils/settings/schema.py.
argument_specs:
  main:
    short_description: Take a bare host to a verified wheel
    description:
      - This is all of small-ec2-build.yml, for use in your own playbook.
      - It takes the variables of the roles that it runs, which are tf_host, tf_plan, tf_prerequisites, tf_bazelisk, tf_source,
        tf_venv, tf_build, tf_wheel and tf_extras.
  attach:
    short_description: Wait for whatever build the host has, then verify and fetch its wheel
    description:
      - This is all of build-attach.yml. It takes the build's settings from the host.
