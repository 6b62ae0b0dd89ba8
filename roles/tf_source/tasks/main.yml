---
- name: Check out the source
  become: false
  environment: "{{ tf_network_env }}"
  headroom.tensorflow.tf_source:
    dest: "{{ tf_checkout_dir }}"
    repo: "{{ tf_source_repo }}"
    ref: "{{ tf_plan.ref }}"
    folder: "{{ tf_source_folder | default(omit, true) }}"
    patches: "{{ tf_source_patches | headroom.tensorflow.together }}"
    update: "{{ tf_source_update }}"
