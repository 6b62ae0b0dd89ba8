#!/usr/bin/python
# Copyright: The headroom maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: tf_swap_tuning
short_description: Set swappiness and zswap, now and for the next boot, in a way that can be undone
description:
  - Keeps each setting in a file of its own, which also records the value that the host had before.
  - A setting that is not named is left alone.
author: The headroom maintainers (!UNKNOWN)
extends_documentation_fragment: [headroom.tensorflow.swap]
options:
  swappiness:
    description: The value of C(vm.swappiness), from 0 to 200.
    type: int
  zswap:
    description: Whether the kernel compresses pages in memory before it writes them to swap.
    type: bool
  state:
    description: V(absent) brings back the earlier value of each setting that is named, or of both if none is.
    type: str
    choices: [present, absent]
    default: present
attributes:
  check_mode:
    description: Reports what would change.
    support: full
"""

EXAMPLES = r"""
- name: Swap reluctantly, and compress first
  become: true
  headroom.tensorflow.tf_swap_tuning:
    swappiness: 10
    zswap: true

- name: Change the swappiness, and leave zswap alone
  become: true
  headroom.tensorflow.tf_swap_tuning:
    swappiness: 100

- name: Bring back the values that the host had before
  become: true
  headroom.tensorflow.tf_swap_tuning:
    state: absent
"""

RETURN = r"""
settings:
  description: The settings that changed.
  returned: success
  type: list
  elements: str
  sample: [swappiness]
reason:
  description: A stable code for why the work was not done. docs/reasons.md lists them.
  returned: failure
  type: str
  sample: unsupported_setting
"""

from contextlib import nullcontext
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ansible_collections.headroom.tensorflow.plugins.module_utils.entry import answer
from ansible_collections.headroom.tensorflow.plugins.module_utils.swap.access import exclusive, reason_to_skip
from ansible_collections.headroom.tensorflow.plugins.module_utils.swap.tuning import tune, wanted_values

ARGUMENTS = {
    "swappiness": {"type": "int"},
    "zswap": {"type": "bool"},
    "state": {"type": "str", "choices": ["present", "absent"], "default": "present"},
    "if_unsupported": {"type": "str", "choices": ["fail", "skip"], "default": "fail"},
}


def act(params: dict[str, Any], check_mode: bool) -> dict[str, Any]:
    wanted = wanted_values(params["swappiness"], params["zswap"], params["state"] == "present")
    if obstacle := reason_to_skip(params["if_unsupported"]):
        return {"changed": False, "settings": [], "warnings": [str(obstacle)]}
    with nullcontext() if check_mode else exclusive():
        settings = tune(wanted, dry_run=check_mode)
    return {"changed": bool(settings), "settings": settings}


def main() -> None:
    module = AnsibleModule(argument_spec=ARGUMENTS, supports_check_mode=True)
    answer(module, lambda: act(module.params, module.check_mode))


if __name__ == "__main__":
    main()
