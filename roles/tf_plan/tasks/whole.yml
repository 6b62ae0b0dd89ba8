---
- name: Check the settings
  ansible.builtin.import_role:
    name: headroom.tensorflow.tf_host
    tasks_from: settings

- name: Do the first half of a run, which changes nothing
  become: false
  headroom.tensorflow.tf_chain:
    step: run
    options: {whole: true, only_plan: true}
  register: __tf_done

- name: Use root where that is needed
  ansible.builtin.include_role:
    name: headroom.tensorflow.tf_host
    tasks_from: as_root
  when: __tf_done.needs | length > 0
