---
- name: Create
  hosts: localhost
  gather_facts: false
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    tf_options: "{{ lookup('ansible.builtin.env', 'HEADROOM_DOCKER_OPTIONS', default='{}') | from_json }}"
  tasks:
    - name: Build the image
      community.docker.docker_image:
        name: headroom-molecule
        source: build
        force_source: true
        timeout: 600
        build:
          path: "{{ playbook_dir }}"
          network: "{{ tf_options.network_mode | default(omit) }}"
          args:
            BASE: "{{ lookup('ansible.builtin.env', 'HEADROOM_DOCKER_IMAGE', default='ubuntu:24.04') }}"

    - name: Start the container, unprivileged
      community.docker.docker_container:
        name: headroom-molecule
        image: headroom-molecule
        init: true
        network_mode: "{{ tf_options.network_mode | default(omit) }}"
        volumes: "{{ tf_options.volumes | default(omit) }}"
        runtime: "{{ tf_options.runtime | default(omit) }}"
        env: "{{ tf_options.env | default(omit) }}"
        device_requests: "{{ tf_options.device_requests | default(omit) }}"
