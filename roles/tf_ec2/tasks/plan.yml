---
- name: Check the settings
  ansible.builtin.import_role:
    name: headroom.tensorflow.tf_host
    tasks_from: settings

- name: Compare instance types
  headroom.tensorflow.tf_ec2_plan:
    type: "{{ __tf.ec2_type or 'auto' }}"
    architecture: "{{ __tf.ec2_architecture }}"
    max_hours: "{{ __tf.ec2_max_hours }}"
    region: "{{ __tf.ec2_region }}"
    plan: "{{ lookup('headroom.tensorflow.settings') }}"
  register: tf_ec2_compared

- name: Show the comparison
  headroom.tensorflow.tf_print:
    text: "{{ tf_ec2_compared.table }}"
