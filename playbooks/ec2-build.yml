---
- name: Launch a builder, or find the one that an earlier run launched
  hosts: localhost
  connection: local
  gather_facts: false
  tasks:
    - name: Have a builder for one build
      ansible.builtin.import_role:
        name: headroom.tensorflow.tf_ec2
      vars:
        tf_ec2_state: launched
        __tf_ec2_one_build: true

# Ansible ends a playbook once all hosts of a play have failed. With localhost in it, the last play always runs.
- name: Build on it
  hosts: tf_ec2_running:localhost
  gather_facts: false
  tasks:
    - name: Build, and see what the instance holds afterwards
      when: "'tf_ec2_running' in group_names"
      block:
        - name: Wait for SSH and cloud-init
          ansible.builtin.include_role:
            name: headroom.tensorflow.tf_ec2
            tasks_from: wait
        - name: Build, verify and fetch the wheel
          ansible.builtin.include_role:
            name: headroom.tensorflow.tf_from_source
        - name: Note whether there is a verified wheel
          ansible.builtin.set_fact:
            __tf_ec2_delivered: "{{ tf_built.status == 'succeeded' }}"
      always:
        - name: Find the builds
          ansible.builtin.include_role:
            name: headroom.tensorflow.tf_ec2
            tasks_from: survey
          when: __tf_ec2_cloud_init.rc is defined

- name: Terminate or stop the builder
  hosts: localhost
  connection: local
  gather_facts: false
  tasks:
    - name: Stop or terminate the instance
      ansible.builtin.include_role:
        name: headroom.tensorflow.tf_ec2
      vars:
        tf_ec2_state: finished
      when: not ansible_check_mode
