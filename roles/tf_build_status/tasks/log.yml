---
- name: Find the build
  ansible.builtin.import_tasks: find.yml

- name: Show its log
  become: false
  headroom.tensorflow.tf_chain:
    step: log
    after: "{{ __tf_done }}"
