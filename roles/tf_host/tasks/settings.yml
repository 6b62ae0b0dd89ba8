---
- name: Check the settings
  headroom.tensorflow.tf_chain:
    step: settings
  register: __tf
