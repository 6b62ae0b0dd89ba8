---
- name: Destroy
  hosts: localhost
  gather_facts: false
  vars:
    tf_folder: "{{ molecule_ephemeral_directory }}/vagrant"
  tasks:
    - name: Throw the machine away
      ansible.builtin.command:
        cmd: vagrant destroy --force
        chdir: "{{ tf_folder }}"
      changed_when: true
      when: (tf_folder ~ '/.vagrant') is directory
