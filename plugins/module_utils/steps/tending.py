"""The steps for a build that is there already: find it, follow it, resume it, cancel it, and clean up after it."""

from __future__ import annotations

import os
from dataclasses import asdict, replace
from pathlib import Path

from ..build import losses, start
from ..build import status as build
from ..build.identity import as_user, has_root
from ..build.log import read_last_lines, read_on, start_of_whole
from ..build.request import as_stored, resize_spec
from ..build.unit import has_unit, stop_unit
from ..cleanup.leftovers import CleanupRequest, clean_up, sort_swapfiles
from ..commands import run
from ..ec2.power_off import read_clock
from ..ec2.timers import PowerOff, change_timers, is_instance
from ..host.facts import swap_path_choices
from ..swap.sharing import share_on_host
from ..venv.environment import Venv
from ..workspace.earlier import is_from_first_release
from ..workspace.register import all_builds, registered_builds
from .call import Call, Result
from .preparing import LOADER_LIST

_SECONDS_FOR_MORE_LOG = 20


def find(call: Call) -> Result:
    store = build.find_build(call.store, call.options["is_named"], call.settings.build_search, call.dry_run)
    others = [str(other.workspace) for other in registered_builds() if other.folder != store.folder]
    return {"workspace": str(store.workspace), "other_builds": others}


def status(call: Call) -> Result:
    report = build.report(call.store, call.options.get("request", ""), call.options.get("wait", 0))
    if call.options.get("with_delivery") and report["status"] == "succeeded":
        report["delivery"] = build.read_delivery(call.store, report["manifest"])
    return report


def cancel(call: Call) -> Result:
    return {"changed": build.cancel(call.store, call.dry_run), **build.report(call.store)}


def resume(call: Call) -> Result:
    """With `resize`, the jobs and the memory are sized anew from the settings."""
    store, request = call.store, call.options.get("request", "")
    spec = resize_spec(store.read_spec(), call.settings) if call.options.get("resize") else as_stored(store.read_spec())
    changed = start.resume(store, spec, request, call.settings.build_runner, call.dry_run)
    return {"changed": changed, **build.report(store, request)}


def log(call: Call) -> Result:
    store, options = call.store, call.options
    if "offset" in options:
        return asdict(read_on(store, options["attempt"], options["offset"], _SECONDS_FOR_MORE_LOG))
    if "attempts" in options:
        return asdict(start_of_whole(store, options["attempts"]))
    return asdict(read_last_lines(store, call.settings.log_lines))


def survey(call: Call) -> Result:
    """Of the one build that cleanup.yml is given, or of every user's builds."""
    stores = [call.store] if call.store.is_ours else []
    if not call.options.get("only_this"):
        stores = all_builds(call.settings.ec2_search, of_all_users=True, dry_run=call.dry_run)
    builds = []
    for store in stores:
        with as_user(store.folder.owner() if has_root() else None):  # git trusts only a repository's owner.
            builds.append(asdict(losses.survey(store)))
    return {"builds": builds, "running_seconds": read_clock()[0]}


def power_off(call: Call) -> Result:
    instance, timers = call.options["id"], PowerOff(**call.options["new_timers"])
    if not (call.settings.become and is_instance(instance)):
        return {"warnings": [f"The timers of {instance} were not changed, since that takes sudo and cloud-init."]}
    if not call.dry_run:
        change_timers(instance, timers)
    return {"changed": True}


def share_swap(call: Call) -> Result:
    settings = call.settings
    zram_size = (settings.swapfile_zram_size or "auto") if settings.swapfile_zram else None
    skip = settings.swapfile_if_other_swap == "skip"
    return {"sizes": share_on_host(call.options["files"], zram_size, settings.swapfile_up_to_total, skip)}


def clean(call: Call) -> Result:
    settings, store = call.settings, call.store
    is_old, venv = is_from_first_release(store), Venv(settings.venv_dir)
    request = CleanupRequest(
        call.work, store, venv, list(settings.bazelisk_sha256.values()), settings.cleanup_wheel, settings.cleanup_venv
    )
    leftovers = clean_up(replace(request, force=settings.cleanup_force), call.dry_run)
    removed = [str(found.path) for found in leftovers if not found.kept_because]
    kept = {str(found.path): found.kept_because for found in leftovers if found.kept_because}
    for other in registered_builds():
        if other.folder != store.folder:
            kept[str(other.folder)] = f"it is another build. To remove it, set tf_checkout_dir to {other.workspace}"
    for_root = {
        "unit": has_unit(store),
        "loader_list": settings.cleanup_venv and os.path.exists(LOADER_LIST) and not venv.path.exists(),
        "swap": settings.cleanup_swap and any(map(os.path.lexists, swap_path_choices(settings.swap_path))),
    }
    needs = {**for_root, "is_from_first_release": is_old} if settings.become and any(for_root.values()) else {}
    return {"changed": bool(removed), "removed": removed, "kept": kept, "needs": needs}


def clean_as_root(call: Call) -> Result:
    """The controller removes the swapfiles that this names."""
    needs, store = call.options["needs"], call.store
    if needs["unit"] and not call.dry_run:
        stop_unit(store)
    if needs["loader_list"] and not call.dry_run:
        Path(LOADER_LIST).unlink()
        run(["ldconfig"])
    swapfiles, kept = (
        sort_swapfiles(call.settings.swap_path, store, needs["is_from_first_release"], call.dry_run)
        if needs["swap"]
        else ([], {})
    )
    return {"changed": needs["unit"] or needs["loader_list"], "swapfiles": swapfiles, "kept": kept}


STEPS = (find, status, cancel, resume, log, survey, power_off, share_swap, clean, clean_as_root)
