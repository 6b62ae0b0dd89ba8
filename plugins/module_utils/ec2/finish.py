"""The end of ec2-build.yml: terminate after a delivered wheel, else stop; and say what it cost and what is left."""

from __future__ import annotations

import time
from typing import Any, Mapping

from ..supervisor.progress import duration
from .cloud import PURPOSE_TAG, Cloud, Instance
from .losses import losses
from .offers import running_cost
from .outcome import Outcome, what_exists
from .terminate import terminate


def choose_ending(instance: Instance, params: Mapping[str, Any]) -> tuple[str, str]:
    """terminate, stop or leave; and why."""
    again = "Run the same command again to go on."
    if params["just_launched"] and not params["reached"]:
        return "terminate", "It was never reached, so nothing was on it. Check tf_ec2_ssh_from, and run this again."
    if instance.state != "running":
        return "leave", again
    if params["builds"] is None:
        return "leave", f"It could not be reached, and its build may be running. {again}"
    if any(build["status"] == "running" for build in params["builds"]):
        return "leave", f"Its build is running. {again}"
    if not params["verified"]:
        return "stop", "There is no verified wheel. Fix the cause and run this again; Bazel's cache is on the disk."
    if lost := " ".join(losses(params["builds"], params["artifacts"])):
        return "stop", lost
    if instance.tags.get(PURPOSE_TAG) != "one_build":
        return "stop", "It was not launched for this one build, so it is kept."
    return "terminate", ""


def finish(cloud: Cloud, params: Mapping[str, Any], dry_run: bool) -> Outcome:
    instance = cloud.instance()
    if instance is None:
        return Outcome(False, what_exists(cloud, None))
    ending, why = choose_ending(instance, params)
    if dry_run:
        return Outcome(ending != "leave", f"Would {ending} {instance.id}.", instance)
    lines = [_bill(cloud, instance, cloud.volume_gib(instance), params["running_seconds"]), why]
    if ending == "terminate":
        lines.append(terminate(cloud, {**params, "force": True}, dry_run).summary)
        return Outcome(True, "\n".join(filter(None, lines)))
    if ending == "stop":
        instance = cloud.stop(instance)
    would_be_refused = params["builds"] is None or any(losses(params["builds"], params["artifacts"]))
    return Outcome(ending == "stop", "\n".join([*lines, what_exists(cloud, instance, would_be_refused)]), instance)


def _bill(cloud: Cloud, instance: Instance, volume_gib: int, counted_by_host: float | None) -> str:
    if instance.state != "running":
        return f"{instance.id} ({instance.type}) is {instance.state}. {instance.state_reason}".strip()
    # EC2 knows only the latest start.
    seconds = max(counted_by_host or 0, time.time() - instance.started)
    prices = cloud.prices([instance.type])
    hourly = running_cost(prices.hourly(instance.type, instance.spot), volume_gib)
    cost = f", which costs an estimated ${hourly * seconds / 3600:.2f}" if hourly else ""
    extra = " and any CPU credits" if hourly and instance.type.startswith("t") else ""
    return f"{instance.id} ({instance.type}) ran for {duration(seconds)}{cost}{extra}."
