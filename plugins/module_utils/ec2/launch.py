"""Have one running instance under the builder's name."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from typing import Any, Mapping

from ..errors import Refusal
from . import choices, firewall, request
from .cloud import Cloud, Instance, error_code
from .outcome import Outcome, billing_notice
from .request import LaunchRequest

# EC2's answers when it has no such instance to spare, or the account may have no more.
_TRY_ANOTHER_TYPE = (
    "InsufficientInstanceCapacity",
    "InstanceLimitExceeded",
    "MaxSpotInstanceCountExceeded",
    "SpotMaxPriceTooLow",
    "Unsupported",
    "VcpuLimitExceeded",
)
_MOST_TOKENS = 20


def launch(cloud: Cloud, params: Mapping[str, Any], dry_run: bool) -> Outcome:
    ranges = choices.parse_ranges(params["ssh_from"])
    if not dry_run and cloud.instance() is None and (waiting := cloud.spot_requests()):
        # Its instance was terminated by hand, and it would launch another beside ours.
        cloud.ec2.cancel_spot_instance_requests(SpotInstanceRequestIds=waiting)
    if instance := cloud.instance():
        return _revisit(cloud, instance, ranges, params, dry_run)

    network, options = request.find_network(cloud, params["subnet"]), choices.parse_wishes(params["plan"])
    request.require_reachable(network, params, ranges)
    group = next((group for group in cloud.groups() if group["VpcId"] == network.vpc), None)
    refused: list[str] = []
    for offer in request.choose_offers(cloud, params, options, network.zone):
        wanted = request.make_request(cloud, params, options, offer)
        if not (dry_run or refused):
            group = group or firewall.create_group(cloud, network.vpc, choices.parse_tags(params["tags"]))
            firewall.admit_ssh(cloud, group, ranges, dry_run)
        placement = request.network_arguments(params, group["GroupId"] if group else None)
        try:
            instance_id = _run(cloud, wanted, placement, dry_run)
        except Exception as error:
            _require_worth_another_type(error, wanted)
            refused.append(f"{wanted.kind.name} ({error_code(error)})")
            continue
        passed_over = f"\nEC2 refused {', '.join(refused)}." if refused else ""
        if dry_run:
            return Outcome(True, f"Would launch {wanted.description}{passed_over}")
        instance = cloud.wait("running", instance_id)
        summary = f"Launched {instance.id} at {instance.address}: {wanted.description}{passed_over}"
        return Outcome(True, f"{summary}\n{billing_notice(cloud, instance)}", instance, launched=True)
    raise Refusal(
        "no_capacity",
        f"EC2 has no capacity or quota for {', '.join(refused)}. Nothing was launched. Try again later, in another "
        "region, or with another tf_ec2_type; with `auto`, a higher tf_ec2_max_hours allows smaller types.",
    )


def _require_worth_another_type(error: Exception, wanted: LaunchRequest) -> None:
    if "not eligible for Free Tier" in str(error):
        raise Refusal(
            "free_plan",
            f"This account is on AWS's free plan, which does not allow {wanted.kind.name}. Nothing was launched. Set "
            "tf_ec2_type to m7i-flex.large, the largest type that it allows, or move the account to a paid plan.",
        ) from None
    if error_code(error) not in _TRY_ANOTHER_TYPE:
        raise error


def _run(cloud: Cloud, wanted: LaunchRequest, network: Mapping[str, Any], dry_run: bool) -> str:
    """The instance's ID. Runs with the same request share a token, and so an instance that EC2 does not list yet."""
    arguments = {**wanted.arguments, **network}
    ended = sorted(instance.id for instance in cloud.instances() if not instance.alive)
    token = json.dumps([arguments, ended], sort_keys=True)
    for _ in range(_MOST_TOKENS):  # A token outlives its instance, so the next one is derived from it.
        token = hashlib.sha256(token.encode()).hexdigest()
        try:
            (made,) = cloud.ec2.run_instances(**arguments, ClientToken=token, DryRun=dry_run)["Instances"]
        except Exception as error:
            if error_code(error) == "DryRunOperation":
                return ""
            if error_code(error) != "IdempotentInstanceTerminated":
                raise
        else:
            if made["State"]["Name"] not in ("shutting-down", "terminated"):
                return str(made["InstanceId"])
    raise Refusal("aws_error", "EC2 takes this launch for earlier ones. Run playbooks/ec2-terminate.yml, then again.")


def _revisit(cloud: Cloud, instance: Instance, ranges: set[str], params: Mapping[str, Any], dry_run: bool) -> Outcome:
    is_colleagues = _has_another_key(cloud, instance, params["public_key"])
    if is_colleagues and params["purpose"] == "one_build":
        raise Refusal(
            "other_key",
            f"{instance.id} was launched with another SSH key, so it may be a colleague's. It was left alone. Give "
            "that key as tf_ec2_public_key, or choose your own tf_ec2_name or tf_ec2_owner.",
        )
    changes = [firewall.admit_ssh(cloud, group, ranges, dry_run, keep=is_colleagues) for group in cloud.groups()]
    changed = any(changes) or instance.state != "running"
    if not dry_run:
        cloud.tag_replacement(instance)
        instance = cloud.start(instance)
    lines = [f"Nothing was launched: {instance.id} ({instance.type}) is {instance.state} at {instance.address}."]
    if params["type"] not in (None, "auto", instance.type):
        lines.append(f"To make it {params['type']}, run playbooks/ec2-resize.yml.")
    if is_colleagues:
        lines.append("It was launched with another SSH key, so the addresses that it admitted before were kept.")
    return Outcome(changed, "\n".join([*lines, billing_notice(cloud, instance)]), instance)


def _has_another_key(cloud: Cloud, instance: Instance, key_file: str | None) -> bool:
    with suppress(Refusal):  # Only a launch needs a key.
        return choices.read_public_key(key_file) not in cloud.user_data(instance)
    return False
