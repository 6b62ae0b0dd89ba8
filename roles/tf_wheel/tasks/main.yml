---
- name: Install the wheel and compute with it
  become: false
  environment: "{{ tf_network_env }}"
  headroom.tensorflow.tf_wheel:
    wheel: "{{ omit if tf_wheel_official else tf_wheel_path }}"
    official: "{{ tf_wheel_official | default(omit, true) }}"
    packages: "{{ tf_wheel_packages }}"
    venv: "{{ tf_venv_dir }}"
    import_name: "{{ tf_verify_import }}"
    code: "{{ tf_verify_code }}"
  register: tf_verified

- name: Show what it computed
  headroom.tensorflow.tf_print:
    text: |-
      Verified {{ tf_wheel_official or tf_wheel_path | basename }}, imported from {{ tf_verified.origin }}
      {{ tf_verified.output }}
  when: not ansible_check_mode
