"""Messages name a playbook as a clone has it. This spells it so that it works where the user stands."""

from __future__ import annotations

import os
import re
import shlex
from pathlib import Path

_PLAYBOOKS = Path(__file__).resolve().parents[2] / "playbooks"
_NAMED = re.compile(r"(?<![\w/.-])playbooks/([a-z0-9-]+)\.yml")


def is_clone() -> bool:
    return (_PLAYBOOKS / "collections").is_dir()


def for_the_user(text: str) -> str:
    return _NAMED.sub(_playbook, text)


def _playbook(named: re.Match[str]) -> str:
    path = _PLAYBOOKS / f"{named[1]}.yml"
    if not path.exists():
        return named[0]
    return shlex.quote(os.path.relpath(path)) if is_clone() else f"headroom.tensorflow.{named[1].replace('-', '_')}"
