#!/usr/bin/python
# Copyright: The headroom maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: tf_chain
short_description: (Internal) Run one step of a role, with the settings from the play's variables
description:
  - The roles do their work through this module. Its action plugin reads the variables, and sends them to the host.
author: The headroom maintainers (!UNKNOWN)
options:
  step: {description: The name of the step., type: str, required: true}
  sealed:
    description: The settings, and what the controller has read for the step. The action plugin sets this.
    type: str
  user: {description: The user whose build it is. Root is then used only for the systemd unit., type: str}
attributes:
  check_mode:
    description: Each step says what it would change.
    support: full
"""

EXAMPLES = r"""
- name: Check the settings
  headroom.tensorflow.tf_chain:
    step: settings
"""

import os
import pwd
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ansible_collections.headroom.tensorflow.plugins.module_utils.build.identity import as_user
from ansible_collections.headroom.tensorflow.plugins.module_utils.entry import answer
from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.secrets import known_secrets, masked_result
from ansible_collections.headroom.tensorflow.plugins.module_utils.steps import building, delivering, tending
from ansible_collections.headroom.tensorflow.plugins.module_utils.steps.call import Call, NotSent, proxy_environment

ARGUMENTS: dict[str, dict[str, Any]] = {
    "step": {"type": "str", "required": True},
    "sealed": {"type": "str", "no_log": True},
    "user": {"type": "str"},
}
STEPS = {step.__name__: step for step in (*building.STEPS, *delivering.STEPS, *tending.STEPS)}


def act(step: str, call: Call) -> dict[str, Any]:
    os.environ.update(proxy_environment(call.settings))
    try:
        result = STEPS[step](call)
    except NotSent as missing:
        result = {"send": missing.args[0]}
    except Refusal as refusal:
        result = {"failed": True, **refusal.as_failure()}
    place = {"workspace": str(call.store.workspace), "user": pwd.getpwuid(os.getuid()).pw_name}
    return {"changed": False, "needs": {}, **place, **masked_result(result, known_secrets(call.settings))}


def main() -> None:
    module = AnsibleModule(argument_spec=ARGUMENTS, supports_check_mode=True)

    def act_as_user() -> dict[str, Any]:
        with as_user(module.params["user"]):
            return act(module.params["step"], Call.unseal(module.params["sealed"], module.check_mode))

    answer(module, act_as_user)


if __name__ == "__main__":
    main()
