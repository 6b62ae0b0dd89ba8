---
- name: Look for missing packages
  become: false
  headroom.tensorflow.tf_chain:
    step: prerequisites
  register: __tf_done

- name: Use root where that is needed
  ansible.builtin.include_role:
    name: headroom.tensorflow.tf_host
    tasks_from: as_root
  when: __tf_done.needs | length > 0
