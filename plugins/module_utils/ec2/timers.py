"""When a builder powers itself off. The user data starts the timers at every boot, and a later run can replace them."""

from __future__ import annotations

import inspect
import json
import math
import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Mapping

from ..commands import require, run
from ..errors import Refusal
from ..system.durable import replace_file
from ..system.text import read_text
from . import power_off

# In /run, so that an image which is made from this instance will have none of it.
_PROGRAM = "/run/headroom-power-off.py"
_WRITE_FILE = "import pathlib, sys; pathlib.Path(sys.argv[1]).write_text(sys.argv[2])"
_INSTANCE_ID = "/var/lib/cloud/data/instance-id"
# A stored format. cloud-init runs it at every boot, after the user data's commands.
_LATER_TIMERS = Path("/var/lib/cloud/scripts/per-boot/headroom-timers-1")
_IDLE_MINUTES = 15


@dataclass(frozen=True)
class PowerOff:
    """Both are 0 for a builder that stays up."""

    idle_minutes: float = 0
    lifetime_hours: float = 0

    def __bool__(self) -> bool:
        return bool(self.idle_minutes)

    def __str__(self) -> str:
        if not self:
            return "never"
        return f"after {self.idle_minutes:g} idle minutes, or {self.lifetime_hours:g} hours at the latest"

    @classmethod
    def parse(cls, tag: str) -> PowerOff:
        match = re.match(r"after (\S+) idle minutes, or (\S+) hours", tag)
        return cls(*map(float, match.groups())) if match else cls()


def choose_timers(
    params: Mapping[str, Any], longest_hours: float, tag: str | None = None, resized: bool = False
) -> PowerOff:
    """What the user gives wins. For the rest, a builder keeps what its `tag` says."""
    idle, lifetime, before = params["idle_minutes"], params["lifetime_hours"], PowerOff.parse(tag or "")
    if (idle is not None and idle <= 0) or lifetime < 0:
        raise Refusal("invalid_time", "tf_ec2_idle_minutes must be above 0, and tf_ec2_lifetime_hours 0 or above.")
    stays_up = tag == "never" and not (idle or lifetime)
    if stays_up if params["power_off"] is None else not params["power_off"]:
        return PowerOff()
    lifetime = lifetime or (not resized and before.lifetime_hours) or math.ceil(longest_hours * 1.5 + 1)
    return PowerOff(idle or before.idle_minutes or _IDLE_MINUTES, lifetime)


def cloud_config(public_key: str, timers: PowerOff) -> str:
    settings: dict[str, Any] = {"ssh_authorized_keys": [public_key]}  # So the account needs no key pair.
    if timers:
        settings["bootcmd"] = _commands(timers)
    return f"#cloud-config\n{json.dumps(settings)}\n"


def is_instance(instance_id: str) -> bool:
    return read_text(_INSTANCE_ID).strip() == instance_id


def change_timers(instance_id: str, timers: PowerOff) -> None:
    """On the builder, as root. EC2 changes the user data only of a stopped instance."""
    lines = [
        "#!/bin/sh -e",
        f'[ "$(cat {_INSTANCE_ID})" = {shlex.quote(instance_id)} ] || exit 0',
        "systemctl stop headroom-power-off 2>/dev/null || true",
        "systemctl reset-failed headroom-power-off 2>/dev/null || true",
        *map(shlex.join, _commands(timers) if timers else ()),
    ]
    _LATER_TIMERS.parent.mkdir(parents=True, exist_ok=True)
    replace_file(str(_LATER_TIMERS), "\n".join([*lines, ""]).encode(), mode=0o755)
    require(
        run([str(_LATER_TIMERS)]), "timers_failed", "The new timers did not start, so nothing powers this builder off."
    )


def _commands(timers: PowerOff) -> list[list[str]]:
    service = ["systemd-run", "--no-block", "--unit=headroom-power-off", "--property=OOMScoreAdjust=-1000"]
    service += ["--property=Restart=on-failure", "--property=RestartSec=30"]
    seconds = [str(timers.idle_minutes * 60), str(timers.lifetime_hours * 3600)]
    return [
        ["python3", "-c", _WRITE_FILE, _PROGRAM, inspect.getsource(power_off)],
        [*service, "python3", "-I", _PROGRAM, *seconds],
    ]
