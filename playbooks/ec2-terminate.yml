---
- name: Find the builder, and start it if it must be inspected
  hosts: localhost
  connection: local
  gather_facts: false
  roles:
    - role: headroom.tensorflow.tf_ec2
      tf_ec2_state: started

- name: See what would be lost
  hosts: tf_ec2_running
  gather_facts: false
  # A host that cannot be asked gives no list of builds, and is then left alone.
  ignore_errors: true # noqa: ignore-errors
  ignore_unreachable: true
  tasks:
    - name: Wait for SSH and cloud-init
      ansible.builtin.import_role:
        name: headroom.tensorflow.tf_ec2
        tasks_from: wait
      when: hostvars.localhost.tf_ec2 is changed # noqa: no-handler

    - name: Find the builds
      ansible.builtin.import_role:
        name: headroom.tensorflow.tf_ec2
        tasks_from: survey
      when: not hostvars.localhost.__tf.ec2_force

- name: Terminate the builder
  hosts: localhost
  connection: local
  gather_facts: false
  roles:
    - role: headroom.tensorflow.tf_ec2
      tf_ec2_state: terminated
