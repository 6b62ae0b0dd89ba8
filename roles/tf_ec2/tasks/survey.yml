---
- name: Check the settings
  ansible.builtin.import_role:
    name: headroom.tensorflow.tf_host
    tasks_from: settings

- name: See what would be lost, and bring home what can be
  become: "{{ __tf.become }}"
  headroom.tensorflow.tf_chain:
    step: survey
  register: tf_ec2_survey
