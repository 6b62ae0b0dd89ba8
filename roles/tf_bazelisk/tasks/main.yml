---
- name: Install Bazelisk
  become: false
  headroom.tensorflow.tf_chain:
    step: bazelisk
