---
# The chain in a virtual machine: real swap, and a reboot. docs/testing.md lists the variables.
prerun: false
dependency:
  name: galaxy
  enabled: false
driver:
  name: default
platforms:
  - name: builder
provisioner:
  name: ansible
  env:
    # Molecule does not read ansible.cfg.
    ANSIBLE_COLLECTIONS_PATH: ${MOLECULE_PROJECT_DIRECTORY}/playbooks/collections
    ANSIBLE_PIPELINING: "true"
    ANSIBLE_CALLBACK_RESULT_FORMAT: yaml
  inventory:
    host_vars:
      builder:
        ansible_ssh_common_args: -F "${MOLECULE_EPHEMERAL_DIRECTORY}/vagrant/ssh_config"
        ansible_python_interpreter: /usr/bin/python3
        ansible_timeout: 120
        tf_swap: 512MiB # Stock boxes come with swap, so `auto` would add none.
  playbooks:
    prepare: ../shared/prepare.yml
    converge: ../shared/converge.yml
    verify: ../shared/verify.yml
scenario:
  test_sequence: [destroy, create, prepare, converge, side_effect, verify, destroy]
