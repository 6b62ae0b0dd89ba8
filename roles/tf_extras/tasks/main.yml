---
- name: Add packages and tools
  become: false
  headroom.tensorflow.tf_chain:
    step: extras
