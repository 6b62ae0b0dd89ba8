"""The base of our action plugins: a refusal becomes a failure with its `reason`."""

from __future__ import annotations

import gc
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from ansible.errors import AnsibleError
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal, internal_error
from ansible_collections.headroom.tensorflow.plugins.module_utils.spelling import for_the_user

Result = dict[str, Any]


class Action(ActionBase):
    ARGUMENTS: ClassVar[dict[str, dict[str, Any]]]

    def act(self, args: dict[str, Any]) -> Result:
        raise NotImplementedError

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> Result:
        super().run(tmp, task_vars)
        # Ansible parses all of a module's files in this fork, and would spend much of that time collecting garbage.
        gc.set_threshold(200_000)
        self.variables = task_vars or {}
        _, args = self.validate_argument_spec(self.ARGUMENTS)  # type: ignore[no-untyped-call]
        result = self._act_or_fail(args)
        return {**result, "msg": for_the_user(result["msg"])} if isinstance(result.get("msg"), str) else result

    def _act_or_fail(self, args: dict[str, Any]) -> Result:
        try:
            return {"changed": False, **self.act(args)}
        except Refusal as refusal:
            return {"failed": True, **refusal.as_failure()}
        except OSError as error:
            return {"failed": True, "reason": "os_error", "msg": f"The controller refused a file operation: {error}."}
        except AnsibleError:
            raise
        except Exception as error:
            return {"failed": True, **internal_error(error).as_failure()}

    def locate(self, name: str, is_right_kind: Callable[[Path], bool]) -> Path | None:
        """Relative to where Ansible was started, or else wherever Ansible looks for a task's files."""
        path = Path(name).expanduser()
        if not is_right_kind(path):
            with suppress(AnsibleError):
                path = Path(self._find_needle("files", name))  # type: ignore[no-untyped-call]
        return path.resolve() if is_right_kind(path) else None


def show(host: str, text: str) -> None:
    """In one call, so that the blocks of several hosts do not interleave."""
    lines = for_the_user(text).rstrip().splitlines()
    Display().display("\n".join([f"[{host}]", *(f"  {line}".rstrip() for line in lines)]))
