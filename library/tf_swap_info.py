#!/usr/bin/python
# Copyright: The headroom maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: tf_swap_info
short_description: Report a host's swap areas, swappiness and zswap
description:
  - Lists each active swap area with its kind, size, use, priority, persistence and owner. It changes nothing.
  - It works without root, but only root can read a swapfile's header to tell whether this collection made it.
author: The headroom maintainers (!UNKNOWN)
options: {}
attributes:
  check_mode:
    description: The module only reads.
    support: full
"""

EXAMPLES = r"""
- name: Look at the host's swap
  become: true
  headroom.tensorflow.tf_swap_info:
  register: swap

- name: Fail if some swap would be gone after a reboot
  ansible.builtin.assert:
    that: swap.areas | rejectattr('persistent') | length == 0

- name: Look without root, which tells all but who made each file
  headroom.tensorflow.tf_swap_info:
  register: swap

- name: Fail on a host that has no swap
  headroom.tensorflow.tf_swap_info:
  register: swap
  failed_when: swap.areas | length == 0
"""

RETURN = r"""
areas:
  description: The active swap areas, in the kernel's order.
  returned: always
  type: list
  elements: dict
  contains:
    path: {description: The file or the device., type: str}
    kind: {description: "V(file), V(partition) or V(zram).", type: str}
    size_bytes: {description: "The usable size, which is one page less than the file or the device.", type: int}
    used_bytes: {description: How much of it holds pages now., type: int}
    priority: {description: Higher is used first. It is negative if the kernel chose it., type: int}
    persistent: {description: Whether something known turns it on at boot., type: bool}
    persisted_by:
      description: V(fstab), V(unit), V(zram-generator), V(dphys-swapfile), V(ec2-hibinit-agent), or null.
      type: str
    owner:
      description:
        - V(headroom) if this collection made or adopted it.
        - Otherwise V(cloud-init), V(zram-generator), V(dphys-swapfile), V(ec2-hibinit-agent) or V(other).
        - V(unknown) if the file could not be read without root.
      type: str
    purpose: {description: "V(permanent) or V(build) for a file that this collection made, or null.", type: str}
total_bytes: {description: The size of all areas together., returned: always, type: int}
used_bytes: {description: The use of all areas together., returned: always, type: int}
swappiness: {description: The value of C(vm.swappiness)., returned: always, type: int}
zswap:
  description: The keys C(enabled), C(compressor) and C(max_pool_percent). It is null if the kernel has no zswap.
  returned: always
  type: dict
"""

from ansible.module_utils.basic import AnsibleModule

from ansible_collections.headroom.tensorflow.plugins.module_utils.entry import answer
from ansible_collections.headroom.tensorflow.plugins.module_utils.swap.info import describe_swap


def main() -> None:
    module = AnsibleModule(argument_spec={}, supports_check_mode=True)
    answer(module, lambda: {"changed": False, **describe_swap()})


if __name__ == "__main__":
    main()
