"""Find a build, say how it stands, or cancel it."""

from __future__ import annotations

import time
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Sequence

from ..errors import Refusal
from ..locking import is_locked, locked
from ..supervisor import progress
from ..system.meminfo import read_meminfo
from ..venv.verdict import failed_check, is_verified
from ..waiting import wait_until
from ..workspace.record import Record, describe_build
from ..workspace.register import all_builds, registered_builds
from ..workspace.store import Store, kept_beside
from ..workspace.turns import superseded, taking_turn
from . import runners
from .identity import has_root
from .unit import has_unit, stop_unit

_NEXT_STEPS = {
    "absent": "Start one with playbooks/small-ec2-build.yml.",
    "running": "playbooks/build-attach.yml waits for it, build-log.yml shows its log, and build-cancel.yml stops it.",
    "interrupted": "playbooks/build-attach.yml resumes it.",
    "finished, and not verified yet": "playbooks/build-attach.yml runs any check, and fetches the result.",
    "succeeded": "playbooks/build-attach.yml fetches the result.",
    "finished, but its wheel failed the check": "Fix the cause and run playbooks/small-ec2-build.yml again.",
    "finished, but its outputs failed the check": "Fix the cause and run playbooks/small-ec2-build.yml again.",
    "failed": "Fix the cause and run playbooks/small-ec2-build.yml again. build-log.yml shows the log.",
    "cancelled": "playbooks/small-ec2-build.yml resumes it.",
}


@dataclass(frozen=True)
class BuildState:
    record: Record | None
    running: bool

    @property
    def status(self) -> str:
        if self.running:  # A record that is final already waits for the last process to go.
            return "running"
        if self.record is None:
            return "absent"
        return "interrupted" if self.record.state == "running" else self.record.state


def observe(store: Store) -> BuildState:
    running = store.is_running()  # First: a supervisor writes its last record before it lets go of the lock.
    return BuildState(store.read_record(), running)


def find_build(usual: Store, is_named: bool, folders: Sequence[str], dry_run: bool) -> Store:
    """The one that the user named, else the one that is running, else the one that was started last."""
    has_build = usual.record.exists() or usual.is_running()
    if is_named and (has_build or not folders):
        return usual
    builds = all_builds(folders) if folders else (registered_builds() or all_builds(dry_run=dry_run))
    running = [store for store in builds if store.is_running()]
    if len(running) > 1 and not usual.is_running():
        places = ", ".join(str(store.workspace) for store in running)
        raise Refusal("several_builds", f"Builds are running in {places}. Set tf_checkout_dir to one of them.")
    return usual if usual.is_running() else max(running or builds, key=_started, default=usual)


def unfinished_builds(besides: Store, of_all_users: bool = False, dry_run: bool = True) -> list[Store]:
    """Those that are running, are being started or verified, or will resume."""
    builds = all_builds(of_all_users=True, dry_run=dry_run) if of_all_users else registered_builds()
    return [store for store in builds if store.folder != besides.folder and _is_unfinished(store)]


def _is_unfinished(store: Store) -> bool:
    record = _record_if_readable(store)
    return store.is_running() or is_locked(store.control_lock) or (record is not None and record.state == "running")


def _started(store: Store) -> float:
    record = _record_if_readable(store)
    return max(record.started, record.since) if record else 0


def cancel(store: Store, dry_run: bool) -> bool:
    """Whether there was anything to stop. A build whose record is lost or damaged is stopped all the same."""
    if dry_run:
        return is_locked(store.run_lock) or observe(store).status in ("running", "interrupted") or has_unit(store)
    if not store.is_ours:
        waits_for_boot = has_unit(store) and has_root()
        if waits_for_boot:
            stop_unit(store)
        return waits_for_boot
    with taking_turn(store):
        record = _record_if_readable(store)
        is_unsettled = record is not None and record.state == "running"
        if not (is_unsettled or is_locked(store.run_lock) or store.is_running() or (has_unit(store) and has_root())):
            return False
        runners.stop(store, record.runner if record and not has_unit(store) else None)
        record = _record_if_readable(store)  # A supervisor writes it as it ends.
        if record is not None and record.state == "running":
            store.write_record(replace(record, state="cancelled", finished=time.time()))
        return True


