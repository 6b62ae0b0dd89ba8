---
- name: Refuse a file that is not the pinned Bazelisk
  ansible.builtin.fail:
    msg: >-
      {{ tf_bazelisk_file }} is missing, or its sha256 is not that of Bazelisk {{ tf_bazelisk_version }} for
      {{ tf_facts.architecture }}. It was not sent. Give that file, or set tf_bazelisk_sha256.
  when: tf_bazelisk_file | expanduser | headroom.tensorflow.file_sha256 != tf_bazelisk_sha256[tf_facts.architecture]

- name: Send Bazelisk
  ansible.builtin.copy:
    src: "{{ tf_bazelisk_file | expanduser | realpath }}"
    dest: "{{ tf_facts.work.path }}/bin/bazel"
    mode: "0755"
