"""What EC2 holds under one owner's builder. Every search starts from our tags, so nothing else is ever seen."""

from __future__ import annotations

import base64
import getpass
import re
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Callable, Iterable, Mapping, Sequence

from ..errors import Refusal
from ..sizes import MIB
from ..stored import newer_format
from ..waiting import wait_until
from .catalog import InstanceType
from .prices import Prices, ask_prices
from .quota import Quota, quota_of

with suppress(ImportError):  # tf_ec2 says what to install.
    from ansible_collections.amazon.aws.plugins.module_utils.retries import AWSRetry
    from ansible_collections.amazon.aws.plugins.module_utils.tagging import (
        boto3_tag_list_to_ansible_dict,
        boto3_tag_specifications,
    )
    from ansible_collections.amazon.aws.plugins.module_utils.transformation import ansible_dict_to_boto3_filter_list

# A stored format: see "Tags" in docs/ec2.md. Format 1 has only the name and the format.
NAME_TAG, FORMAT_TAG, FORMAT = "headroom:builder", "headroom:format", "2"
OWNER_TAG, USER_TAG, RECIPE_TAG = "headroom:owner", "headroom:user", "headroom:recipe"
POWER_OFF_TAG, PURPOSE_TAG = "headroom:power-off", "headroom:purpose"
_LONGEST_WAIT_SECONDS, _SECONDS_OF_STALE_ANSWERS, _PAUSE_SECONDS = 900, 60, 3
# After its owner has stopped a spot instance, its request goes through these.
_NOT_INTERRUPTED = ("fulfilled", "marked-for-stop", "instance-stopped-by-user")
PRICING_REGION = "us-east-1"  # where AWS serves the prices of all regions


@dataclass(frozen=True)
class Instance:
    id: str
    state: str
    type: str
    architecture: str
    zone: str
    address: str | None
    spot: bool
    tags: dict[str, str] = field(default_factory=dict)
    started: float = 0  # most recently
    root_volume: str | None = None
    state_reason: str = field(default="", compare=False)

    @classmethod
    def parse(cls, found: Mapping[str, Any]) -> Instance:
        disks = {row["DeviceName"]: row["Ebs"]["VolumeId"] for row in found.get("BlockDeviceMappings", ())}
        return cls(
            id=found["InstanceId"],
            state=found["State"]["Name"],
            type=found["InstanceType"],
            architecture=found["Architecture"],
            zone=found["Placement"]["AvailabilityZone"],
            address=found.get("PublicIpAddress") or found.get("PrivateIpAddress"),
            spot=found.get("InstanceLifecycle") == "spot",
            tags=_tags(found),
            started=found["LaunchTime"].timestamp(),
            root_volume=disks.get(found.get("RootDeviceName")),
            state_reason=found.get("StateReason", {}).get("Message", ""),
        )

    @property
    def alive(self) -> bool:
        return self.state not in ("shutting-down", "terminated")


def default_owner() -> str:
    return getpass.getuser()


