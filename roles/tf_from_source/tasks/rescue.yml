---
- name: Follow the instance to its new address
  ansible.builtin.set_fact:
    ansible_host: "{{ ansible_failed_result.address }}"
  when: ansible_failed_result.address is defined

- name: Diagnose the failure
  ansible.builtin.include_role:
    name: headroom.tensorflow.tf_diagnose
    tasks_from: rescue
