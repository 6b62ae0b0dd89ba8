"""What a run of tf_ec2 reports, and what still exists after it."""

from __future__ import annotations

import os
import shlex
from dataclasses import dataclass

from .cloud import POWER_OFF_TAG, Cloud, Instance, default_owner
from .offers import HOURS_IN_MONTH, disk_cost
from .timers import PowerOff


@dataclass(frozen=True)
class Outcome:
    changed: bool
    summary: str
    instance: Instance | None = None
    launched: bool = False  # by this run, so that no build can be on it yet
    new_timers: PowerOff | None = None  # that it should have, and has not


def what_exists(cloud: Cloud, instance: Instance | None, force: bool = False) -> str:
    """With `force`, the command that it gives removes the builder whatever is on it."""
    removal = f"To remove it{', with all that is on it' if force else ''}: {_terminate_command(cloud, force)}"
    if instance is None:
        left = [*cloud.spot_requests(), *(group["GroupId"] for group in cloud.groups())]
        return f"{cloud.absence()} What is left of it is {', '.join(left)}. {removal}" if left else cloud.absence()
    if instance.state in ("stopping", "stopped"):
        monthly = disk_cost(cloud.volume_gib(instance)) * HOURS_IN_MONTH
        return f"{instance.id} is stopped, and its disk is still billed, at about ${monthly:.2f} a month. {removal}"
    if timers := PowerOff.parse(instance.tags.get(POWER_OFF_TAG, "")):
        return f"{instance.id} is running and billed. It powers itself off {timers}. {removal}"
    return f"{instance.id} is running, and is billed until you end it. {removal}"


def _terminate_command(cloud: Cloud, force: bool) -> str:
    variables = {"tf_ec2_region": cloud.region}
    if cloud.name != "headroom":
        variables["tf_ec2_name"] = cloud.name
    if cloud.owner != default_owner():
        variables["tf_ec2_owner"] = shlex.quote(cloud.owner)  # Ansible splits the value of -e again.
    if force:
        variables["tf_ec2_force"] = "true"
    words = [*cloud.command_options, *(word for pair in variables.items() for word in ("-e", "=".join(pair)))]
    profile = f"AWS_PROFILE={shlex.quote(os.environ['AWS_PROFILE'])} " if os.environ.get("AWS_PROFILE") else ""
    return f"{profile}ansible-playbook playbooks/ec2-terminate.yml {shlex.join(words)}"
