# Copyright: The headroom maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: quiet
type: stdout
short_description: Show what changed, warnings and one message for a failure
description:
  - This is Ansible's default output, less the tasks that changed nothing. With C(-v) it is exactly the default.
  - Ansible's own C(display_ok_hosts=false) comes close. But it also hides the warnings of those tasks, C(-v) does not
    undo it, and it cannot leave out a failure that the playbook is about to explain.
author: The headroom maintainers (!UNKNOWN)
extends_documentation_fragment: [default_callback, result_format_callback]
requirements: [set as stdout_callback in the configuration]
"""

from typing import Any

from ansible.constants import config
from ansible.plugins.callback.default import CallbackModule as DefaultCallback

_COLLECTION = "headroom.tensorflow."


class CallbackModule(DefaultCallback):
    CALLBACK_NAME = "headroom.tensorflow.quiet"

    def get_option(self, k: str, hostvars: Any = None) -> Any:
        if k in ("display_ok_hosts", "display_skipped_hosts") and not self._display.verbosity:
            return False
        return super().get_option(k)  # type: ignore[no-untyped-call]

    def v2_runner_on_ok(self, result: Any) -> None:
        if self._display.verbosity or result._task.action.endswith("debug"):
            self._show_in_full(result)
        elif result.is_changed() and _is_ours(result._task):
            self._handle_warnings(result._result)
            self._display.display(
                f"[{result._host.name}] changed: {result._task.name}", config.get_config_value("COLOR_CHANGED")
            )
        elif result.is_changed():
            super().v2_runner_on_ok(result)
        else:
            self._handle_warnings(result._result)

    def v2_runner_item_on_ok(self, result: Any) -> None:
        if self._display.verbosity or not _is_ours(result._task):
            super().v2_runner_item_on_ok(result)
        else:
            self._handle_warnings(result._result)

    def v2_playbook_on_include(self, included_file: Any) -> None:
        if self._display.verbosity:
            super().v2_playbook_on_include(included_file)  # type: ignore[no-untyped-call]

    def v2_runner_item_on_failed(self, result: Any) -> None:
        if self._display.verbosity or not _will_be_explained(result._task):
            super().v2_runner_item_on_failed(result)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        task, answer = result._task, result._result
        if self._display.verbosity or not _is_ours(task):
            super().v2_runner_on_failed(result, ignore_errors)
        elif ignore_errors or _will_be_explained(task):
            self._handle_warnings(answer)
        elif "reason" in answer or task.action == "ansible.builtin.fail":  # The message was written for the user.
            told = "\n".join(filter(None, [answer["msg"], answer.get("stderr")]))
            self._display.display(f"[{result._host.name}] {told}", config.get_config_value("COLOR_ERROR"))
        else:
            super().v2_runner_on_failed(result, ignore_errors)

    def _show_in_full(self, result: Any) -> None:
        """`debug` exists to be seen."""
        if self._display.verbosity:
            super().v2_runner_on_ok(result)
        else:
            self._clean_results(result._result, result._task.action)
            self._display.display(f"ok: [{result._host.name}] => {self._dump_results(result._result)}")


def _is_ours(task: Any) -> bool:
    return bool(task._role and task._role.get_name().startswith(_COLLECTION))


def _will_be_explained(task: Any) -> bool:
    """Whether it lies in one of our blocks whose rescue shows a diagnosis, and is no part of that diagnosis."""
    if not _is_ours(task) or task._role.get_name() == f"{_COLLECTION}tf_diagnose":
        return False
    parent = task._parent
    while parent is not None:
        if any(map(_diagnoses, getattr(parent, "rescue", None) or ())):
            return True
        parent = parent._parent
    return False


def _diagnoses(task: Any) -> bool:
    if hasattr(task, "block"):
        return any(map(_diagnoses, task.block))
    return bool(task.args.get("name") == f"{_COLLECTION}tf_diagnose")
