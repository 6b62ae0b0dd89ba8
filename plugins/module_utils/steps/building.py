"""The steps up to a running build. A step that needs root says so under `needs`, and is called again afterwards."""

from __future__ import annotations

from contextlib import nullcontext
from dataclasses import asdict, replace
from typing import Any

from ..build import runners, status
from ..build.request import Job
from ..build.start import Started, request_build
from ..errors import Refusal
from ..host.facts import swap_path_choices
from ..plan.asked import memory_settings
from ..plan.table import as_result, build_packages, fixed_sizes
from ..source.capture import capture_without_trace
from ..source.checkout import Wanted, pending_change
from ..swap.purpose import is_for_a_build
from ..tensorflow.version import read_version
from ..venv.environment import ensure_venv, require_changeable
from ..workspace.earlier import is_from_first_release
from ..workspace.git import Git
from ..workspace.note import read_note
from . import planning, preparing
from .call import Call, Result
from .delivering import deliver_build, stored_variables
from .planning import Planned

_QUICK_BUILD_SECONDS = 5  # After an edit, a warm Bazel is often done before another call could reach the host.


class _OtherRelease(Exception):
    """The source that has just been fetched needs another plan."""


def look(call: Call) -> Result:
    return {"facts": asdict(planning.look(call))}


def plan(call: Call) -> Result:
    """The sizes alone, for the role tf_plan."""
    planned = planning.plan_build(call)
    if needs := _unmet(call, {"labels": planning.needs_labels(call, planned)}):
        return {"needs": needs}
    return _stopped_by_blockers(call, planned, planned.as_result())


def run(call: Call) -> Result:
    """Plan, and ask for the build. With `whole`, this also installs Bazelisk and makes the checkout and the venv."""
    planned, whole = planning.plan_build(call), call.options.get("whole", False)
    if needs := _unmet(call, {"labels": planning.needs_labels(call, planned)}):
        return {"needs": needs}
    needs = _unmet(call, _needs_of_build(call, planned)) if whole else {}
    with preparing.wanted_source(call) if whole else nullcontext() as wanted:
        job = _job(call, planned, wanted)
        # A long wait should not come before the plan is shown. With a warm Bazel there is none.
        goes_on = call.options.get("shown") == _release(planned) or runners.is_warm(job.store)
        is_blocked = planned.plan.blockers and not call.settings.plan_only
        if call.dry_run or call.options.get("only_plan") or needs or is_blocked or not goes_on:
            return _first_half(call, planned, job, needs)
        try:
            started = request_build(job, lambda: wanted is not None and _prepare(call, planned, wanted))
        except _OtherRelease:
            return {**run(call), "changed": True}
    rows = planning.describe(job, planned, started.spec, started.rebuilt or "Nothing. This very build is running.")
    is_quick = call.settings.build_wait and not started.joined
    result = {**planned.as_result(rows), **_report(job, started, _QUICK_BUILD_SECONDS if is_quick else 0)}
    if whole and call.settings.build_wait and result["status"] == "succeeded":
        result["delivered"] = deliver_build(call.settings, job.store, started.request, call.dry_run)
    return result


def start(call: Call) -> Result:
    """The module tf_build, which makes no plan."""
    settings, options = call.settings, call.options
    job = Job(
        settings,
        call.store,
        options["python"],
        settings.bazel,
        memory_settings(settings),
        options["code"],
        options["delivery"],
    )
    if not call.dry_run:
        return _report(job, request_build(job), 0)
    has_checkout = Git(job.store.workspace).commit()
    rows = planning.foresee(job, planning.plan_build(call), packages_will_come=False) if has_checkout else {}
    return {"changed": not rows.get("Rebuild", "").startswith("Nothing"), **status.report(job.store)}


def _report(job: Job, started: Started, wait: float) -> Result:
    told = {"changed": started.changed, "joined": started.joined, "notes": started.notes}
    return {**told, **status.report(job.store, started.request, wait)}


def _job(call: Call, planned: Planned, wanted: Wanted | None) -> Job:
    settings = call.settings
    return Job(
        settings=settings,
        store=call.store,
        python=f"{settings.venv_dir}/bin/python",
        bazel=settings.bazel or str(call.work / preparing.BAZELISK),
        sizes=fixed_sizes(planned.plan, planned.options),
        code=call.options["code"],
        delivery=stored_variables(settings),
        wanted=wanted,
        source_id=call.options.get("source_id", ""),
    )


