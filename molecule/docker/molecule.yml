---
# The chain in a container, where swap must be refused. docs/testing.md lists the variables.
prerun: false
dependency:
  name: galaxy
  enabled: false
driver:
  name: default
platforms:
  - name: headroom-molecule
provisioner:
  name: ansible
  env:
    # Molecule does not read ansible.cfg.
    ANSIBLE_COLLECTIONS_PATH: ${MOLECULE_PROJECT_DIRECTORY}/playbooks/collections
    ANSIBLE_PIPELINING: "true"
    ANSIBLE_CALLBACK_RESULT_FORMAT: yaml
  inventory:
    host_vars:
      headroom-molecule:
        ansible_connection: community.docker.docker_api
        # Unlike the modules, the connection does not read DOCKER_HOST.
        ansible_docker_docker_host: ${DOCKER_HOST:-unix:///var/run/docker.sock}
        ansible_docker_timeout: 1800
        ansible_user: builder
        ansible_python_interpreter: /usr/bin/python3
        tf_scenario_is_container: true
  playbooks:
    prepare: ../shared/prepare.yml
    converge: ../shared/converge.yml
    verify: ../shared/verify.yml
scenario:
  test_sequence: [destroy, create, prepare, converge, idempotence, verify, destroy]
