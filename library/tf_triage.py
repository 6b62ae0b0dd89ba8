#!/usr/bin/python
# Copyright: The headroom maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: tf_triage
short_description: Say why a TensorFlow build, install or import failed
description:
  - Reads a log and the host's records of memory kills, and returns the cause, the evidence and the next step.
  - Changes nothing, and needs only Python's standard library.
author: The headroom maintainers (!UNKNOWN)
options:
  log:
    description:
      - The log's path on the managed host. It may be UTF-16, gzip, bzip2 or xz, and hold up to 8 GiB of text.
      - Without O(log) or O(output), only the kill records are searched.
    type: path
  output:
    description: What a command printed as it failed just now, in place of O(log).
    type: str
  journal:
    description:
      - Whether to look for kills in the journal, or in C(dmesg) where the journal cannot be read.
      - Turn it off for a log that came from another host.
    type: bool
    default: true
  since:
    description:
      - When the build began, as an ISO 8601 time, epoch seconds, or an age such as V(90m), V(6h) or V(2d).
      - The default is the start of the log's last run, two minutes ago for O(output), and a day ago with neither.
    type: str
  until:
    description:
      - When the build ended, in the same forms.
      - The default is now if O(since) is given or there is no log, and otherwise follows the log's last write.
    type: str
attributes:
  check_mode:
    description: Only reads, so it runs the same in check mode.
    support: full
"""

EXAMPLES = r"""
- name: Find out why last night's build died
  headroom.tensorflow.tf_triage:
    log: /home/ubuntu/build.log
  become: true
  register: triage

- name: Look for a memory kill in the last six hours
  headroom.tensorflow.tf_triage:
    since: 6h

- name: Read a log that came from another host
  headroom.tensorflow.tf_triage:
    log: /tmp/their-build.log.gz
    journal: false
"""

RETURN = r"""
cause:
  description: One of the causes in docs/diagnosis.md. It is V(unknown) if none fits, and V(none) for a healthy log.
  returned: success
  type: str
  sample: out_of_memory
confidence:
  description: V(confirmed) or V(probable). Only a kill record confirms V(out_of_memory).
  returned: success
  type: str
evidence:
  description: Up to three quoted lines, with credentials removed.
  returned: success
  type: list
  elements: str
remedy:
  description: What to set or run next.
  returned: success
  type: str
notes:
  description: What was searched in vain, could not be read, or looks unrelated.
  returned: success
  type: list
  elements: str
kill_source:
  description:
    - Where kills were looked for, which is V(journal) or V(dmesg). Otherwise it is V(unreadable) or V(skipped).
  returned: success
  type: str
summary:
  description: The diagnosis as a few lines of text.
  returned: success
  type: str
log:
  description: The log's path, with C(~) expanded.
  returned: when O(log) is given
  type: str
"""

import time
from dataclasses import asdict
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ansible_collections.headroom.tensorflow.plugins.module_utils.entry import answer
from ansible_collections.headroom.tensorflow.plugins.module_utils.triage.diagnose import (
    Diagnosis,
    diagnose,
    diagnose_output,
    render,
)
from ansible_collections.headroom.tensorflow.plugins.module_utils.triage.window import parse_time

ARGUMENTS = {
    "log": {"type": "path"},
    "output": {"type": "str"},
    "journal": {"type": "bool", "default": True},
    "since": {"type": "str"},
    "until": {"type": "str"},
}


def triage(params: dict[str, Any]) -> Diagnosis:
    now = time.time()
    since, until = (parse_time(params[end], now) if params[end] else None for end in ("since", "until"))
    if params["output"] is not None:
        return diagnose_output(params["output"], journal=params["journal"], since=since, until=until)
    return diagnose(params["log"], journal=params["journal"], since=since, until=until)


def main() -> None:
    module = AnsibleModule(argument_spec=ARGUMENTS, mutually_exclusive=[("log", "output")], supports_check_mode=True)
    located = {"log": module.params["log"]} if module.params["log"] else {}

    def act() -> dict[str, Any]:
        diagnosis = triage(module.params)
        return {"changed": False, "summary": render(diagnosis), **asdict(diagnosis), **located}

    answer(module, act, after_refusal=lambda refusal: located)


if __name__ == "__main__":
    main()
