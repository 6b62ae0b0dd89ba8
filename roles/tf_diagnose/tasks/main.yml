---
- name: Check the settings
  ansible.builtin.import_role:
    name: headroom.tensorflow.tf_host
    tasks_from: settings

- name: Read the evidence
  ansible.builtin.include_tasks: triage.yml
  vars:
    # With no inventory, the log is a file here that came from another machine.
    __tf_diagnose_here: "{{ groups['all'] | length == 0 and __tf.log | length > 0 }}"
    tf_diagnose_request:
      log: "{{ __tf.log | expanduser | realpath if __tf_diagnose_here else __tf.log }}"
      journal: "{{ __tf.journal | bool and not __tf_diagnose_here }}"
      since: "{{ __tf.since | string }}"
      until: "{{ __tf.until | string }}"

- name: Stop, since there is nothing to diagnose
  ansible.builtin.fail:
    msg: "{{ tf_diagnosis.msg }}"
  when: tf_diagnosis.summary is undefined

- name: Show the diagnosis
  headroom.tensorflow.tf_print:
    text: "{{ tf_diagnosis.summary }}"
