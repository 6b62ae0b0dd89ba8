---
- name: Find the builder
  hosts: localhost
  connection: local
  gather_facts: false
  roles:
    - role: headroom.tensorflow.tf_ec2
      tf_ec2_state: found

- name: See what would be lost
  hosts: tf_ec2_running
  gather_facts: false
  tasks:
    - name: Find the builds
      ansible.builtin.import_role:
        name: headroom.tensorflow.tf_ec2
        tasks_from: survey
      when: not hostvars.localhost.__tf.ec2_force
      # A host that cannot be asked gives no list of builds, and is then left alone.
      ignore_errors: true # noqa: ignore-errors
      ignore_unreachable: true

- name: Terminate the builder
  hosts: localhost
  connection: local
  gather_facts: false
  roles:
    - role: headroom.tensorflow.tf_ec2
      tf_ec2_state: terminated
