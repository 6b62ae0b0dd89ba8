---
- name: Check out the source
  become: false
  headroom.tensorflow.tf_chain:
    step: source
  register: __tf_checked_out

- name: Plan again, for the release that the source turns out to be
  when:
    - __tf.recipe != 'custom' and not ansible_check_mode
    - __tf_checked_out.tensorflow_version not in ['', tf_plan.release]
  block:
    - name: Plan for that release
      ansible.builtin.include_role:
        name: headroom.tensorflow.tf_plan

    - name: Install its compiler
      ansible.builtin.include_role:
        name: headroom.tensorflow.tf_prerequisites
