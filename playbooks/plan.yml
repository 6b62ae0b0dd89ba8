---
- name: Print the plan, and change nothing
  hosts: "{{ lookup('headroom.tensorflow.builders', or_else='localhost') }}"
  gather_facts: false
  tasks:
    - name: Plan, and explain a failure
      block:
        - name: Plan for the host
          ansible.builtin.include_role:
            name: headroom.tensorflow.tf_plan
            tasks_from: whole
          vars:
            tf_plan_only: true
          when: groups['all'] | length > 0
        - name: Compare EC2 instance types, since there is no host
          ansible.builtin.include_role:
            name: headroom.tensorflow.tf_ec2
            tasks_from: plan
          when: groups['all'] | length == 0
      rescue:
        - name: Diagnose the failure
          ansible.builtin.include_role:
            name: headroom.tensorflow.tf_diagnose
            tasks_from: rescue
