"""Read a failed task's result, for the diagnosis that ends a playbook."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any

from ansible_collections.headroom.tensorflow.plugins.module_utils.redaction import redact

DOCUMENTATION = r"""
name: failure
short_description: Read a failed task's result
description: Says what to show for a failed task, and what output is left for M(headroom.tensorflow.tf_triage) to read.
author: The headroom maintainers
positional: task
options:
  _input:
    description: The value of C(ansible_failed_result).
    type: dict
    required: true
  task:
    description: The value of C(ansible_failed_task).
    type: dict
    required: true
"""

RETURN = r"""
_value:
  description:
    - C(summary) is the text to show without asking the host, and C(lead) the lines that come before any diagnosis.
    - C(output) is the text to triage on the host, if any.
  type: dict
"""

_STREAMS = ("stdout", "module_stdout", "stderr", "module_stderr")
# The output travels back to the host as one argument.
_MAX_STREAM = 32 * 1024


def failure(result: Mapping[str, Any], task: Mapping[str, Any]) -> dict[str, str]:
    if task.get("no_log") or result.get("_ansible_no_log"):
        return {"summary": "The task's output is hidden by no_log.", "output": "", "lead": ""}
    # A package module's `results` holds strings, and a loop's holds results.
    items = [item for item in result.get("results") or () if isinstance(item, Mapping) and item.get("failed")]
    told = [_read(item, task) for item in items or [result]]
    # The host can be asked about one failure. Of several, each is told from what it printed.
    return {
        "summary": "\n".join(each["summary"] for each in told),
        "output": told[0]["output"] if len(told) == 1 else "",
        "lead": "".join(f"{redact(str(each['msg']))}\n" for each in items or [result] if _is_ours_with_output(each)),
    }


def _read(result: Mapping[str, Any], task: Mapping[str, Any]) -> dict[str, str]:
    if result.get("summary"):
        return {"summary": str(result["summary"]), "output": ""}
    if _is_refusal(result, task):
        return {"summary": redact(str(result.get("msg", ""))), "output": ""}
    # Imported late: Ansible loads this file for any filter of ours, and compiling the rules takes a while.
    from ansible_collections.headroom.tensorflow.plugins.module_utils.triage.diagnose import diagnose_output, render

    output = _output(result)
    return {"summary": render(diagnose_output(output, journal=False)), "output": output}


def _is_ours_with_output(result: Mapping[str, Any]) -> bool:
    """Our message says which step failed, and the diagnosis of the program's output follows it."""
    return bool(result.get("reason") and result.get("msg") and result.get("stderr") and not result.get("summary"))


def _is_refusal(result: Mapping[str, Any], task: Mapping[str, Any]) -> bool:
    """Whether the message was written for the user, by one of our modules or by a check in a role."""
    if any(result.get(stream) for stream in _STREAMS):
        return False
    action = str(task.get("action", "")).rpartition(".")[2]
    return bool(result.get("reason")) or action in ("assert", "fail", "validate_argument_spec")


def _output(result: Mapping[str, Any]) -> str:
    keys = _STREAMS if _is_ours_with_output(result) else ("msg", "response", *_STREAMS)
    parts = [_ends(redact(str(result.get(key) or ""))) for key in keys]
    status = result.get("rc")
    # A process that dies of a signal prints nothing, so its status is all the evidence there is.
    if isinstance(status, int) and not 0 <= status <= 128:
        parts.append(f"exit status {128 - status if status < 0 else status}")
    return re.sub(r"\n+", "\n", "\n".join(parts)).strip() or "The task failed with no message."


def _ends(text: str) -> str:
    half = _MAX_STREAM // 2
    return text if len(text) <= _MAX_STREAM else f"{text[:half]}\n{text[-half:]}"


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"failure": failure}
