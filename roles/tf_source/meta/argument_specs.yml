---
# `make docs` writes the options from plugins/module_utils/settings/schema.py.
argument_specs:
  main:
    short_description: Check out tf_source_ref and note the patches for the build, keeping any edits
    options:
      tf_source_repo:
        type: str
        description: The git URL of the source, or the path of a repository on the host.
      tf_source_ref:
        type: raw
        description: The tag, branch or full commit hash to build.
      tf_source_folder:
        type: str
        description: A folder on the controller to build in place of a repository.
      tf_source_patches:
        type: list
        description: Patch files on the controller. They are applied in this order, to the build's copy of the checkout.
      tf_source_update:
        type: raw
        description: Whether to fetch on every run. auto does so for a branch, and not for a tag or a commit.
      tf_source_submodules:
        type: bool
        description: Whether to fetch the repository's submodules too.
      tf_source_key_file:
        type: str
        description: A deploy key on the controller, for a private repository over SSH.
      tf_source_host_key:
        type: str
        description: The git server's line from known_hosts, if the host lacks it.
      tf_llvm_sha256:
        type: str
        description: A hash to accept for LLVM's archive in place of TensorFlow's pin.
