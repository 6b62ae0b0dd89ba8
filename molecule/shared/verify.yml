---
- name: Verify
  hosts: all
  gather_facts: false
  tasks:
    - name: Compute with the wheel from a neutral folder
      ansible.builtin.command:
        argv: [~/headroom/venv/bin/python, -c, "import parts; print(parts.total())"]
        chdir: /
      register: tf_total
      changed_when: false
      failed_when: tf_total.stdout != "3"

    - name: End the warm Bazel server
      ansible.builtin.include_role:
        name: headroom.tensorflow.tf_build_status
      vars:
        tf_build_cancel: true

    - name: Look for files that the login user does not own, and for a Bazel server
      ansible.builtin.shell:
        cmd: find ~/headroom ! -user "$(id -un)"; grep -las 'A-server[.]jar' /proc/[0-9]*/cmdline; true
      register: tf_strays
      changed_when: false
      failed_when: tf_strays.stdout != ""

    - name: Ask for swap in the container, and be refused
      become: true
      headroom.tensorflow.tf_swapfile:
        size: 64MiB
      register: tf_refused
      failed_when: tf_refused.reason | default('') != 'container'
      when: tf_scenario_is_container | default(false)

    - name: Read the kernel's swap areas
      ansible.builtin.command: cut -d " " -f 1 /proc/swaps
      register: tf_swaps
      changed_when: false

    - name: Read fstab
      ansible.builtin.command: grep /swapfile /etc/fstab
      register: tf_fstab
      changed_when: false
      failed_when: false

    - name: Check that a machine gained one swapfile, and a container's host none
      ansible.builtin.assert:
        that:
          - tf_swaps.stdout_lines | symmetric_difference(tf_scenario_swaps_before) == tf_gained
          - tf_fstab.stdout_lines == tf_gained | map('regex_replace', '$', ' none swap sw 0 0') | list
      vars:
        tf_gained: "{{ [] if tf_scenario_is_container | default(false) else ['/swapfile'] }}"

    - name: Find the GPU that the container was given
      headroom.tensorflow.tf_host_info:
      register: tf_seen
      failed_when: tf_seen.host.gpus | length == 0
      when: tf_scenario_has_gpu | default(false)

    - name: Check the fetched wheel against its manifest
      ansible.builtin.assert:
        that:
          - (lookup('ansible.builtin.file', tf_fetched ~ '.json') | from_json).toolchain.bazel is match('[0-9]+[.]')
          - tf_fetched is file
          - (tf_fetched ~ '.html') is file
      vars:
        tf_fetched: "{{ tf_artifacts_dir }}/{{ inventory_hostname }}/parts-1.0-py3-none-any.whl"
