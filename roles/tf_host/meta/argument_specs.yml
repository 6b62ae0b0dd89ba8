---
# `make docs` writes the options from plugins/module_utils/settings/schema.py.
argument_specs:
  main:
    short_description: Look at the host, and hold the settings that the other roles share
    description: Sets C(tf_facts) to what M(headroom.tensorflow.tf_host_info) reports. Changes nothing.
    options:
      tf_become:
        type: bool
        description: Whether the playbook may use sudo on the host. It needs that for swap, apt and the build's systemd unit.
      tf_check_spelling:
        type: bool
        description: Whether to stop at a variable whose name looks like a typo of one of ours.
      tf_work_dir:
        type: str
        description: The folder on the host that holds everything except swap.
      tf_checkout_dir:
        type: str
        description: The source checkout on the host. The build's state and its copy of the source lie beside it, with .build
          and .tree added to the name.
      tf_venv_dir:
        type: str
        description: The virtual environment that the wheel is built for and installed in.
      tf_python:
        type: str
        description: The Python to make the venv from, as a name on the PATH or as a path.
      tf_artifacts_dir:
        type: str
        description: The folder on the controller that receives each host's wheel, manifest and report.
      tf_proxy:
        type: str
        description: An HTTP proxy for the host's downloads. If it needs a password, set it in the host's /etc/environment
          instead.
      tf_no_proxy:
        type: list
        description: The hosts to reach without tf_proxy.
      tf_allow_cleartext:
        type: bool
        description: Whether a password may be sent to another machine over http or grpc, which do not encrypt it.
