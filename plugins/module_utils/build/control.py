"""Start, attach to, look at or cancel the build of a workspace."""

from __future__ import annotations

import sys
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from ..commands import run
from ..errors import Refusal
from ..hashes import sha256_of
from ..locking import locked
from ..sizes import KIB
from ..stored import write_json
from ..supervisor import progress
from ..supervisor.manifest import describe_build, describe_source
from ..system.durable import replace_file
from ..system.meminfo import read_meminfo
from ..waiting import wait_until
from ..workspace.byproducts import read_byproducts, users_edits, write_byproducts
from ..workspace.fingerprint import has_same_edits_as_format_1, take_fingerprint
from ..workspace.git import Git
from ..workspace.note import require_whole
from ..workspace.record import FORMAT, Fingerprint, Record
from ..workspace.spec import Resources, Spec
from ..workspace.store import Store
from . import runners
from .differences import describe_differences
from .identity import has_root
from .unit import has_unit, stop_unit

_NEXT_STEPS = {
    "absent": "Start one with playbooks/small-ec2-build.yml.",
    "running": "playbooks/build-attach.yml waits for it, build-log.yml shows its log, and build-cancel.yml stops it.",
    "interrupted": "playbooks/build-attach.yml resumes it from Bazel's cache.",
    "succeeded": "playbooks/build-attach.yml verifies the wheel and fetches it.",
    "failed": "Fix the cause and run playbooks/small-ec2-build.yml again. build-log.yml shows the log.",
    "cancelled": "playbooks/small-ec2-build.yml resumes it from Bazel's cache.",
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


class _Decision(NamedTuple):
    action: str
    found: BuildState
    wanted: Fingerprint
    edits: list[str]


def observe(store: Store) -> BuildState:
    running = store.is_running()  # First: a supervisor writes its last record before it lets go of the lock.
    return BuildState(store.read_record(), running)


def choose_action(found: BuildState, wanted: Fingerprint, wheel_is_intact: bool, differences: str = "") -> str:
    """attach, keep, resume or start."""
    record = found.record
    if found.running and record is None:
        raise Refusal(
            "build_running",
            "A build is running in this workspace, and its record is gone. It was left alone. Run again once it has "
            "ended, or stop it with playbooks/build-cancel.yml.",
        )
    if record is None:
        return "start"
    if found.running:
        # Edits made meanwhile are no reason to refuse. The supervisor builds them before it ends.
        if replace(record.fingerprint, edits="") == replace(wanted, edits=""):
            return "attach"
        raise Refusal(
            "build_running",
            f"A build with other settings is running in this workspace, and was left alone. {differences}Follow it "
            "with playbooks/build-attach.yml, or stop it with playbooks/build-cancel.yml.",
        )
    if record.fingerprint != wanted:
        return "start"
    if record.state == "succeeded":
        return "keep" if wheel_is_intact else "start"
    return "resume"


def resumed_resources(planned: Resources, record: Record) -> Resources:
    """On a host of the same size, keep what the retries of an interrupted build had learned."""
    if record.state != "running" or not record.attempts:
        return planned
    first, last = record.attempts[0].resources, record.attempts[-1].resources
    return last if first == planned else planned


def ensure_started(store: Store, spec: Spec, runner: str, program: bytes, dry_run: bool) -> bool:
    """Whether a build had to be started."""
    require_whole(store.workspace)
    if dry_run:
        store.require_available()
        return _decide(store, spec).action in ("start", "resume")
    store.create()
    with locked(store.control_lock):
        action, found, wanted, edits = _decide(store, spec)
        if action == "keep":
            _refresh_manifest(store, found, wanted, edits)
        if action in ("attach", "keep"):
            return False
        spec = replace(spec, supervisor_python=spec.supervisor_python or _python_with_psutil(spec.recipe.python))
        record = Record(wanted, time.time())
        if found.record:
            runners.stop(store, found.record.runner)  # systemd may be about to restart a supervisor that died.
            spec = _with_earlier_workarounds(store, spec, found.record)
        if spec.expected_actions and found.status == "succeeded":
            totals = [sample.total for sample in store.read_samples()]
            spec = replace(spec, expected_actions=max(totals, default=0) or spec.expected_actions)
        write_byproducts(store, read_byproducts(store))  # Those of b6c0f6b are known from the history that goes next.
        if found.record and action == "resume":
            spec = replace(spec, resources=resumed_resources(spec.resources, found.record))
            record = replace(found.record, state="running", finished=None, diagnosis=None, summary="", more_swap=0)
        else:
            store.clear_history()
        record.runner, record.format, record.starts = runner, FORMAT, 0
        store.ballast.write_bytes(bytes(256 * KIB))
        store.supervisor_log.write_bytes(b"")
        replace_file(str(store.program), program)
        store.write_spec(spec)
        store.write_record(record)
        try:
            runners.start(store, spec, runner)
        except Refusal as refusal:
            store.write_record(replace(record, state="failed", summary=str(refusal)))
            raise
        return True


def _python_with_psutil(builds_python: str) -> str:
    for python in (builds_python, sys.executable):
        if run([python, "-I", "-c", "import psutil"]).returncode == 0:
            return python
    raise Refusal(
        "missing_psutil", f"The build's supervisor needs psutil. Install it: {builds_python} -m pip install psutil"
    )


def _decide(store: Store, spec: Spec) -> _Decision:
    found, byproducts = observe(store), read_byproducts(store)
    record = found.record
    differences, edits = "", []
    if found.running:  # Its steps are writing in the checkout, and it watches for edits itself.
        wanted = Fingerprint(spec.recipe.digest(), Git(store.workspace).commit(), "")
        with suppress(Refusal):
            differences = describe_differences(store.read_spec().recipe, spec.recipe)
        if record and record.fingerprint.commit != wanted.commit:
            differences += f"It began at commit {record.fingerprint.commit[:12]}, not {wanted.commit[:12]}. "
    else:
        edits = sorted(users_edits(store, byproducts))
        wanted = take_fingerprint(store, spec.recipe, byproducts, edits)
        if record and record.format == 1 and has_same_edits_as_format_1(store, record, byproducts, edits):
            wanted = replace(wanted, edits=record.fingerprint.edits)
    return _Decision(choose_action(found, wanted, _is_intact(store, found), differences), found, wanted, edits)


def _with_earlier_workarounds(store: Store, spec: Spec, record: Record) -> Spec:
    """A new flag would compile everything again, so a build that has not failed goes on with those that it had."""
    is_same = replace(record.fingerprint, edits="") == Fingerprint(
        spec.recipe.digest(), Git(store.workspace).commit(), ""
    )
    if is_same and record.state != "failed":
        with suppress(Refusal):
            return replace(spec, workarounds=store.read_spec().workarounds)
    return spec


def _refresh_manifest(store: Store, found: BuildState, fingerprint: Fingerprint, edits: list[str]) -> None:
    """The same files may now go by another tag, or have been committed in the user's folder."""
    manifest = store.read_manifest()
    if manifest and found.record and found.record.format > 1:
        source = describe_source(store, fingerprint.commit, edits, ())
        if source != manifest["source"]:
            write_json(store.manifest, {**manifest, "source": source})


def cancel(store: Store, dry_run: bool) -> bool:
    """Whether there was a build to cancel. One whose record is lost or damaged is stopped all the same."""
    if dry_run:
        return store.is_running() or observe(store).status == "interrupted" or has_unit(store)
    if has_unit(store) and has_root() and not store.is_running():  # It waits for the next boot.
        stop_unit(store)
        cancel(store, dry_run)
        return True
    if not store.is_ours:
        return False
    with locked(store.control_lock):
        was_running, record = store.is_running(), _record_if_readable(store)
        if not was_running and (record is None or record.state != "running"):
            return False
        runners.stop(store, record.runner if record else None)
        record = _record_if_readable(store)  # A supervisor writes it as it ends.
        if record is not None and record.state == "running":
            store.write_record(replace(record, state="cancelled", finished=time.time()))
            return True
        return record is None  # Else it finished first.


def _record_if_readable(store: Store) -> Record | None:
    with suppress(Refusal):
        return store.read_record()
    return None


def report(store: Store, wait_seconds: float = 0) -> dict[str, Any]:
    """The build's status, after waiting so long for it to end."""
    pause = 5 if store.submitted.exists() else 0.25  # A cluster's scheduler is shared.
    wait_until(lambda: not store.is_running(), wait_seconds, pause)
    found = observe(store)
    if found.status == "interrupted":
        with locked(store.control_lock):  # Another controller may be half-way through starting or cancelling.
            found = observe(store)
    result: dict[str, Any] = {"status": found.status, "ram": read_meminfo().total}
    record = found.record
    if record is None:
        return {**result, "next_step": _NEXT_STEPS[found.status]}
    result.update(
        progress=progress.describe(store.read_samples(), record.started, has_ended=not found.running),
        attempts=[asdict(attempt) for attempt in record.attempts],
        log=str(store.log(max(1, len(record.attempts)))),
        runner=record.runner,
        workspace=str(store.workspace),
    )
    if found.running and not (queue := store.slurm_state()).startswith("RUNNING") and queue:
        result.update(progress=f"in Slurm: {queue}")
    if found.status == "succeeded":
        manifest = store.read_manifest()
        if manifest is None:
            raise Refusal(
                "invalid_manifest",
                f"{store.manifest} is missing or damaged. The wheel was kept. Run small-ec2-build.yml, which asks "
                "Bazel again and writes a new one.",
            )
        result.update(wheel=record.wheel, sha256=record.sha256, samples=str(store.samples), manifest=manifest)
    if found.status == "failed":
        result.update(diagnosis=record.diagnosis, summary=record.summary, more_swap=record.more_swap)
        result.update(samples=str(store.samples), build=describe_build(record))
    result["next_step"] = _NEXT_STEPS[found.status]
    return result


def _is_intact(store: Store, found: BuildState) -> bool:
    record = found.record
    if record is None or found.status != "succeeded" or store.read_manifest() is None:
        return False
    return Path(record.wheel).is_file() and sha256_of(Path(record.wheel)) == record.sha256