def _record_if_readable(store: Store) -> Record | None:
    with suppress(Refusal):
        return store.read_record()
    return None


def report(store: Store, request: str = "", wait_seconds: float = 0) -> dict[str, Any]:
    """The build's status, after waiting so long for it to end. With `request`, any other build is refused."""
    pause = 5 if store.submitted.exists() else 0.05  # A cluster's scheduler is shared.
    wait_until(lambda: not store.is_running(), wait_seconds, pause)
    found, manifest = observe(store), store.read_manifest()
    if found.status == "interrupted" and is_locked(store.control_lock):
        with locked(store.control_lock):  # Another controller is half-way through starting or cancelling.
            found, manifest = observe(store), store.read_manifest()
    record, outcome = found.record, found.status
    if request and record and record.request != request:
        raise superseded(store)
    result: dict[str, Any] = {"status": found.status, "ram": read_meminfo().total, "workspace": str(store.workspace)}
    if record:
        result.update(
            request=record.request,
            progress=progress.describe(
                store.read_samples(), record.since or record.started, has_ended=not found.running
            ),
            attempts=[asdict(attempt) for attempt in record.attempts],
            log=str(store.log(max(1, len(record.attempts)))),
            runner=record.runner,
        )
    if found.running and not (queue := store.slurm_state()).startswith("RUNNING") and queue:
        result.update(progress=f"in Slurm: {queue}")
    if record and found.status == "succeeded":
        result.update(_describe_wheel(store, record, manifest))
        outcome = _outcome_of_wheel(result["manifest"])
    if record and found.status == "failed":
        result.update(diagnosis=record.diagnosis, summary=record.summary, more_swap=record.more_swap)
        result.update(samples=str(store.samples), build=describe_build(record))
    return {**result, "outcome": outcome, "next_step": _NEXT_STEPS[outcome]}


def _describe_wheel(store: Store, record: Record, manifest: dict[str, Any] | None) -> dict[str, Any]:
    if manifest is None:
        raise Refusal(
            "invalid_manifest",
            f"{store.manifest} is missing or damaged. The wheel was kept. Run small-ec2-build.yml, which asks Bazel "
            "again and writes a new one.",
        )
    if manifest.get("request", "") != record.request:
        raise superseded(store)
    samples = kept_beside(Path(record.wheel), "samples")
    return {
        **{name: str(store.wheels / manifest[name]["file"]) for name in ("wheel", "outputs") if manifest.get(name)},
        "sha256": record.sha256,
        "is_new_wheel": not record.is_same_wheel,
        "samples": str(samples if samples.exists() else store.samples),
        "manifest": manifest,
    }


def _outcome_of_wheel(manifest: dict[str, Any]) -> str:
    if failed_check(manifest):
        return f"finished, but its {'wheel' if manifest['wheel'] else 'outputs'} failed the check"
    return "succeeded" if is_verified(manifest) else "finished, and not verified yet"


def read_delivery(store: Store, manifest: dict[str, Any]) -> dict[str, Any]:
    """The variables with which the wheel is verified. The host keeps them, so that any controller can finish."""
    check = manifest.get("check", {})
    if not store.spec.exists():  # cleanup.yml has kept only the wheel.
        names = {"import": "tf_verify_import", "code": "tf_verify_code", "packages": "tf_wheel_packages"}
        return {
            "tf_venv_dir": str(store.workspace.with_name("venv")),
            **{names[key]: check[key] for key in names if check},
            "tf_recipe": manifest.get("recipe", {}).get("name"),
            "tf_verify_command": manifest.get("outputs_check", {}).get("command"),
        }
    spec = store.read_spec()
    return {
        "tf_venv_dir": str(Path(spec.recipe.python).parents[1]),
        "tf_recipe": spec.fixed.get("recipe", "tensorflow"),
        **spec.delivery,
    }
