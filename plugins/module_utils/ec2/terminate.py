"""Remove the builder's spot request, instance and security group, unless work would be lost."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, Mapping

from ..errors import Refusal
from .cloud import Cloud, Instance, error_code
from .losses import losses
from .outcome import Outcome

with suppress(ImportError):  # tf_ec2 says what to install.
    from ansible_collections.amazon.aws.plugins.module_utils.retries import AWSRetry


def terminate(cloud: Cloud, params: Mapping[str, Any], dry_run: bool) -> Outcome:
    if not params["force"] and (instance := cloud.instance()):
        _require_no_loss(cloud, instance, params["builds"], params["artifacts"])
    requests, groups = cloud.spot_requests(), [group["GroupId"] for group in cloud.groups()]
    if requests and not dry_run:  # First, or a persistent request would launch a replacement.
        cloud.ec2.cancel_spot_instance_requests(SpotInstanceRequestIds=requests)
    instances = cloud.instances()
    alive = [instance.id for instance in instances if instance.alive]
    to_remove = requests + alive + groups
    if not to_remove:
        return Outcome(False, cloud.absence())
    if dry_run:
        return Outcome(True, f"Would remove {', '.join(to_remove)}.")

    for instance in instances:
        _end(cloud, instance)
    for group in groups:
        _delete_group(cloud, group)
    removed = f"Removed {', '.join(to_remove)} from {cloud.region}. Nothing of this builder is left."
    return Outcome(True, f"{removed} {cloud.others()}".strip())


def _end(cloud: Cloud, instance: Instance) -> None:
    if instance.alive:
        cloud.tag_replacement(instance)
        cloud.ec2.terminate_instances(InstanceIds=[instance.id])
    if instance.state != "terminated":
        cloud.wait("terminated", instance.id)


def _require_no_loss(cloud: Cloud, instance: Instance, builds: list[dict[str, Any]] | None, artifacts: str) -> None:
    if builds is None:
        cloud.require_not_interrupted(instance)
        state = "could not be inspected over SSH" if instance.state == "running" else f"is {instance.state}"
        reasons = f"It {state}, so it may hold work of yours. If your address has changed, set tf_ec2_ssh_from."
    else:
        reasons = " ".join(losses(builds, artifacts))
    if reasons:
        raise Refusal("would_lose_work", f"{instance.id} was not terminated. {reasons}")


def _delete_group(cloud: Cloud, group: str) -> None:
    # An instance's network interface outlives it by a moment.
    retrying = AWSRetry.exponential_backoff(retries=8, max_delay=30, catch_extra_error_codes=["DependencyViolation"])
    try:
        retrying(cloud.ec2.delete_security_group)(GroupId=group)
    except Exception as error:
        if error_code(error) != "DependencyViolation":
            raise
        message = f"The instance is gone, but something else uses {group}, so that stays."
        raise Refusal("group_in_use", message) from None
