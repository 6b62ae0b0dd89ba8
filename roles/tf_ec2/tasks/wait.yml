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
    - name: Say what to check
      ansible.builtin.fail:
        msg: "'{{ ansible_failed_task.name }}' failed. For SSH, check tf_ec2_ssh_from and the subnet's route."

- name: Change when the instance powers itself off
  when: tf_ec2_instance.new_timers | default(none) is not none
  block:
    - name: Set the new timers
      become: "{{ __tf.become }}"
      headroom.tensorflow.tf_chain:
        step: power_off
        options: "{{ tf_ec2_instance }}"
      register: __tf_ec2_timers

    - name: Note them in the instance's tags # noqa: no-handler
      delegate_to: localhost
      become: false
      headroom.tensorflow.tf_builder:
        state: timed
      vars:
        ansible_python_interpreter: "{{ ansible_playbook_python }}"
      when: __tf_ec2_timers is changed
