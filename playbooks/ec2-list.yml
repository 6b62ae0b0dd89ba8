---
- name: List the builders in every region
  hosts: localhost
  connection: local
  gather_facts: false
  roles:
    - role: headroom.tensorflow.tf_ec2
      tf_ec2_state: listed
