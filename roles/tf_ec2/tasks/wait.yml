---
- name: Check the settings
  ansible.builtin.import_role:
    name: headroom.tensorflow.tf_host
    tasks_from: settings

- name: Wait until the instance is ready
  block:
    - name: Wait for SSH
      ansible.builtin.wait_for_connection:
        timeout: "{{ __tf.ec2_wait }}"
        sleep: 3

    - name: Wait for cloud-init
      ansible.builtin.command:
        argv: [timeout, "{{ __tf.ec2_wait | string }}", cloud-init, status, --wait]
      register: __tf_ec2_cloud_init
      changed_when: false
      # 2 is "done, with warnings"; 127 is an image without cloud-init.
      failed_when: __tf_ec2_cloud_init.rc not in [0, 2, 127]
  rescue:
    - name: Say that the instance is billed all the same
      ansible.builtin.fail:
        msg: >-
          '{{ ansible_failed_task.name }}' failed. For SSH, check tf_ec2_ssh_from, your key and the subnet's route.
          {{ tf_ec2_instance.billing | default('') }}
