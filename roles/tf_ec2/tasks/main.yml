---
- name: Check the settings
  ansible.builtin.import_role:
    name: headroom.tensorflow.tf_host
    tasks_from: settings

- name: Have the instance {{ tf_ec2_state }}
  headroom.tensorflow.tf_builder:
    state: "{{ tf_ec2_state }}"
    one_build: "{{ __tf_ec2_one_build | default(false) }}"
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}" # boto3 is installed beside Ansible.
  register: tf_ec2

- name: Add the instance to the inventory
  ansible.builtin.add_host:
    name: "{{ __tf.ec2_name }}"
    groups: [tf_builders, tf_ec2_running]
    ansible_host: "{{ tf_ec2.host.ansible_host }}"
    ansible_user: "{{ tf_ec2.host.ansible_user }}"
    ansible_ssh_args: "{{ tf_ec2.host.ansible_ssh_args }}"
    ansible_ssh_common_args: "{{ tf_ec2.host.ansible_ssh_common_args }}"
    ansible_ssh_private_key_file: "{{ tf_ec2.host.private_key_file or omit }}"
    tf_ec2_instance: "{{ tf_ec2.host.tf_ec2_instance }}"
  changed_when: false
  when: tf_ec2.host is defined
