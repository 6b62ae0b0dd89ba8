---
# Sets tf_diagnosis to tf_triage's answer to tf_diagnose_request. Never fails: the host may be in a bad way.
- name: Triage as the login user
  headroom.tensorflow.tf_triage:
    log: "{{ tf_diagnose_request.log | default(omit, true) }}"
    output: "{{ tf_diagnose_request.output | default(omit) }}"
    journal: "{{ tf_diagnose_request.journal | default(true) }}"
    since: "{{ tf_diagnose_request.since | default(omit) }}"
    until: "{{ tf_diagnose_request.until | default(omit) }}"
  become: false
  register: __tf_diagnose_as_user
  failed_when: false
  ignore_errors: true
  ignore_unreachable: true

- name: Triage as root, who may read more
  headroom.tensorflow.tf_triage:
    log: "{{ __tf_diagnose_as_user.log | default(omit) }}"
    output: "{{ tf_diagnose_request.output | default(omit) }}"
    journal: "{{ tf_diagnose_request.journal | default(true) }}"
    since: "{{ tf_diagnose_request.since | default(omit) }}"
    until: "{{ tf_diagnose_request.until | default(omit) }}"
  become: true
  when:
    - __tf.become | default(tf_become | default(true)) | bool # A playbook of the user's has not read the settings.
    - not __tf_diagnose_here | default(false)
    - __tf_diagnose_as_user.kill_source | default('') in ['dmesg', 'unreadable']
      or __tf_diagnose_as_user.reason | default('') == 'log_unreadable'
  register: __tf_diagnose_as_root
  failed_when: false
  ignore_errors: true
  ignore_unreachable: true

- name: Keep the fuller answer
  ansible.builtin.set_fact:
    tf_diagnosis: "{{ __tf_diagnose_as_root if __tf_diagnose_as_root.summary is defined else __tf_diagnose_as_user }}"