def _first_half(call: Call, planned: Planned, job: Job, needs: Result) -> Result:
    rows: dict[str, str] = {}
    try:
        if not planned.plan.blockers:
            rows = planning.foresee(
                job, planned, packages_will_come="packages" in {**needs, **call.options.get("met", {})}
            )
        if job.wanted and not planned.plan.blockers:
            require_changeable(*_venv(call, planned), own=call.store)
            preparing.ensure_bazelisk(replace(call, dry_run=True))
    except Refusal as refusal:
        # A plan may be asked for beside a running build, or before the recipe is whole.
        if not (call.options.get("only_plan") and refusal.reason in ("build_running", "incomplete_recipe")):
            raise
        planned = replace(planned, plan=replace(planned.plan, blockers=(str(refusal),)))
    result = _stopped_by_blockers(call, planned, planned.as_result(rows))
    if result.get("failed") or call.options.get("only_plan"):
        return result
    if needs or not call.dry_run:
        return {**result, "needs": needs, "goes_on": not needs}
    return {**result, **status.report(job.store), "changed": not rows.get("Rebuild", "").startswith("Nothing")}


def _stopped_by_blockers(call: Call, planned: Planned, result: Result) -> Result:
    if not planned.plan.blockers or call.settings.plan_only:
        return result
    nothing = "built" if call.options.get("shown") is not None else "changed"
    return {
        **result,
        "failed": True,
        "reason": "blocked",
        "msg": "\n".join(planned.plan.blockers) + f" Nothing was {nothing}.",
    }


def _release(planned: Planned) -> str:
    return planned.options.release.name if planned.options.release else ""


def _needs_of_build(call: Call, planned: Planned) -> Result:
    result, active = as_result(planned.plan, planned.options), {area.path for area in planned.facts.swap_areas}
    has_swap = not planned.plan.swap.added.value and active.issuperset(planned.plan.swap.files)
    sizes = {taken.path: taken.size for taken in planned.facts.swap_paths_taken}
    has_swap = has_swap and all(sizes.get(path) == size for path, size in planned.plan.swap.files.items())
    return {
        "swap": [] if has_swap else result["swap_files"],
        "packages": preparing.missing_packages(call.settings, result),
        "cuda_folders": preparing.unlisted_cuda_folders(call.settings, result),
    }


def _unmet(call: Call, needs: Result) -> Result:
    """Root is not asked twice for the same: what it did may be all that can be done, or this is check mode."""
    return {name: need for name, need in needs.items() if need and call.options.get("met", {}).get(name) != need}


def _venv(call: Call, planned: Planned) -> tuple[str, str, list[str]]:
    settings = call.settings
    return settings.venv_dir, settings.python, [*build_packages(planned.options), *settings.venv_packages]


def _prepare(call: Call, planned: Planned, wanted: Wanted) -> bool:
    require_changeable(*_venv(call, planned), own=call.store)
    changed = preparing.ensure_bazelisk(call)
    changed = preparing.check_out(call, wanted) or changed
    stated = replace(planned.options, version=read_version(call.store.workspace) or planned.options.version)
    if stated.release != planned.options.release and not wanted.repo.startswith("folder:"):
        raise _OtherRelease
    return ensure_venv(*_venv(call, planned), dry_run=False) or changed


def as_root(call: Call) -> Result:
    """Meet the needs that another step has named. The controller has added the swap."""
    needs: dict[str, Any] = call.options["needs"]
    result: Result = {"changed": "packages" in needs and preparing.install_packages(call, needs["packages"])}
    if "cuda_folders" in needs:
        result["changed"] = True
        if not call.dry_run:
            preparing.list_cuda_folders(needs["cuda_folders"])
    if "labels" in needs:
        paths = swap_path_choices(call.settings.swap_path)
        result["our_swap"] = [path for path in paths if is_for_a_build(path, is_from_first_release(call.store))]
    return result


def prerequisites(call: Call) -> Result:
    planned = planning.plan_build(call)
    return {"needs": _unmet(call, {"packages": _needs_of_build(call, planned)["packages"]})}


def bazelisk(call: Call) -> Result:
    return {"changed": preparing.ensure_bazelisk(call)}


def venv(call: Call) -> Result:
    return {"changed": ensure_venv(*_venv(call, planning.plan_build(call)), dry_run=call.dry_run)}


def source(call: Call) -> Result:
    store = call.store
    with preparing.wanted_source(call) as wanted:
        is_running = store.is_running()
        change = pending_change(store.workspace, wanted) if is_running or call.dry_run else ""
        if is_running and change:
            raise Refusal(
                "build_running",
                f"A build is running in {store.workspace}, so its source was left alone. {change} Follow it with "
                "playbooks/build-attach.yml, or stop it with playbooks/build-cancel.yml.",
            )
        changed = bool(change) if is_running or call.dry_run else preparing.check_out(call, wanted)
    note = read_note(store.workspace)
    if note.patches and not (is_running or call.dry_run):
        with capture_without_trace(store):
            pass  # It refuses a patch that does not apply.
    return {
        "changed": changed,
        "commit": Git(store.workspace).commit(),
        "source_id": note.source_id,
        "tensorflow_version": read_version(store.workspace),
    }


STEPS = (look, plan, run, start, as_root, prerequisites, bazelisk, venv, source)
