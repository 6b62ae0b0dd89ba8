---
- name: Make the venv and install its packages
  become: false
  headroom.tensorflow.tf_chain:
    step: venv
