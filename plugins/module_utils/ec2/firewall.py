"""The builder's own security group."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from typing import AbstractSet, Any, Callable, Mapping

from .cloud import Cloud, error_code

with suppress(ImportError):  # tf_ec2 says what to install.
    from ansible_collections.amazon.aws.plugins.module_utils.retries import AWSRetry


def create_group(cloud: Cloud, vpc: str, tags: Mapping[str, str], dry_run: bool) -> dict[str, Any] | None:
    owner = hashlib.sha256(cloud.owner.encode()).hexdigest()[:8]  # A name takes few characters, and must be unique.
    try:
        made = cloud.ec2.create_security_group(
            GroupName=f"headroom-{cloud.name}-{owner}",
            Description=f"SSH to the headroom builder {cloud.name}",
            VpcId=vpc,
            TagSpecifications=cloud.tags("security-group", more=tags),
            DryRun=dry_run,
        )
    except Exception as error:
        if error_code(error) != "DryRunOperation":
            raise
        return None
    return {"GroupId": made["GroupId"], "IpPermissions": []}


def once_group_is_known(call: Callable[..., Any]) -> Any:
    """For a while, parts of EC2 do not know a new group."""
    return AWSRetry.jittered_backoff(retries=8, catch_extra_error_codes=["InvalidGroup.NotFound"])(call)


def admit_ssh(cloud: Cloud, group: dict[str, Any], ranges: AbstractSet[str], dry_run: bool, keep: bool = False) -> bool:
    """Open port 22 to these ranges, and close it to others unless they are to be kept. Whether that took a change."""
    admitted = {
        entry["CidrIp"]
        for rule in group["IpPermissions"]
        if (rule["IpProtocol"], rule.get("FromPort"), rule.get("ToPort")) == ("tcp", 22, 22)
        for entry in rule["IpRanges"]
    }
    if keep:
        ranges = ranges | admitted
    for change, which in (
        (cloud.ec2.authorize_security_group_ingress, ranges - admitted),
        (cloud.ec2.revoke_security_group_ingress, admitted - ranges),
    ):
        if which and not dry_run:
            rule = {"IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "IpRanges": [{"CidrIp": r} for r in which]}
            once_group_is_known(change)(GroupId=group["GroupId"], IpPermissions=[rule])
    return admitted != ranges
