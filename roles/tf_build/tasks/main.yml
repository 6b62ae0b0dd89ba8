---
- name: Check the settings
  ansible.builtin.import_role:
    name: headroom.tensorflow.tf_host
    tasks_from: settings

- name: Plan the build, and ask for it
  become: false
  headroom.tensorflow.tf_chain:
    step: run
    options:
      whole: "{{ __tf_build_whole | default(false) }}"
      source_id: "{{ '' if __tf_build_whole | default(false) else __tf_checked_out.source_id | default('') }}"
  register: __tf_done

- name: Use root where that is needed
  ansible.builtin.include_role:
    name: headroom.tensorflow.tf_host
    tasks_from: as_root
  when: __tf_done.needs | length > 0

# Every host starts before any is waited for, so all of them build at once, however few forks Ansible has.
- name: Start the supervisor
  become: "{{ __tf.become }}"
  headroom.tensorflow.tf_chain:
    step: launch
    after: "{{ __tf_done }}"
  when: __tf_done.status == 'interrupted'

- name: Wait for the build
  become: "{{ __tf.become }}"
  headroom.tensorflow.tf_chain:
    step: wait
    after: "{{ __tf_done }}"
  register: tf_built

- name: Keep the facts, the plan, and an instance's new address
  ansible.builtin.set_fact:
    tf_facts: "{{ __tf_done.facts }}"
    tf_plan: "{{ __tf_done.plan }}"
    ansible_host: "{{ tf_built.address | default(omit) }}"
