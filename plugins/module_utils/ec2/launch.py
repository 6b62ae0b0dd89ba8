"""Have one running instance under the builder's name."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from typing import Any, Mapping

from ..errors import Refusal
from . import choices, firewall, offers, request
from .cloud import POWER_OFF_TAG, Cloud, Instance, describe_type, error_code
from .keys import public_key_in
from .offers import Offer
from .outcome import Outcome, what_exists
from .prices import Prices
from .quota import Quota
from .request import LaunchRequest
from .timers import choose_timers

_NO_CAPACITY = ("InsufficientInstanceCapacity", "SpotMaxPriceTooLow", "Unsupported")
_OVER_THE_QUOTA = ("InstanceLimitExceeded", "MaxSpotInstanceCountExceeded", "VcpuLimitExceeded")
_WHAT_A_DRY_RUN_SHOWS = (
    "AWS allows you the launch and its security group. Whether you may stop and terminate the instance, and whether "
    "EC2 has room for it, shows only once it exists."
)
_MOST_TOKENS = 20


def launch(cloud: Cloud, params: Mapping[str, Any], dry_run: bool) -> Outcome:
    ranges = choices.parse_ranges(params["ssh_from"])
    if not dry_run and cloud.instance() is None and (waiting := cloud.spot_requests()):
        # Its instance was terminated by hand, and it would launch another beside ours.
        cloud.ec2.cancel_spot_instance_requests(SpotInstanceRequestIds=waiting)
    if instance := cloud.instance():
        return _revisit(cloud, instance, ranges, params, dry_run)

    network = request.find_network(cloud, params["subnet"])
    request.require_reachable(network, params, ranges)
    group = next((group for group in cloud.groups() if group["VpcId"] == network.vpc), None)
    candidates = request.find_offers(cloud, params, network.zone)
    best = offers.cheapest_first(candidates, params["max_hours"])[0] if params["type"] == "auto" else candidates[0]
    quota = cloud.quota(best.kind.name, params["spot"])
    refused: dict[str, str] = {}
    while offer := next(
        (offer for offer in _ranked(candidates, params, quota) if offer.kind.name not in refused), None
    ):
        wanted = request.make_request(cloud, params, offer)
        if not refused:
            group = group or firewall.create_group(cloud, network.vpc, choices.parse_tags(params["tags"]), dry_run)
            if group:
                firewall.admit_ssh(cloud, group, ranges, dry_run)
        placement = request.network_arguments(params, group["GroupId"] if group else None)
        try:
            instance_id = _run(cloud, wanted, placement, dry_run)
        except Exception as error:
            _require_worth_another_type(error, wanted)
            refused[offer.kind.name] = error_code(error)
            if error_code(error) in _OVER_THE_QUOTA:
                quota = quota.after_refusal(str(error), offer.kind.cpus)
            continue
        notes = [wanted.description, _refusals(refused), offers.cost_of_quota(offer, best, quota)]
        if dry_run:
            return Outcome(True, "Would launch " + "\n".join(filter(None, [*notes, _WHAT_A_DRY_RUN_SHOWS])))
        instance = cloud.wait("running", instance_id)
        summary = "\n".join(filter(None, [*notes, what_exists(cloud, instance)]))
        return Outcome(True, f"Launched {instance.id} at {instance.address}: {summary}", instance, launched=True)
    if not quota.allows(best.kind.cpus):
        raise Refusal(
            "quota",
            f"Your quota leaves at most {quota.cpus} vCPUs, and {best.kind.name} has {best.kind.cpus}. Nothing was "
            f"launched. {quota.how_to_raise(best.kind.cpus)} {_refusals(refused)}",
        )
    raise Refusal(
        "no_capacity",
        f"{_refusals(refused)} Nothing was launched. Try again later, in another region, or with another tf_ec2_type.",
    )


def _ranked(candidates: list[Offer], params: Mapping[str, Any], quota: Quota) -> list[Offer]:
    if params["type"] == "auto":
        return offers.within_quota(candidates, params["max_hours"], quota)
    return [offer for offer in candidates if quota.allows(offer.kind.cpus)]


def _refusals(refused: Mapping[str, str]) -> str:
    return f"EC2 refused {', '.join(f'{name} ({code})' for name, code in refused.items())}." if refused else ""


def _require_worth_another_type(error: Exception, wanted: LaunchRequest) -> None:
    if "not eligible for Free Tier" in str(error):
        raise Refusal(
            "free_plan",
            f"This account is on AWS's free plan, which does not allow {wanted.kind.name}. Nothing was launched. Set "
            "tf_ec2_type to m7i-flex.large, the largest type that it allows, or move the account to a paid plan.",
        ) from None
    if error_code(error) not in (*_NO_CAPACITY, *_OVER_THE_QUOTA):
        raise error


def _run(cloud: Cloud, wanted: LaunchRequest, network: Mapping[str, Any], dry_run: bool) -> str:
    """The instance's ID. Runs with the same request share a token, and so an instance that EC2 does not list yet."""
    arguments = {**wanted.arguments, **network}
    ended = sorted(instance.id for instance in cloud.instances() if not instance.alive)
    token = json.dumps([arguments, ended], sort_keys=True)
    for _ in range(_MOST_TOKENS):  # A token outlives its instance, so the next one is derived from it.
        token = hashlib.sha256(token.encode()).hexdigest()
        try:
            (made,) = firewall.once_group_is_known(cloud.ec2.run_instances)(
                **arguments, ClientToken=token, DryRun=dry_run
            )["Instances"]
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
            "that key with --private-key, or choose your own tf_ec2_name or tf_ec2_owner.",
        )
    kind, tag = describe_type(cloud.ec2, instance.type), instance.tags.get(POWER_OFF_TAG)
    offer = offers.make_offer(kind, choices.read_options(params["plan"], has_gpu=True), Prices(), "standard")
    timers = choose_timers(params, offer.longest_hours(params["max_hours"]), tag)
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
    summary = "\n".join([*lines, what_exists(cloud, instance)])
    return Outcome(changed, summary, instance, new_timers=None if str(timers) == tag else timers)


def _has_another_key(cloud: Cloud, instance: Instance, key_file: str | None) -> bool:
    with suppress(Refusal):  # Only a launch needs a key.
        return public_key_in(key_file) not in cloud.user_data(instance)
    return False
