"""Compare instance types for a build, on the controller."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, ClassVar

from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2 import choices, offers
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.catalog import LISTINGS, InstanceType
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.cloud import (
    PRICING_REGION,
    describe_type,
    error_code,
)
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.prices import Prices, ask_prices
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.quota import OF_A_NEW_ACCOUNT, Quota, quota_of
from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.action import Action
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.aws import configured_region, connect_if_configured


class ActionModule(Action):
    _requires_connection = False
    ARGUMENTS: ClassVar = {
        "type": {"type": "str", "default": "auto"},
        "architecture": {"type": "str", "choices": ["auto", "x86_64", "arm64"], "default": "auto"},
        "max_hours": {"type": "float", "default": 12},
        "region": {"type": "str"},
        "plan": {"type": "dict", "default": {}},
    }

    def act(self, args: dict[str, Any]) -> dict[str, Any]:
        region = args["region"] or configured_region() or ""
        connect, why_not = connect_if_configured(region)
        ec2 = connect and connect("ec2", region)
        if args["type"] == "auto":
            architecture = choices.choose_architecture(args["architecture"], args["plan"])
            kinds, candidates = offers.shown_types(architecture), offers.auto_types(architecture)
            options = choices.read_options(args["plan"])
        else:
            kinds, candidates = [_find_type(args["type"], ec2)], []
            options = choices.options_for(kinds[0], args["plan"], has_own_image="tf_ec2_image" in args["plan"])
        prices, quota = Prices(why_not_asked=why_not), quota_of(kinds[0].name, spot=False)
        if connect:
            prices = ask_prices(
                ec2, connect("pricing", PRICING_REGION), sorted({kind.name for kind in kinds + candidates})
            )
            quota = quota.asked(connect("service-quotas", region))
        picks, advice = _picks(offers.compare(candidates, options, prices), args["max_hours"], quota)
        compared = offers.compare(
            sorted({*kinds, *picks}, key=lambda kind: (kind.cpus, kind.ram, kind.name)), options, prices
        )
        advice = advice or list(compared[0].plan.blockers) or [compared[0].plan.advice]
        table = "\n".join([offers.render_offers(compared, options, prices), *advice])
        return {"table": table, "types": [_as_result(offer) for offer in compared]}


def _picks(candidates: list[offers.Offer], max_hours: float, quota: Quota) -> tuple[list[InstanceType], list[str]]:
    """What a launch would take, and what to say of it. Where the quota is not known, for a new account too."""
    if not candidates:
        return [], []
    try:
        best = offers.cheapest_first(candidates, max_hours)[0]
    except Refusal as refusal:
        return [], [str(refusal)]
    limit = replace(quota, cpus=OF_A_NEW_ACCOUNT) if quota.cpus is None else quota
    allowed = next(iter(offers.within_quota(candidates, max_hours, limit)), None)
    taken = best if quota.cpus is None else allowed
    if taken is None:
        return [best.kind], [f"Your quota allows no type. {quota.how_to_raise(best.kind.cpus)}"]
    lines = [f"playbooks/ec2-build.yml would launch {taken.kind.name}. {taken.describe()}"]
    if allowed and allowed is not best:
        lines += [f"In a new account it would launch {allowed.kind.name}."] if taken is best else []
        lines.append(offers.cost_of_quota(allowed, best, limit))
    return [best.kind, (allowed or best).kind], lines


def _find_type(name: str, ec2: Any) -> InstanceType:
    if name in LISTINGS:
        return LISTINGS[name].kind
    if ec2 is None:
        families = ", ".join(sorted({listed.partition(".")[0] for listed in LISTINGS}))
        raise Refusal(
            "unknown_type",
            f"{name!r} is not among the types that are known without AWS credentials: the usual sizes of {families}.",
        )
    try:
        return describe_type(ec2, name)
    except Exception as error:
        if not error_code(error):
            raise
        raise Refusal("unknown_type", f"AWS does not describe {name!r}: {error}. Check tf_ec2_type.") from None


def _as_result(offer: offers.Offer) -> dict[str, Any]:
    return {
        "type": offer.kind.name,
        "cpu_credits": offer.credits,
        "verdict": offer.plan.verdict,
        "swap": offer.plan.swap.total,
        "hours": list(offer.duration.hours) if offer.duration else None,
        "dollars": list(offer.dollars) if offer.dollars else None,
    }
