---
- name: Check the settings
  ansible.builtin.import_role:
    name: headroom.tensorflow.tf_host
    tasks_from: settings

- name: Remove the checkout and the caches
  become: false
  headroom.tensorflow.tf_chain:
    step: clean
  register: __tf_done

- name: Remove the swap and the unit
  become: true
  headroom.tensorflow.tf_chain:
    step: clean_as_root
    after: "{{ __tf_done }}"
  when: __tf_done.needs | length > 0
