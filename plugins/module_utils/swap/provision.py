"""One run of tf_swapfile: observe, plan, apply.

The records here are named tuples: a host defines them anew on every run, and dataclasses would triple that cost.
"""

from __future__ import annotations

import os
from contextlib import nullcontext, suppress
from typing import Any, Mapping, NamedTuple

from ..errors import Refusal
from ..system.text import printable
from .access import exclusive, reason_to_skip
from .fstab import FSTAB
from .observe import Host, observe, observe_quickly
from .options import with_kept_options
from .plan import make_plan
from .request import Request, check_path
from .steps import Action, Plan, StepFailed


class Result(NamedTuple):
    changed: bool
    path: str
    size_bytes: int
    actions: list[str]
    fstab_line: str | None
    diff: dict[str, str]
    warnings: list[str]
    skipped_because: str | None = None


def provision(params: Mapping[str, Any], dry_run: bool) -> Result:
    page_size = os.sysconf("SC_PAGE_SIZE")
    try:
        request = Request.parse(params, page_size)
        if obstacle := reason_to_skip(params["if_unsupported"]):
            return Result(False, request.path, 0, [], None, _diff("", ""), [str(obstacle)], obstacle.reason)
        # A link among the folders is followed, as the kernel will follow it; a link at the path itself is not ours.
        folder, name = os.path.split(request.path)
        request = request._replace(path=check_path(os.path.join(os.path.realpath(folder), name)))
        with nullcontext() if dry_run else exclusive():
            return _if_settled(request, page_size) or _converge(request, page_size, dry_run)
    except StepFailed:
        raise
    except Refusal as refusal:
        raise Refusal(refusal.reason, f"{refusal} Nothing was changed.") from None
    except OSError as error:
        raise Refusal("unreadable_host", f"The host could not be inspected: {error}. Nothing was changed.") from None


def _if_settled(request: Request, page_size: int) -> Result | None:
    """Most runs have nothing to do, and a quick look shows that."""
    with suppress(Refusal):  # A closer look may find a better reason.
        host = observe_quickly(request.path, page_size)
        request = _for_this_host(request, host)
        planned = _describe(request, host, make_plan(request, host))
        if not planned.changed:
            return planned
    return None


def _for_this_host(request: Request, host: Host) -> Request:
    """A build needs its swap only now, and turns it on again when it is resumed."""
    if request.purpose == "build" and host.boot_obstacle:
        request = request._replace(persist=False)
    return with_kept_options(request, host)


def _describe(request: Request, host: Host, plan: Plan) -> Result:
    line = None if plan.skipped_because else request.fstab_line
    return Result(
        changed=bool(plan.steps or plan.cleanup),
        path=request.path,
        size_bytes=plan.size,
        actions=[str(step) for step in plan.steps + plan.cleanup],
        fstab_line=line and printable(line),
        diff=_diff(host.fstab.content, plan.fstab),
        warnings=[printable(warning) for warning in plan.warnings],
        skipped_because=plan.skipped_because,
    )


def _converge(request: Request, page_size: int, dry_run: bool) -> Result:
    # Imported late: Ansible's hosts compile every import on every run, and most runs have nothing to apply.
    from .apply import Applier, require_tools, wait_for_reload

    if not dry_run:
        wait_for_reload()
    host = observe(request.path, page_size)
    request = _for_this_host(request, host)
    plan = make_plan(request, host)
    planned = _describe(request, host, plan)
    if not planned.changed:
        return planned
    require_tools(plan)
    if dry_run:
        return planned
    applier = Applier(request, host)
    try:
        applier.apply(plan)
    except StepFailed as failure:
        fallocated = request.method == "fallocate" and any(step.action is Action.FILL for step in plan.steps)
        if not (fallocated and failure.reason in ("fill_failed", "swapon_failed")):
            raise
        result = _converge(request._replace(method="dd"), page_size, dry_run)
        warning = f"dd was used, as fallocate would not do here: {failure.__cause__}"
        return result._replace(warnings=[warning, *result.warnings])
    done = [str(step) for step in applier.done]
    return planned._replace(changed=bool(done), actions=done, warnings=planned.warnings + applier.warnings)


def _diff(before: str, after: str) -> dict[str, str]:
    # Ansible's results must be valid UTF-8, and fstab need not be.
    before, after = (os.fsencode(content).decode(errors="replace") for content in (before, after))
    return {"before_header": FSTAB, "after_header": FSTAB, "before": before, "after": after}
