---
- name: Add what was asked for
  become: false
  environment: "{{ tf_network_env }}"
  when: tf_extra_packages | length > 0 or tf_tensorboard | bool or tf_build_tools | default([]) | length > 0
  block:
    - name: Add the extras
      environment: "{{ tf_build_env }}"
      headroom.tensorflow.tf_extras:
        venv: "{{ tf_venv_dir }}"
        packages: "{{ tf_extra_packages | headroom.tensorflow.together }}"
        tensorboard: "{{ tf_tensorboard }}"
        tools: "{{ tf_build_tools | default([]) | headroom.tensorflow.together }}"
        workspace: "{{ tf_checkout_dir }}"
