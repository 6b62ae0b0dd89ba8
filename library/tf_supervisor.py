#!/usr/bin/python
# Copyright: The headroom maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: tf_supervisor
short_description: (Internal) Start the supervisor of a build that has been asked for
description:
  - This module's own code becomes the supervisor's program. It is a module apart, so that no other step carries it.
author: The headroom maintainers (!UNKNOWN)
options:
  workspace: {description: The absolute path of the checkout., type: str, required: true}
  request: {description: The identity of the build. Any other is refused., type: str, required: true}
  user: {description: The user who runs the build. Root is then used only for the systemd unit., type: str}
attributes:
  check_mode:
    description: The module is skipped.
    support: none
"""

EXAMPLES = r"""
- name: Start the supervisor
  become: true
  headroom.tensorflow.tf_supervisor:
    workspace: "{{ asked.workspace }}"
    request: "{{ asked.request }}"
    user: ubuntu
"""

from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ansible_collections.headroom.tensorflow.plugins.module_utils.build import launch, status
from ansible_collections.headroom.tensorflow.plugins.module_utils.build.identity import as_user
from ansible_collections.headroom.tensorflow.plugins.module_utils.entry import answer
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.store import Store

ARGUMENTS: dict[str, dict[str, Any]] = {
    "workspace": {"type": "str", "required": True},
    "request": {"type": "str", "required": True},
    "user": {"type": "str"},
}


def act(params: dict[str, Any]) -> dict[str, Any]:
    store, program = Store(Path(params["workspace"])), launch.pack()  # Root's payload is out of the user's reach.
    with as_user(params["user"]):
        launch.launch(store, params["request"], program)
        # The request and the wheel tell whether there was anything new to build.
        return {"changed": False, **status.report(store, params["request"])}


def main() -> None:
    module = AnsibleModule(argument_spec=ARGUMENTS)
    answer(module, lambda: act(module.params))


if __name__ == "__main__":
    main()
