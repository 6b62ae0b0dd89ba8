---
- name: Install a fetched wheel
  hosts: "{{ lookup('headroom.tensorflow.builders') }}"
  gather_facts: false
  tasks:
    - name: Install, and explain a failure
      block:
        - name: Check, send, install and verify the wheel
          ansible.builtin.import_role:
            name: headroom.tensorflow.tf_install_wheel

        - name: Note the success
          ansible.builtin.set_fact:
            tf_outcome: >-
              {{ ('would install' if ansible_check_mode else 'installed') if __tf_done is changed else 'has' }}
              {{ __tf_done.name }}
      rescue:
        - name: Note the failure
          ansible.builtin.set_fact:
            tf_outcome: "FAILED: {{ ansible_failed_result.msg | default('see above') }}"

        - name: Diagnose the failure
          ansible.builtin.include_role:
            name: headroom.tensorflow.tf_diagnose
            tasks_from: rescue
      always:
        - name: Say how each host fared # noqa: run-once[task]
          headroom.tensorflow.tf_outcomes:
          run_once: true
