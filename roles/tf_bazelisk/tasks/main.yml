---
- name: Install Bazelisk, unless the user brings a Bazel
  when: tf_bazel | length == 0
  become: false
  block:
    - name: Make Bazelisk's folder
      ansible.builtin.file:
        path: "{{ tf_facts.work.path }}/bin"
        state: directory
        mode: "0755"

    - name: Download Bazelisk
      environment: "{{ tf_network_env }}"
      ansible.builtin.get_url:
        url: "{{ tf_bazelisk_mirror }}/v{{ tf_bazelisk_version }}/{{ tf_bazelisk_assets[tf_facts.architecture] }}"
        checksum: sha256:{{ tf_bazelisk_sha256[tf_facts.architecture] }}
        dest: "{{ tf_facts.work.path }}/bin/bazel"
        mode: "0755"
        timeout: 60
      register: tf_bazelisk_download
      retries: 2
      delay: 5
      until: tf_bazelisk_download is succeeded
      when: tf_bazelisk_file | length == 0 and not ansible_check_mode

    - name: Send Bazelisk from the controller
      ansible.builtin.include_tasks: send.yml
      when: tf_bazelisk_file | length > 0
