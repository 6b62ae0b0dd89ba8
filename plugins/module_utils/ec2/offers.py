"""The hours and dollars of a build on each instance type, and the choice between them. Nothing here calls AWS."""

from __future__ import annotations

import math
import textwrap
from dataclasses import dataclass
from typing import Sequence

from ..errors import Refusal
from ..plan.hours import Duration, Range, estimate_duration, format_hours
from ..plan.options import PlanOptions
from ..plan.plan import BuildPlan
from ..sizes import GIB, format_rounded
from . import catalog
from .catalog import LISTINGS, InstanceType
from .choices import plan_for_type, volume_for
from .prices import Prices
from .quota import Quota

HOURS_IN_MONTH = 730
_LOWEST_BASELINE = 0.05
_AUTO_FAMILIES = {"x86_64": ("c6i", "m6i", "c7i", "m7i"), "arm64": ("c7g", "m7g")}
_SHOWN_TYPES = {
    "x86_64": ("t3.small", "t3.medium", "m7i.large", "m7i.xlarge", "c7i.2xlarge", "c7i.4xlarge", "c7i.8xlarge"),
    "arm64": ("t4g.small", "t4g.medium", "m7g.large", "m7g.xlarge", "c7g.2xlarge", "c7g.4xlarge", "c7g.8xlarge"),
}
_VERDICTS = {"build_here": "fits in RAM", "build_with_swap": "needs swap", "resize": "too small"}


@dataclass(frozen=True)
class Offer:
    kind: InstanceType
    credits: str | None  # of a burstable type
    options: PlanOptions
    plan: BuildPlan
    volume_gib: int
    duration: Duration | None
    dollars_per_hour: float | None  # with the disk, the address and any CPU credits

    @property
    def dollars(self) -> Range | None:
        return self.duration.hours.times(self.dollars_per_hour) if self.duration and self.dollars_per_hour else None

    def longest_hours(self, if_unknown: float) -> float:
        return self.duration.hours.high if self.duration else if_unknown

    def describe(self) -> str:
        rate = f"It costs about ${self.dollars_per_hour:.2f} an hour." if self.dollars_per_hour else ""
        if not self.duration:
            return rate
        cost = f", or {format_dollars(self.dollars)}" if self.dollars else ""
        return f"{rate} The build is estimated at {format_hours(self.duration.hours)}{cost}.".strip()


def make_offer(
    kind: InstanceType, options: PlanOptions, prices: Prices, credits: str | None = None, spot: bool = False
) -> Offer:
    plan = plan_for_type(kind, options)
    volume_gib, busy_cpus = volume_for(plan), float(min(plan.memory.jobs.value, kind.cpus))
    hourly = running_cost(prices.hourly(kind.name, spot), volume_gib)
    listing = LISTINGS.get(kind.name)
    if kind.burstable and credits == "standard":
        busy_cpus = min(busy_cpus, listing.baseline_cpus if listing else kind.cpus * _LOWEST_BASELINE)
    elif kind.burstable and listing and hourly:
        hourly += max(0, busy_cpus - listing.baseline_cpus) * listing.dollars_per_extra_cpu_hour
    return Offer(kind, credits, options, plan, volume_gib, estimate_duration(options, busy_cpus, plan.verdict), hourly)


def running_cost(instance_price: float | None, volume_gib: int) -> float | None:
    return instance_price and instance_price + disk_cost(volume_gib) + catalog.ADDRESS_DOLLARS_PER_HOUR


def disk_cost(volume_gib: int) -> float:
    """For an hour."""
    return volume_gib * catalog.DISK_DOLLARS_PER_GIB_MONTH / HOURS_IN_MONTH


def auto_types(architecture: str) -> list[InstanceType]:
    return [row.kind for name, row in LISTINGS.items() if name.partition(".")[0] in _AUTO_FAMILIES[architecture]]


def shown_types(architecture: str) -> list[InstanceType]:
    return [LISTINGS[name].kind for name in _SHOWN_TYPES[architecture]]


