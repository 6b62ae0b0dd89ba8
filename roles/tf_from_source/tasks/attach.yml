---
- name: Finish the host's build, and explain a failure
  block:
    - name: Find the build
      ansible.builtin.import_role:
        name: headroom.tensorflow.tf_build_status
        tasks_from: find

    - name: Wait for the build
      become: "{{ __tf.become }}"
      headroom.tensorflow.tf_chain:
        step: attach
        after: "{{ __tf_done }}"
      register: tf_built

    - name: Follow the instance to its new address
      ansible.builtin.set_fact:
        ansible_host: "{{ tf_built.address }}"
      when: tf_built.address is defined

    - name: Verify the result and fetch it
      become: false
      headroom.tensorflow.tf_chain:
        step: deliver
        after: "{{ __tf_done }}"
        options:
          built: "{{ tf_built }}"
      when: tf_built.status == 'succeeded'
  rescue:
    - name: Explain the failure
      ansible.builtin.import_tasks: rescue.yml
