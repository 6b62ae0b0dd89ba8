---
# A step runs as the login user, and names what it needs root for. It is then called again.
- name: Add the swap and the packages that are needed
  become: true
  headroom.tensorflow.tf_chain:
    step: as_root
    after: "{{ __tf_done }}"
  register: __tf_as_root

- name: Go on as the login user
  become: false
  headroom.tensorflow.tf_chain:
    step: "{{ __tf_as_root.carried.step }}"
    after: "{{ __tf_as_root }}"
  register: __tf_done

- name: Use root where that is needed
  ansible.builtin.include_tasks: as_root.yml
  when: __tf_done.needs | length > 0