def cheapest_first(offers: Sequence[Offer], max_hours: float) -> list[Offer]:
    """Those that finish in time. Where the hours are not known, those that need no swap, by their hourly price."""
    workable = [offer for offer in offers if not offer.plan.blockers]
    if not workable:
        why = " ".join(offers[-1].plan.blockers) if offers else "None of them is offered here. Set tf_ec2_type."
        raise Refusal("cannot_build", f"No type that `auto` knows can do this build. {why} Nothing was launched.")
    timed = [(offer.duration.hours.high, offer) for offer in workable if offer.duration]
    if not timed:
        return sorted(
            workable, key=lambda offer: (offer.plan.verdict != "build_here", offer.dollars_per_hour or math.inf)
        )
    in_time = [offer for hours, offer in timed if hours <= max_hours]
    if not in_time:
        hours, fastest = min(timed, key=lambda pair: pair[0])
        raise Refusal(
            "too_slow",
            f"No type is sure to finish within tf_ec2_max_hours ({max_hours:g}). The fastest, {fastest.kind.name}, "
            f"may take {hours:.1f} hours. Nothing was launched. Raise tf_ec2_max_hours, or set tf_ec2_type.",
        )
    return sorted(in_time, key=_cost)


def within_quota(offers: Sequence[Offer], max_hours: float, quota: Quota) -> list[Offer]:
    """Best first. If the quota allows none that finishes in time, the fastest that it does allow."""
    allowed = [offer for offer in cheapest_first(offers, max_hours) if quota.allows(offer.kind.cpus)]
    slower = (offer for offer in offers if quota.allows(offer.kind.cpus) and not offer.plan.blockers)
    return allowed or sorted(slower, key=lambda offer: (offer.longest_hours(max_hours), _cost(offer)))


def cost_of_quota(taken: Offer, best: Offer, quota: Quota) -> str:
    if quota.allows(best.kind.cpus):
        return ""
    hours = ""
    if taken.duration and best.duration:
        hours = (
            f", which would take {format_hours(best.duration.hours)} in place of {format_hours(taken.duration.hours)}"
        )
    return f"The quota of {quota.cpus} vCPUs rules out {best.kind.name}{hours}. {quota.how_to_raise(best.kind.cpus)}"


def _cost(offer: Offer) -> float:
    return sum(offer.dollars or [math.inf])


def compare(kinds: Sequence[InstanceType], options: PlanOptions, prices: Prices) -> list[Offer]:
    """A burstable type has two rows, since the choice of its credits changes both figures."""
    return [
        make_offer(kind, options, prices, credits)
        for kind in kinds
        for credits in (("standard", "unlimited") if kind.burstable else (None,))
    ]


def render_offers(offers: Sequence[Offer], options: PlanOptions, prices: Prices) -> str:
    rows = [["Type", "CPUs", "RAM", "Verdict", "Swap", "An hour", "Time", "Cost", "On spot" if prices.spot else ""]]
    for offer in offers:
        kind, plan = offer.kind, offer.plan
        spot = make_offer(kind, options, prices, offer.credits, spot=True) if kind.name in prices.spot else None
        figures = ["-", "-", ""]
        if offer.duration and not plan.blockers:
            figures = [format_hours(offer.duration.hours), format_dollars(offer.dollars)]
            figures.append(format_dollars(spot.dollars) if spot else "")
        name = f"{kind.name} {offer.credits or ''}"
        verdict = "cannot build" if plan.blockers else _VERDICTS[plan.verdict]
        swap = format_rounded(plan.swap.total) if plan.swap.total else "none"
        rate = f"${offer.dollars_per_hour:.3f}" if offer.dollars_per_hour else "-"
        rows.append([name, str(kind.cpus), f"{kind.ram / GIB:g} GiB", verdict, swap, rate, *figures])
    return "\n".join([options.product, "", *align(rows), "", *textwrap.wrap(_footnote(offers, prices), 110)])


def _footnote(offers: Sequence[Offer], prices: Prices) -> str:
    duration = offers[0].duration
    if duration:
        sentences = [f"Times and costs are estimates, from {duration.grounds} and {prices.source}."]
    else:
        sentences = [f"The time of this build is not known until you have run it once. These are {prices.source}."]
    if prices.why_not_asked:
        sentences.append(f"AWS's own prices could not be had: {prices.why_not_asked.rstrip('.')}.")
    sentences.append("They include the disk and a public address.")
    if any(offer.credits for offer in offers):
        sentences.append(
            "A build keeps every CPU busy, so a burstable type is throttled (standard) or billed extra (unlimited)."
        )
    return " ".join(sentences)


def format_dollars(dollars: Range | None) -> str:
    return f"${dollars.low:.2f} to ${dollars.high:.2f}" if dollars else "-"


def align(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip() for row in rows]
