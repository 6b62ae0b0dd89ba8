---
- name: Check the settings
  ansible.builtin.import_tasks: settings.yml

- name: Look at the host
  become: false
  headroom.tensorflow.tf_chain:
    step: look
  register: __tf_done

- name: Keep the facts
  ansible.builtin.set_fact:
    tf_facts: "{{ __tf_done.facts }}"
