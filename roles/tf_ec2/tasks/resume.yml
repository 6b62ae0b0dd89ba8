---
- name: Check the settings
  ansible.builtin.import_role:
    name: headroom.tensorflow.tf_host
    tasks_from: settings

- name: Resume the build with its own settings, sized for the new host
  become: "{{ __tf.become }}"
  headroom.tensorflow.tf_build:
    state: resumed
    workspace: "{{ item.workspace }}"
    user: "{{ item.user }}"
    runner: "{{ __tf.build_runner }}"
    settings: "{{ lookup('headroom.tensorflow.settings') }}"
  loop: "{{ tf_ec2_survey.builds | selectattr('resumable') }}"
  loop_control:
    label: "{{ item.workspace }}"
  register: tf_ec2_resumed

- name: Say that the build goes on
  headroom.tensorflow.tf_print:
    text: The build is running again. Run playbooks/small-ec2-build.yml as before to follow it and fetch the wheel.
  when: tf_ec2_resumed is changed and not ansible_check_mode
