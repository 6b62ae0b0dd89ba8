# Copyright: The headroom maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: settings
short_description: The collection's variables that are set, with their secrets masked
description:
  - Gives C(tf_jobs), C(tf_swap) and all the other variables that are set, for the option C(settings) of
    M(headroom.tensorflow.tf_plan) and M(headroom.tensorflow.tf_build).
  - It adds the work that an earlier build of the recipe took, if one has been fetched.
author: The headroom maintainers (!UNKNOWN)
"""

EXAMPLES = r"""
- name: Plan with the play's variables
  headroom.tensorflow.tf_plan:
    host: "{{ tf_facts }}"
    settings: "{{ lookup('headroom.tensorflow.settings') }}"
"""

RETURN = r"""
_raw:
  description: One dictionary.
  type: list
  elements: dict
"""

from typing import Any

from ansible.errors import AnsibleLookupError
from ansible.plugins.lookup import LookupBase

from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.secrets import without_secrets
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.artifacts import earlier_work
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.variables import settings_of


class LookupModule(LookupBase):
    def run(self, terms: list[Any], variables: dict[str, Any] | None = None, **kwargs: Any) -> list[dict[str, Any]]:
        try:
            settings = settings_of(self._templar, variables or {})
        except Refusal as refusal:
            raise AnsibleLookupError(str(refusal)) from None
        return [{**without_secrets(settings), "earlier_cpu_hours": earlier_work(settings)}]
