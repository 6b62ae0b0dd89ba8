---
- name: Make the venv and install its packages
  become: false
  environment: "{{ tf_network_env }}"
  headroom.tensorflow.tf_venv:
    path: "{{ tf_venv_dir }}"
    python: "{{ tf_python }}"
    packages: "{{ tf_plan.build_packages | default([]) | headroom.tensorflow.together(tf_venv_packages) }}"
