---
- name: Check the settings
  ansible.builtin.import_role:
    name: headroom.tensorflow.tf_host
    tasks_from: settings

- name: Have the instance {{ tf_ec2_state }}
  headroom.tensorflow.tf_ec2:
    state: "{{ tf_ec2_state }}"
    name: "{{ __tf.ec2_name }}"
    region: "{{ __tf.ec2_region | default(omit, true) }}"
    owner: "{{ __tf.ec2_owner | default(omit, true) }}"
    type: "{{ __tf.ec2_type or ('auto' if __tf_ec2_one_build | default(false) else omit) }}"
    max_hours: "{{ __tf.ec2_max_hours }}"
    architecture: "{{ __tf.ec2_architecture }}"
    purpose: "{{ 'one_build' if __tf_ec2_one_build | default(false) else 'builder' }}"
    power_off: "{{ __tf_ec2_one_build | default(false) if __tf.ec2_power_off is none else __tf.ec2_power_off }}"
    idle_minutes: "{{ __tf.ec2_idle_minutes }}"
    lifetime_hours: "{{ __tf.ec2_lifetime_hours }}"
    tags: "{{ __tf.ec2_tags }}"
    user: "{{ __tf.ec2_user }}"
    public_address: "{{ omit if __tf.ec2_public_address is none else __tf.ec2_public_address }}"
    cpu_credits: "{{ __tf.ec2_cpu_credits | default(omit, true) }}"
    ssh_from: "{{ __tf.ec2_ssh_from }}"
    public_key: "{{ __tf.ec2_public_key and __tf.ec2_public_key | expanduser | realpath }}"
    spot: "{{ __tf.ec2_spot }}"
    ubuntu: "{{ __tf.ec2_ubuntu }}"
    image: "{{ __tf.ec2_image }}"
    subnet: "{{ __tf.ec2_subnet }}"
    volume_gib: "{{ __tf.ec2_volume_gib }}"
    plan: "{{ lookup('headroom.tensorflow.settings') }}"
    builds: "{{ hostvars[__tf.ec2_name].tf_ec2_survey.builds | default(omit) }}"
    running_seconds: "{{ hostvars[__tf.ec2_name].tf_ec2_survey.running_seconds | default(omit) }}"
    verified: "{{ hostvars[__tf.ec2_name].__tf_ec2_delivered | default(false) }}"
    just_launched: "{{ tf_ec2.launched | default(false) }}"
    artifacts: "{{ __tf.artifacts_dir | expanduser | realpath }}"
    force: "{{ __tf.ec2_force }}"
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}" # boto3 is installed beside Ansible.
  register: tf_ec2

- name: Say what was done
  headroom.tensorflow.tf_print:
    text: "{{ tf_ec2.summary }}"
  when: tf_ec2_state != 'found'

- name: Add the instance to the inventory
  ansible.builtin.add_host:
    name: "{{ __tf.ec2_name }}"
    groups: [tf_builders, tf_ec2_running]
    ansible_host: "{{ tf_ec2.instance.address }}"
    ansible_user: "{{ tf_ec2.instance.tags['headroom:user'] | default(__tf.ec2_user) }}"
    # The host key is filed under the instance's ID, since the address changes with every start.
    ansible_ssh_common_args: >-
      {{ ansible_ssh_common_args | default('') }} -o StrictHostKeyChecking=accept-new -o HostKeyAlias={{ tf_ec2.instance.id }}
    tf_ec2_instance:
      id: "{{ tf_ec2.instance.id }}"
      region: "{{ tf_ec2.region }}"
      billing: "{{ tf_ec2.billing }}"
  changed_when: false
  when: tf_ec2.instance.state | default('') == 'running' and tf_ec2_state != 'finished'
