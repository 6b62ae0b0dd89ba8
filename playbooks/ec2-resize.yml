---
- name: Change the builder's type
  hosts: localhost
  connection: local
  gather_facts: false
  roles:
    - role: headroom.tensorflow.tf_ec2
      tf_ec2_state: resized

# Ansible ends a playbook once all hosts of a play have failed. With localhost in it, the last play always runs.
- name: Resume its build
  hosts: tf_ec2_running:localhost
  gather_facts: false
  tasks:
    - name: Work on the builder alone
      when: "'tf_ec2_running' in group_names"
      block:
        - name: Wait for SSH and cloud-init
          ansible.builtin.include_role:
            name: headroom.tensorflow.tf_ec2
            tasks_from: wait
        - name: Find the builds
          ansible.builtin.include_role:
            name: headroom.tensorflow.tf_ec2
            tasks_from: survey
        - name: Resume those that are unfinished
          ansible.builtin.include_role:
            name: headroom.tensorflow.tf_ec2
            tasks_from: resume

- name: Say what exists
  hosts: localhost
  connection: local
  gather_facts: false
  roles:
    - role: headroom.tensorflow.tf_ec2
      tf_ec2_state: found
      when: not ansible_check_mode