class Cloud:
    def __init__(
        self,
        client: Any,
        name: str,
        owner: str | None = None,
        connect: Callable[[str, str], Any] = lambda service, region: None,
        command_options: Sequence[str] = (),
    ) -> None:
        """`connect` gives a client for another service or region. `command_options` go into the commands we print."""
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,62}", name):  # In a filter, * and ? would match others.
            raise Refusal("invalid_name", f"tf_ec2_name is {name[:80]!r}. Use up to 63 letters, digits, _, . and -.")
        self.ec2, self.name, self.owner = client, name, owner or default_owner()
        self.connect, self.command_options = connect, command_options
        self.region: str = client.meta.region_name
        self._named = filters({f"tag:{NAME_TAG}": name})

    def prices(self, types: Iterable[str]) -> Prices:
        return ask_prices(self.ec2, self.connect("pricing", PRICING_REGION), sorted(set(types)))

    def quota(self, instance_type: str, spot: bool) -> Quota:
        return quota_of(instance_type, spot).asked(self.connect("service-quotas", self.region))

    def tags(self, *kinds: str, more: Mapping[str, str] | None = None) -> list[dict[str, Any]]:
        tags = {"Name": self.name, **(more or {}), NAME_TAG: self.name, FORMAT_TAG: FORMAT, OWNER_TAG: self.owner}
        return list(boto3_tag_specifications(tags, types=list(kinds)))

    def instances(self) -> list[Instance]:
        """Those terminated in about the last hour too, and the untagged one that a spot request launches anew."""
        found = self._ours(self._instances(Filters=self._named))
        if any(_tags(instance).get(FORMAT_TAG) not in ("1", FORMAT, None) for instance in found):
            raise newer_format(self.name)
        requested = {row.get("InstanceId") for row in self.spot_request_rows()} - {None, ""}
        for replacement in requested - {instance["InstanceId"] for instance in found}:
            found += self._instances(Filters=filters({"instance-id": str(replacement)}))
        return [Instance.parse(instance) for instance in found]

    def instance(self) -> Instance | None:
        alive = [instance for instance in self.instances() if instance.alive]
        if len(alive) > 1:
            raise Refusal(
                "several_instances",
                f"{', '.join(instance.id for instance in alive)} all carry the tag {NAME_TAG}={self.name}. Nothing "
                "was changed. Give each its own value, or end them all with ec2-terminate.yml and tf_ec2_force=true.",
            )
        return alive[0] if alive else None

    def builders(self) -> list[Instance]:
        """Of every name and every owner."""
        ours = filters({"tag-key": NAME_TAG})
        found = {row["InstanceId"]: row for row in self._instances(Filters=ours)}
        for request in self._all("describe_spot_instance_requests", "SpotInstanceRequests", Filters=ours):
            if request.get("InstanceId") and request["InstanceId"] not in found:
                for row in self._instances(Filters=filters({"instance-id": request["InstanceId"]})):
                    found[row["InstanceId"]] = {**row, "Tags": request["Tags"]}
        return [instance for instance in map(Instance.parse, found.values()) if instance.alive]

    def absence(self) -> str:
        """A wrong name, owner or region must not pass for "nothing is running"."""
        return f"{self.owner} has no instance {self.name} in {self.region}. {self.others()}".strip()

    def others(self) -> str:
        names = {f"{row.tags[NAME_TAG]} of {row.tags.get(OWNER_TAG, 'no owner')}" for row in self.builders()}
        return f"These builders are there (tf_ec2_name of tf_ec2_owner): {', '.join(sorted(names))}." if names else ""

    def groups(self) -> list[dict[str, Any]]:
        return self._ours(self._all("describe_security_groups", "SecurityGroups", Filters=self._named))

    def spot_requests(self) -> list[str]:
        live = ("open", "active", "disabled")
        return [row["SpotInstanceRequestId"] for row in self.spot_request_rows() if row["State"] in live]

    def spot_request_rows(self) -> list[dict[str, Any]]:
        return self._ours(self._all("describe_spot_instance_requests", "SpotInstanceRequests", Filters=self._named))

    def offered_types(self, zone: str | None = None) -> set[str]:
        offers = self._all(
            "describe_instance_type_offerings",
            "InstanceTypeOfferings",
            LocationType="availability-zone" if zone else "region",
            Filters=filters({"location": zone or self.region}),
        )
        return {offer["InstanceType"] for offer in offers}

    def instance_type(self, name: str, zone: str | None = None) -> InstanceType:
        if name not in self.offered_types(zone):
            raise Refusal("unknown_type", f"{zone or self.region} offers no instance type {name!r}. Check tf_ec2_type.")
        return describe_type(self.ec2, name)

    def volume_gib(self, instance: Instance) -> int:
        volumes = self._all("describe_volumes", "Volumes", Filters=filters({"volume-id": instance.root_volume or "-"}))
        return sum(int(volume["Size"]) for volume in volumes)

    def user_data(self, instance: Instance) -> str:
        answer = self.ec2.describe_instance_attribute(InstanceId=instance.id, Attribute="userData")
        return base64.b64decode(answer.get("UserData", {}).get("Value", "")).decode(errors="replace")

    def describe(self, instance_id: str) -> Instance:
        # EC2 lists a new instance only after a while.
        retrying = AWSRetry.jittered_backoff(retries=8, catch_extra_error_codes=["InvalidInstanceID.NotFound"])
        return Instance.parse(retrying(self._instances)(InstanceIds=[instance_id])[0])

    def wait(self, state: str, instance_id: str) -> Instance:
        """For a while after a change, EC2 may still report the state before it."""
        seen, patience = [], time.monotonic() + _SECONDS_OF_STALE_ANSWERS

        def has_settled() -> bool:
            seen.append(self.describe(instance_id))
            has_fallen_back = (state, seen[-1].state) == ("running", "stopped") and time.monotonic() > patience
            return seen[-1].state in (state, "terminated") or has_fallen_back

        wait_until(has_settled, _LONGEST_WAIT_SECONDS, _PAUSE_SECONDS)
        if seen[-1].state != state:
            raise _did_not_reach(state, seen[-1])
        return seen[-1]

    def start(self, instance: Instance) -> Instance:
        if instance.state == "stopping":
            instance = self.wait("stopped", instance.id)
        if instance.state == "stopped" and not wait_until(
            lambda: self._try_to_start(instance), _LONGEST_WAIT_SECONDS, _PAUSE_SECONDS
        ):
            raise Refusal("spot_busy", f"EC2 is still stopping the spot request of {instance.id}. Run this again.")
        return self.wait("running", instance.id)

    def stop(self, instance: Instance) -> Instance:
        if instance.state == "pending":
            self.wait("running", instance.id)
        if instance.state in ("pending", "running"):
            self.ec2.stop_instances(InstanceIds=[instance.id])
        return self.wait("stopped", instance.id)

    def _try_to_start(self, instance: Instance) -> bool:
        self.require_not_interrupted(instance)
        try:
            self.ec2.start_instances(InstanceIds=[instance.id])
        except Exception as error:
            if error_code(error) != "IncorrectSpotRequestState":
                raise
            return False
        return True

    def tag_replacement(self, instance: Instance) -> None:
        """The inventory and the IAM policy go by tags, and a spot request does not pass its own on."""
        for request in self.spot_request_rows() if NAME_TAG not in instance.tags else ():
            if request.get("InstanceId") == instance.id:
                tags = [tag for tag in request["Tags"] if not tag["Key"].startswith("aws:")]
                try:
                    self.ec2.create_tags(Resources=list(filter(None, [instance.id, instance.root_volume])), Tags=tags)
                except Exception as error:
                    if error_code(error) != "UnauthorizedOperation":
                        raise
                    raise Refusal(
                        "untagged",
                        f"A spot request has launched {instance.id} in place of a builder that was terminated by hand. "
                        "It has no tags, and your policy rightly forbids tagging it. Cancel the request "
                        f"{request['SpotInstanceRequestId']} and terminate the instance in AWS's console.",
                    ) from None

    def require_not_interrupted(self, instance: Instance) -> None:
        for request in self.spot_request_rows() if instance.spot and instance.state != "running" else ():
            code = request["Status"]["Code"]
            if request.get("InstanceId") == instance.id and code not in _NOT_INTERRUPTED:
                raise Refusal(
                    "spot_interrupted",
                    f"EC2 has interrupted the spot instance {instance.id} ({code}). Its disk is safe. Only EC2 can "
                    "start it, which it does when it has capacity, and the build then resumes by itself. Run this "
                    "again later.",
                )

    def _ours(self, named: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """What format 1 left has no owner, and is anybody's who has nothing of their own under that name."""
        own = [row for row in named if _tags(row).get(OWNER_TAG) == self.owner]
        if any(_is_live(row) for row in own):
            return own
        return own + [row for row in named if OWNER_TAG not in _tags(row)]

    def _instances(self, **query: Any) -> list[dict[str, Any]]:
        return self._all("describe_instances", "Reservations[].Instances[]", **query)

    def _all(self, operation: str, path: str, **query: Any) -> list[dict[str, Any]]:
        return list(filter(None, self.ec2.get_paginator(operation).paginate(**query).search(path)))


def describe_type(ec2: Any, name: str) -> InstanceType:
    (found,) = ec2.describe_instance_types(InstanceTypes=[name])["InstanceTypes"]
    architectures = {"x86_64", "arm64"} & set(found["ProcessorInfo"]["SupportedArchitectures"])
    if not architectures:
        raise Refusal("unknown_type", f"{name} does not run Linux. Check tf_ec2_type.")
    cpus, ram = found["VCpuInfo"]["DefaultVCpus"], found["MemoryInfo"]["SizeInMiB"] * MIB
    return InstanceType(
        name, architectures.pop(), cpus, ram, found.get("BurstablePerformanceSupported", False), "GpuInfo" in found
    )


def filters(wanted: Mapping[str, str]) -> list[dict[str, Iterable[str]]]:
    return list(ansible_dict_to_boto3_filter_list(wanted))


def error_code(error: Exception) -> str:
    """Of one of botocore's errors; empty for any other."""
    return str((getattr(error, "response", None) or {}).get("Error", {}).get("Code", ""))


def _did_not_reach(state: str, instance: Instance) -> Refusal:
    message = f"{instance.id} is {instance.state}, not {state}. EC2 says: {instance.state_reason or 'nothing'}."
    if re.search("KMS|Client.InternalError", instance.state_reason):
        message += (
            " That usually means that you may not use the KMS key which encrypts this account's disks. It takes "
            "kms:CreateGrant, kms:Decrypt, kms:DescribeKey, kms:GenerateDataKeyWithoutPlaintext and kms:ReEncrypt*."
        )
        if instance.spot:
            message += " For a spot instance, the role AWSServiceRoleForEC2Spot needs a grant on that key too."
    return Refusal("instance_failed", message)


def _is_live(resource: Mapping[str, Any]) -> bool:
    state = resource.get("State")
    return (state["Name"] if isinstance(state, dict) else state) not in ("terminated", "cancelled", "closed", "failed")


def _tags(resource: Mapping[str, Any]) -> dict[str, str]:
    return dict(boto3_tag_list_to_ansible_dict(resource.get("Tags", [])))
