#!/usr/bin/python
# Copyright: The headroom maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: tf_host_info
short_description: Report what decides whether a host can build TensorFlow
description:
  - Reads the processor, memory, swap, disks, toolchain and GPU in one round trip, with Python's standard library.
  - Changes nothing. The EC2 instance type comes from DMI; no metadata request is made.
author: The headroom maintainers (!UNKNOWN)
options:
  work_dir:
    description: Where the build would run. It need not exist.
    type: str
    default: ~/headroom
  checkout_dir:
    description: The checkout, if it is not C(source) in O(work_dir).
    type: str
  venv_dir:
    description: The venv, if it is not C(venv) in O(work_dir).
    type: str
  count_usage:
    description: Whether to measure C(work_used), which takes up to 20 seconds.
    type: bool
    default: true
  swap_path:
    description: The path at which a swapfile would be added. Its filesystem is examined.
    type: str
    default: /swapfile
  python:
    description: The Python that the wheel is for, as a name on C(PATH) or a path.
    type: str
    default: python3
attributes:
  check_mode:
    description: The module only reads.
    support: full
"""

EXAMPLES = r"""
- name: Look at the host
  headroom.tensorflow.tf_host_info:
    work_dir: /mnt/build
  register: looked

- name: Ask whether a certain Python works
  headroom.tensorflow.tf_host_info:
    python: python3.12
  register: looked
  failed_when: looked.host.python is none

- name: Read the memory quickly, without measuring the build's folders
  headroom.tensorflow.tf_host_info:
    count_usage: false
"""

RETURN = r"""
host:
  description: The facts. Sizes are bytes.
  returned: success
  type: dict
  contains:
    user: {description: The user that the module ran as., type: str}
    kernel: {description: The kernel's release., type: str}
    architecture:
      description: The processor architecture, as C(uname -m) prints it.
      type: str
    os_id:
      description: The value of C(ID) in /etc/os-release.
      type: str
    os_name:
      description: The value of C(PRETTY_NAME) in /etc/os-release.
      type: str
    glibc:
      description: The version of glibc. It is empty on a host with another C library.
      type: str
    python:
      description: The C(path) and C(version) of O(python). It is null if that does not run.
      type: dict
    pythons: {description: Each Python 3 on C(PATH) except a version manager's shims., type: list, elements: dict}
    cpus: {description: Usable processors after affinity and cgroup quota., type: int}
    cpu_flags:
      description: The processor's features, from /proc/cpuinfo.
      type: list
      elements: str
    ram: {description: All the memory that the kernel manages., type: int}
    cgroup_memory_limit:
      description: The lowest cgroup memory limit that applies to this login. It is null if there is none.
      type: int
    cgroup_swap_limit:
      description: The lowest cgroup swap limit that applies to this login. It is null if there is none.
      type: int
    swap_areas: {description: Active swap from /proc/swaps., type: list, elements: dict}
    swap_path:
      description: The value of O(swap_path).
      type: str
    swap_paths_taken:
      description: What exists at O(swap_path) and its numbered siblings. Only root can tell C(ours) and C(permanent).
      type: list
      elements: dict
    work: {description: Resolved C(path) and C(filesystem) and C(free) space of O(work_dir)., type: dict}
    work_used:
      description: The disk space that the collection's own folders take. It is null if counting took over 20 seconds.
      type: int
    build: {description: As C(work) for the folder beside the checkout that holds Bazel's output., type: dict}
    temporary:
      description: The same facts as C(work), for the temporary folder.
      type: dict
    swap_folder: {description: As C(work) for the folder of O(swap_path)., type: dict}
    compilers: {description: The version of each gcc and clang and nvcc by name., type: dict}
    gpus: {description: C(name) and C(driver) and C(compute_capability) of each NVIDIA GPU., type: list, elements: dict}
    gpu_driver:
      description: The version of NVIDIA's kernel module. It is null if none is loaded.
      type: str
    gpu_devices: {description: The NVIDIA device nodes., type: list, elements: str}
    lacking: {description: Which of git and patchelf and rsync and g++ and python3-venv are absent., type: list}
    container:
      description: The name of the container manager. It is null on a physical or virtual machine.
      type: str
    instance_type:
      description: The EC2 instance type. It is null outside EC2, and on Xen instances such as t2.
      type: str
"""

from dataclasses import asdict

from ansible.module_utils.basic import AnsibleModule

from ansible_collections.headroom.tensorflow.plugins.module_utils.entry import answer
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.observe import observe

ARGUMENTS = {
    "work_dir": {"type": "str", "default": "~/headroom"},
    "checkout_dir": {"type": "str"},
    "venv_dir": {"type": "str"},
    "count_usage": {"type": "bool", "default": True},
    "swap_path": {"type": "str", "default": "/swapfile"},
    "python": {"type": "str", "default": "python3"},
}


def main() -> None:
    module = AnsibleModule(argument_spec=ARGUMENTS, supports_check_mode=True)
    answer(module, lambda: {"changed": False, "host": asdict(observe(**module.params))})


if __name__ == "__main__":
    main()
