---
- name: Check the settings
  ansible.builtin.import_role:
    name: headroom.tensorflow.tf_host
    tasks_from: settings

- name: Find the build
  become: false
  headroom.tensorflow.tf_chain:
    step: find
  register: __tf_done
