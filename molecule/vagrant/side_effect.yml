---
- name: Reboot, so that verify finds the swap that fstab brought back
  hosts: all
  gather_facts: false
  become: true
  tasks:
    - name: Reboot
      ansible.builtin.reboot:
        reboot_timeout: 900
