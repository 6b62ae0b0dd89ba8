---
- name: Build, and explain a failure
  block:
    - name: Prepare the host, and build
      ansible.builtin.import_role:
        name: headroom.tensorflow.tf_build
        rolespec_validate: false
      vars:
        __tf_build_whole: true

    - name: Verify the result and fetch it
      become: false
      headroom.tensorflow.tf_chain:
        step: deliver
        after: "{{ __tf_done }}"
        options:
          built: "{{ tf_built }}"
      when: tf_built.status == 'succeeded' and __tf.build_wait
  rescue:
    - name: Explain the failure
      ansible.builtin.import_tasks: rescue.yml
