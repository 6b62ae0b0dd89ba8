---
- name: Install the wheel and compute with it
  become: false
  headroom.tensorflow.tf_chain:
    step: verify
    options:
      built: "{{ tf_built | default({}) }}"
  register: tf_verified
