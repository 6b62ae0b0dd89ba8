"""The small changes of a builder that exists: starting it, stopping it, and noting its timers."""

from __future__ import annotations

from typing import Any, Mapping

from .choices import parse_ranges
from .cloud import POWER_OFF_TAG, Cloud
from .firewall import admit_ssh
from .outcome import Outcome, what_exists
from .timers import choose_timers


def find(cloud: Cloud, params: Mapping[str, Any], dry_run: bool) -> Outcome:
    instance = cloud.instance()
    return Outcome(False, what_exists(cloud, instance, params["force"]), instance)


def start(cloud: Cloud, params: Mapping[str, Any], dry_run: bool) -> Outcome:
    """Only a running builder can say what is on it."""
    instance = cloud.instance()
    if instance is None or dry_run:
        return Outcome(False, "", instance)
    for group in cloud.groups() if params["ssh_from"] else ():
        admit_ssh(cloud, group, parse_ranges(params["ssh_from"]), dry_run, keep=True)
    if instance.state == "running":
        return Outcome(False, "", instance)
    instance = cloud.start(instance)
    return Outcome(True, f"Started it, to see what is on it. {what_exists(cloud, instance)}", instance)


def stop(cloud: Cloud, params: Mapping[str, Any], dry_run: bool) -> Outcome:
    before = instance = cloud.instance()
    if instance and not dry_run:
        instance = cloud.stop(instance)
    return Outcome(
        before is not None and before.state != "stopped", what_exists(cloud, instance, params["force"]), instance
    )


def note_timers(cloud: Cloud, params: Mapping[str, Any], dry_run: bool) -> Outcome:
    """The tag follows the builder, so that it never promises a power-off that is not set."""
    instance, timers = cloud.instance(), choose_timers(params, params["max_hours"])
    if instance and not dry_run:
        cloud.ec2.create_tags(Resources=[instance.id], Tags=[{"Key": POWER_OFF_TAG, "Value": str(timers)}])
    return Outcome(True, f"It now powers itself off {timers}." if timers else "It now stays up.", instance)
