"""From a request to a recorded build. All of it happens in one turn at the workspace, so no other run comes between.

A warm supervisor takes the build at once. Otherwise the record waits for launch.py, which may need root.
"""

from __future__ import annotations

import time
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from typing import Any, Callable

from ..errors import Refusal
from ..hashes import sha256_of, sha256_of_json
from ..locking import locked, locked_folder
from ..plan.sizing import size_build
from ..sizes import KIB
from ..source.capture import Capture, capture, describe_source
from ..source.tree import drop_unused_files, lay_out, mirror_repositories
from ..workspace import earlier
from ..workspace.inputs import read_inputs
from ..workspace.note import read_note, require_whole
from ..workspace.record import FORMAT, Fingerprint, Record
from ..workspace.register import register
from ..workspace.spec import FORMAT as SPEC_FORMAT
from ..workspace.spec import Resources, Spec
from ..workspace.store import Store
from ..workspace.turns import superseded, taking_turn
from . import runners
from .differences import settings_asked
from .losses import seconds_of_unfinished_work
from .outlook import awaits_launch, is_busy, running_request, what_is_rebuilt
from .request import Job, hermetic_parts, make_spec


@dataclass(frozen=True)
class Started:
    changed: bool
    request: str
    joined: bool = False  # the very same build was running
    spec: Spec | None = None
    rebuilt: str = ""  # what is built again, and why
    notes: list[str] = field(default_factory=list)


def request_build(job: Job, prepare: Callable[[], bool] = lambda: False) -> Started:
    """`prepare` makes the checkout and the venv, and says whether it changed anything."""
    store, asked = job.store, settings_asked(job)
    store.create()
    with taking_turn(store, sha256_of_json(asked)):
        if is_busy(job):
            return Started(False, running_request(job), joined=True)
        changed = prepare()
        register(store)
        captured, source = _copy_source(store, job.source_id)
        spec, notes = make_spec(job, store.tree)
        spec, rebuilt = replace(spec, asked=asked, source=source), what_is_rebuilt(job, captured)
        fingerprint, before = Fingerprint(sha256_of_json(asked), captured.commit, captured.tree), store.read_record()
        record = Record(fingerprint, time.time(), request=_identity(fingerprint))
        record.from_nothing = not (store.has_earlier_work or spec.cache_flags)
        record.earlier_seconds = seconds_of_unfinished_work(store)
        is_repeat = before is not None and before.request == record.request
        joined = before is not None and is_repeat and awaits_launch(before)
        if before:
            spec = _with_lessons(store, spec, before, captured.commit)
        if before and is_repeat and before.state in ("running", "cancelled"):
            spec, record = replace(spec, resources=resumed_resources(spec.resources, before)), before
        _record(store, spec, record, job.settings.build_runner)
        is_done_before = before is not None and is_repeat and before.state == "succeeded"
        return Started(changed or not is_done_before, record.request, joined, spec, rebuilt, notes)


def resume(store: Store, spec: Spec, request: str, runner: str, dry_run: bool) -> bool:
    """Go on with the build that is there, from the files that it began with. Says whether that had to be done."""
    with nullcontext() if dry_run else taking_turn(store):
        record = store.read_record()
        if request and record and record.request != request:
            raise superseded(store)
        if record is None or store.is_running() or record.state == "succeeded":
            return False
        if dry_run:
            return True
        if record.more_swap:  # One file was too large. With swap for it, the others may run side by side again.
            spec = replace(spec, resources=replace(spec.resources, jobs=size_build(spec.fixed).jobs))
        if not record.request:  # An earlier release built in the checkout.
            captured, source = _copy_source(store)
            fingerprint = Fingerprint(record.fingerprint.recipe, captured.commit, captured.tree)
            record = replace(record, fingerprint=fingerprint, request=_identity(fingerprint), format=FORMAT)
            spec = replace(spec, source=source, hermetic=hermetic_parts(spec, store.tree), format=SPEC_FORMAT)
        _record(store, spec, record, "slurm" if record.runner == "slurm" else runner)
        return True


def _identity(fingerprint: Fingerprint) -> str:
    return sha256_of_json([fingerprint.recipe, fingerprint.commit, fingerprint.edits])[:32]


def _copy_source(store: Store, source_id: str = "") -> tuple[Capture, dict[str, Any]]:
    with locked_folder(store.workspace):
        require_whole(store.workspace)
        if source_id and read_note(store.workspace).source_id != source_id:
            raise superseded(store)
        earlier.migrate(store)
        captured = capture(store.workspace, store.git)
        source = describe_source(captured, store.next_patch)
        if read_inputs(store).tidy_tree != captured.tree:
            lay_out(store, captured.tree)
        mirror_repositories(store, captured)
    return captured, source


def _record(store: Store, spec: Spec, record: Record, runner: str) -> None:
    before = store.read_record()
    is_reused = before is not None and runners.is_warm(store) and _suits_supervisor(store, spec, before, runner)
    if not is_reused:
        runners.stop(store, "process")  # A warm one that does not suit.
        drop_unused_files(store)
    record = replace(record, state="running", finished=None, diagnosis=None, summary="", more_swap=0, starts=0)
    record.since, record.runner = time.time(), before.runner if before and is_reused else runner
    register(store)
    # systemd may restart a supervisor that died. It must not read half of this.
    with nullcontext() if is_reused else locked(store.run_lock, timeout=10):
        if not record.attempts:
            store.clear_history()
        store.ballast.write_bytes(bytes(256 * KIB))
        if (
            spec.source["patch"]
            and store.next_patch.exists()
            and sha256_of(store.next_patch) == spec.source["patch"]["sha256"]
        ):
            store.next_patch.rename(store.patch)
        store.write_spec(spec)
        store.write_record(record)
    if is_reused:
        runners.wake(store)


def _suits_supervisor(store: Store, spec: Spec, before: Record, runner: str) -> bool:
    """Its code and its unit's memory limit were fixed when it started."""
    with suppress(Refusal):
        running = store.read_spec()
        is_alike = (running.code, running.resources.memory_limit) == (spec.code, spec.resources.memory_limit)
        return is_alike and runner in ("auto", before.runner)
    return False


def _with_lessons(store: Store, spec: Spec, before: Record, commit: str) -> Spec:
    """A new flag would compile everything again, so a build that has not failed goes on with those that it had."""
    with suppress(Refusal):
        last = store.read_spec()
        if before.state != "failed" and (last.recipe, before.fingerprint.commit) == (spec.recipe, commit):
            spec = replace(spec, workarounds=last.workarounds)
    return spec


def resumed_resources(planned: Resources, record: Record) -> Resources:
    """On a host of the same size, keep what the retries of an interrupted build had learned."""
    if record.state != "running" or not record.attempts:
        return planned
    first, last = record.attempts[0].resources, record.attempts[-1].resources
    return last if first == planned else planned
