"""Print text as text, whatever callback is configured."""

from __future__ import annotations

from typing import Any

from ansible.plugins.action import ActionBase

from ansible_collections.headroom.tensorflow.plugins.plugin_utils.action import show


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        _, args = self.validate_argument_spec({"text": {"type": "str", "required": True}})
        show((task_vars or {})["inventory_hostname"], args["text"])
        return {"changed": False}
