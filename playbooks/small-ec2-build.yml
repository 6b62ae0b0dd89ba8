---
- name: Take a bare host to a verified wheel
  hosts: "{{ lookup('headroom.tensorflow.builders') }}"
  gather_facts: false
  tasks:
    - name: Build the wheel from source
      ansible.builtin.import_role:
        name: headroom.tensorflow.tf_from_source
        rolespec_validate: false
