---
- name: Destroy
  hosts: localhost
  gather_facts: false
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  tasks:
    - name: Remove the container
      community.docker.docker_container:
        name: headroom-molecule
        state: absent
