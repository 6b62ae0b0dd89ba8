"""Compare instance types for a build, on the controller."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, ClassVar

from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2 import offers
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.catalog import LISTINGS, InstanceType
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.choices import parse_wishes
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.cloud import describe_type, error_code
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.prices import PRICING_REGION, Prices, ask_prices
from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.action import Action
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.aws import client_if_configured, configured_region


class ActionModule(Action):
    _requires_connection = False
    ARGUMENTS: ClassVar = {
        "type": {"type": "str", "default": "auto"},
        "architecture": {"type": "str", "choices": ["x86_64", "arm64"], "default": "x86_64"},
        "max_hours": {"type": "float", "default": 12},
        "region": {"type": "str"},
        "plan": {"type": "dict", "default": {}},
    }

    def act(self, args: dict[str, Any]) -> dict[str, Any]:
        options = parse_wishes(args["plan"])
        ec2 = client_if_configured("ec2", args["region"] or configured_region())
        is_auto = args["type"] == "auto"
        kinds = offers.shown_types(args["architecture"]) if is_auto else [_find_type(args["type"], ec2)]
        candidates = offers.auto_types(args["architecture"]) if is_auto else []
        prices = Prices()
        if ec2:
            names = sorted({kind.name for kind in kinds + candidates})
            prices = ask_prices(ec2, client_if_configured("pricing", PRICING_REGION), names)
        compared = offers.compare(kinds, options, prices)
        lines = [offers.render_offers(compared, options, prices)]
        lines += [] if is_auto else compared[0].plan.blockers or [compared[0].plan.advice]
        with suppress(Refusal):
            best = offers.cheapest_first(offers.compare(candidates, options, prices), args["max_hours"])[0]
            lines.append(f"playbooks/ec2-build.yml would launch {best.kind.name}. {best.describe()}")
        return {"table": "\n".join(lines), "types": [_as_result(offer) for offer in compared]}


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
