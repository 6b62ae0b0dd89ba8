"""Stop, change the type, start."""

from __future__ import annotations

from typing import Any, Mapping

from ..errors import Refusal
from .catalog import InstanceType
from .choices import cpu_credits, options_for, size_up
from .cloud import POWER_OFF_TAG, RECIPE_TAG, Cloud, Instance, error_code
from .offers import make_offer
from .outcome import Outcome
from .prices import Prices
from .timers import choose_timers


def resize(cloud: Cloud, params: Mapping[str, Any], dry_run: bool) -> Outcome:
    """All that can be known beforehand is checked before the instance is stopped."""
    if params["type"] == "auto" or not (params["type"] or params["volume_gib"]):
        raise Refusal("no_type", "Set tf_ec2_type to the new type, such as m7i.xlarge, or set tf_ec2_volume_gib.")
    before = cloud.instance()
    if before is None:
        raise Refusal("no_instance", cloud.absence())
    disk_before = cloud.volume_gib(before)
    if params["type"] in (None, before.type) and (params["volume_gib"] or 0) <= disk_before:
        after = before if dry_run else cloud.start(before)  # It may be stopped, if an earlier run was cut short.
        return Outcome(before.state != "running", f"{after.id} is {after.type} with {disk_before} GiB already.", after)

    kind = _checked_type(cloud, before, params["type"] or before.type)
    credit = None if kind.name == before.type else cpu_credits(kind, params["cpu_credits"])
    given = {"recipe": before.tags.get(RECIPE_TAG, "tensorflow"), **params["plan"]}
    options = options_for(kind, given, has_own_image=bool(params["image"]))
    longest = make_offer(kind, options, Prices(), params["cpu_credits"]).longest_hours(params["max_hours"])
    timers = choose_timers(params, longest, before.tags.get(POWER_OFF_TAG), resized=True)
    quota = cloud.quota(kind.name, before.spot)
    if not quota.allows(kind.cpus):
        raise Refusal(
            "quota",
            f"Your quota is {quota.cpus} vCPUs, and {kind.name} has {kind.cpus}. Nothing was changed. "
            f"{quota.how_to_raise(kind.cpus)}",
        )
    sizing = size_up(kind, options, volume_gib=max(params["volume_gib"], disk_before) if params["volume_gib"] else 0)
    disk = max(sizing.volume_gib, disk_before)  # EC2 cannot shrink a volume.
    change = f"from {before.type} with {disk_before} GiB of disk to {kind.name} with {disk} GiB"
    if dry_run:
        return Outcome(True, f"Would change {before.id} {change}.\n{sizing.advice}", before)

    if disk > disk_before:  # cloud-init grows the filesystem at the next boot.
        cloud.ec2.modify_volume(VolumeId=before.root_volume, Size=disk)
    after = _start_or_roll_back(cloud, cloud.stop(before), kind.name, credit)
    summary = f"{after.id} went {change}, and is now at {after.address}.\n{sizing.advice}"
    return Outcome(True, summary, after, new_timers=None if str(timers) == after.tags.get(POWER_OFF_TAG) else timers)


def _checked_type(cloud: Cloud, instance: Instance, name: str) -> InstanceType:
    if instance.spot and name != instance.type:
        raise Refusal("spot", f"{instance.id} is a spot instance, whose type cannot change. Launch another builder.")
    kind = cloud.instance_type(name, instance.zone)
    if kind.architecture != instance.architecture:
        raise Refusal(
            "other_architecture",
            f"{kind.name} is {kind.architecture}, and the disk of {instance.id} holds an {instance.architecture} "
            "system. Nothing was changed. Choose a type of that architecture.",
        )
    return kind


def _start_or_roll_back(cloud: Cloud, stopped: Instance, kind: str, credit: str | None) -> Instance:
    if kind == stopped.type:
        return cloud.start(stopped)
    try:
        return _start_as(cloud, stopped, kind, credit)
    except Exception as error:
        if not (error_code(error) or isinstance(error, Refusal)):
            raise
        restored = _start_as(cloud, cloud.wait("stopped", stopped.id), stopped.type, None)
        raise Refusal(
            "resize_failed",
            f"EC2 would not start {stopped.id} as {kind}: {error}\nIt is running as {stopped.type} again, at "
            f"{restored.address}, and an unfinished build resumes by itself. Try another type.",
        ) from None


def _start_as(cloud: Cloud, stopped: Instance, kind: str, credit: str | None) -> Instance:
    cloud.ec2.modify_instance_attribute(InstanceId=stopped.id, InstanceType={"Value": kind})
    if credit:
        wanted = [{"InstanceId": stopped.id, "CpuCredits": credit}]
        answer = cloud.ec2.modify_instance_credit_specification(InstanceCreditSpecifications=wanted)
        for failure in answer.get("UnsuccessfulInstanceCreditSpecifications", ()):  # This call fails without raising.
            raise Refusal("credits_refused", failure["Error"]["Message"])
    return cloud.start(stopped)
