---
- name: Read the failure
  ansible.builtin.set_fact:
    __tf_diagnose_task: "{{ ansible_failed_task.name or ansible_failed_task.action }}"
    __tf_diagnose_failure: "{{ ansible_failed_result | headroom.tensorflow.failure(ansible_failed_task) }}"
    tf_diagnosis: {}

- name: Look for a memory kill behind it
  ansible.builtin.include_tasks: triage.yml
  vars:
    tf_diagnose_request:
      output: "{{ __tf_diagnose_failure.output }}"
  when: __tf_diagnose_failure.output | length > 0

- name: Show the diagnosis
  headroom.tensorflow.tf_print:
    text: "{{ __tf_diagnose_failure.lead }}{{ tf_diagnosis.summary | default(__tf_diagnose_failure.summary) }}"

- name: Stop this host
  ansible.builtin.fail:
    msg: "Stopped at '{{ __tf_diagnose_task }}'. The diagnosis is above."
