---
- name: Create
  hosts: localhost
  gather_facts: false
  vars:
    tf_folder: "{{ molecule_ephemeral_directory }}/vagrant"
  tasks:
    - name: Keep Vagrant's state out of the checkout
      ansible.builtin.copy:
        src: Vagrantfile
        dest: "{{ tf_folder }}/"
        mode: "0644"

    - name: Boot the box
      ansible.builtin.command:
        cmd: vagrant up
        chdir: "{{ tf_folder }}"
      changed_when: true

    - name: Ask how to reach it
      ansible.builtin.command:
        cmd: vagrant ssh-config
        chdir: "{{ tf_folder }}"
      changed_when: false
      register: tf_ssh

    - name: Tell ssh
      ansible.builtin.copy:
        content: "{{ tf_ssh.stdout }}\n"
        dest: "{{ tf_folder }}/ssh_config"
        mode: "0600"
