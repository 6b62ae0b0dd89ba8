"""What would be lost with a build's folders. cleanup.yml, ec2-terminate.yml and ec2-build.yml all ask here."""

from __future__ import annotations

import base64
import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import Refusal
from ..hashes import sha256_of
from ..results.archive import SUFFIX
from ..source.capture import capture_without_trace, describe_source
from ..source.users_work import work_in_repository
from ..supervisor.progress import duration
from ..workspace.files import differences, submodules
from ..workspace.git import Git
from ..workspace.store import Store, kept_beside
from .status import observe

EDITS = "edits.patch"


@dataclass
class Holding:
    workspace: str
    user: str
    status: str = "unknown"
    resumable: bool = False
    losses: list[str] = field(default_factory=list)  # what cannot be brought home, in sentences
    files: dict[str, str] = field(default_factory=dict)  # what can: the sha256 of each, by its path or as EDITS
    edits: str = ""  # that patch, in base64
    manifest: dict[str, Any] | None = None


def survey(store: Store) -> Holding:
    holding = Holding(str(store.workspace), store.folder.owner(), manifest=store.read_manifest())
    holding.files = {str(path): sha256_of(path) for path in _results(store)}
    try:
        holding.status = observe(store).status
        holding.resumable = holding.status in ("interrupted", "failed") and store.spec.exists()
        if holding.status == "running":
            holding.losses.append(f"A build is running in {store.workspace}.")
        elif unfinished := unfinished_work(store):
            holding.losses.append(unfinished)
        if store.workspace.exists():
            _add_checkout(store, holding)
    except Refusal as refusal:
        holding.losses.append(f"What {store.workspace} holds cannot be told. {refusal}")
    return holding


def unfinished_work(store: Store, least_seconds: float = 0) -> str | None:
    """A failed or cancelled build goes on from its cache, as an interrupted one does."""
    status, seconds = observe(store).status, seconds_of_unfinished_work(store)
    if status in ("interrupted", "failed", "cancelled") and store.spec.exists() and seconds >= least_seconds:
        return f"The {status} build in {store.workspace} can be resumed, and holds {duration(seconds)} of work."
    return None


def seconds_of_unfinished_work(store: Store) -> float:
    record = store.read_record()
    if record is None or record.state == "succeeded":
        return 0
    times = [sample.time for sample in store.read_samples()]
    # An attempt that was cut off has no end, but it has its samples.
    limits = [*(attempt.started for attempt in record.attempts[1:]), float("inf")]
    return record.earlier_seconds + sum(
        (attempt.finished or max([attempt.started, *(time for time in times if time < limit)])) - attempt.started
        for attempt, limit in zip(record.attempts, limits)
    )


def _results(store: Store) -> list[Path]:
    packages = sorted([*store.wheels.glob("*.whl"), *store.wheels.glob(f"*{SUFFIX}")])
    return [path for package in packages for path in (package, kept_beside(package, "patch")) if path.is_file()]


def _add_checkout(store: Store, holding: Holding) -> None:
    git = Git(store.workspace)
    if reason := work_in_repository(git):
        holding.losses.append(f"The checkout {store.workspace} would be lost: {reason}.")
    if not (git.exists and git.commit() and differences(git.folder)):
        return
    with capture_without_trace(store, patches=[]) as captured, tempfile.TemporaryDirectory() as scratch:
        patch = Path(scratch, EDITS)
        described = describe_source(captured, patch)["patch"]
        if described is None:
            holding.losses.append(f"The edits in {store.workspace} do not fit in a patch.")
        elif described["sha256"] not in holding.files.values():
            holding.files[EDITS], holding.edits = described["sha256"], base64.b64encode(patch.read_bytes()).decode()
    known = ("", *submodules(git, git.commit()))
    if clones := [name for name in captured.repositories if name not in known and not name.startswith(known[1:])]:
        holding.losses.append(f"The history of the clone {os.path.join(store.workspace, clones[0])} would be lost.")
