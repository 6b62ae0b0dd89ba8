---
- name: Check the settings
  ansible.builtin.import_role:
    name: headroom.tensorflow.tf_host
    tasks_from: settings

- name: Provision the swap
  become: true
  headroom.tensorflow.tf_chain:
    step: swap
  register: tf_swapfile_outcome
