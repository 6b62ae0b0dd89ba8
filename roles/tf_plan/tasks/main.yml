---
- name: Check the settings
  ansible.builtin.import_role:
    name: headroom.tensorflow.tf_host
    tasks_from: settings

- name: Make the plan
  become: false
  headroom.tensorflow.tf_chain:
    step: plan
  register: __tf_done

- name: Use root where that is needed
  ansible.builtin.include_role:
    name: headroom.tensorflow.tf_host
    tasks_from: as_root
  when: __tf_done.needs | length > 0

- name: Keep the facts and the plan
  ansible.builtin.set_fact:
    tf_facts: "{{ __tf_done.facts }}"
    tf_plan: "{{ __tf_done.plan }}"
