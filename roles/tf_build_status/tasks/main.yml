---
- name: Find the build
  ansible.builtin.import_tasks: find.yml

- name: Get the build's status, or cancel it
  become: "{{ __tf.become and __tf.build_cancel }}"
  headroom.tensorflow.tf_chain:
    step: "{{ 'cancel' if __tf.build_cancel else 'status' }}"
    after: "{{ __tf_done }}"
  register: tf_built
