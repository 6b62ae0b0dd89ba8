---
- name: Prepare
  hosts: all
  gather_facts: false
  vars:
    tf_scratch: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}"
    tf_given: "{{ lookup('ansible.builtin.env', 'HEADROOM_SCENARIO_VARIABLES', default='{}') | from_json }}"
  tasks:
    - name: Write the light workspace
      delegate_to: localhost
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, tests.workspace, "{{ tf_scratch }}/workspace"]
        chdir: "{{ playbook_dir }}/../.."
      changed_when: true
      register: tf_workspace

    - name: Note the swap that the kernel has already
      ansible.builtin.command: cut -d " " -f 1 /proc/swaps
      changed_when: false
      register: tf_swaps

    - name: Give the recipe to the hosts
      delegate_to: localhost
      ansible.builtin.copy:
        content: "{{ {'all': {'vars': tf_workspace.stdout | from_json | combine(tf_found, tf_given)}} | to_json }}"
        dest: "{{ tf_scratch }}/inventory/recipe.json"
        mode: "0600"
      vars:
        tf_found:
          tf_artifacts_dir: "{{ tf_scratch }}/artifacts"
          tf_scenario_swaps_before: "{{ tf_swaps.stdout_lines }}"
