"""What a build and an install leave on a host, and its removal. A thing goes only on evidence that we made it."""

from __future__ import annotations

import os
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Sequence

from ..build import runners
from ..build.losses import unfinished_work
from ..build.status import unfinished_builds
from ..errors import Refusal
from ..host.facts import swap_path_choices
from ..source.users_work import find_users_work
from ..swap.header import read_header
from ..swap.purpose import is_for_a_build
from ..system.folders import remove_path
from ..system.text import printable
from ..venv.contents import users_files
from ..venv.environment import Venv
from ..venv.extras import linked_tools
from ..workspace import earlier
from ..workspace.claims import RECEIVED_WHEELS, Claims
from ..workspace.git import Git
from ..workspace.marks import folder_was_there
from ..workspace.note import mark_path
from ..workspace.register import builds_using, unregister
from ..workspace.store import Store
from ..workspace.turns import taking_turn

_BAZELISK = "bin/bazel"
_TRASH = ".headroom-trash"
_SECONDS_WORTH_KEEPING = 600  # The host stays, so less than this is soon done again.


@dataclass(frozen=True)
class CleanupRequest:
    work: Path
    store: Store
    venv: Venv
    bazelisk_sha256: Sequence[str]
    remove_wheel: bool
    remove_venv: bool
    force: bool = False


@dataclass(frozen=True)
class Leftover:
    path: Path
    kept_because: str | None = None
    only_contents: bool = False  # of a folder that the user made, empty


def clean_up(request: CleanupRequest, dry_run: bool) -> list[Leftover]:
    store = request.store
    with taking_turn(store, "clean up") if store.is_ours and not dry_run else nullcontext():
        if store.is_running():
            raise Refusal(
                "build_running",
                f"A build is running in {store.workspace}, so nothing was removed. Wait for it, or stop it with "
                "playbooks/build-cancel.yml.",
            )
        if not request.force and (unfinished := _unfinished_work(store)):
            raise Refusal(
                "would_lose_work", f"{unfinished} Nothing was removed. To give it up, set tf_cleanup_force=true."
            )
        if not dry_run:
            runners.stop(store, "process")  # A warm supervisor, whatever started it.
            earlier.migrate(store)
        claims = Claims(request.work)
        for sha256 in request.bazelisk_sha256:
            claims.adopt_from_first_release(_BAZELISK, sha256, store)
        our_folders = [store.folder, *(request.work / name for name, hashes in claims.hashes.items() if not hashes)]
        leftovers = [found for found in _leftovers(request, claims) if os.path.lexists(found.path)]
        for leftover in leftovers:
            if not (dry_run or leftover.kept_because):
                _remove(leftover)
                if leftover.path.parent in our_folders:
                    with suppress(OSError):
                        leftover.path.parent.rmdir()  # Only an empty folder gives way.
        if not (dry_run or store.folder.exists()):
            unregister(store)
    return leftovers


def _unfinished_work(store: Store) -> str | None:
    with suppress(Refusal):  # A damaged record cannot be resumed.
        return unfinished_work(store, _SECONDS_WORTH_KEEPING)
    return None


def sort_swapfiles(
    first_path: str, store: Store, is_from_first_release: bool, dry_run: bool
) -> tuple[list[str], dict[str, str]]:
    """Those that may go, and why each other one stays."""
    ours = [path for path in swap_path_choices(first_path) if is_for_a_build(path, is_from_first_release)]
    others = (path for path in swap_path_choices(first_path) if path not in ours and read_header(path))
    kept = dict.fromkeys(others, "it was not added for a build, or has options of yours")
    if ours and (reason := _needed_by(unfinished_builds(store, of_all_users=True, dry_run=dry_run))):
        return [], {**kept, **dict.fromkeys(ours, reason)}
    return ours, kept


def _needed_by(builds: Sequence[Store]) -> str | None:
    return f"the unfinished build in {builds[0].workspace} needs it" if builds else None


def _leftovers(request: CleanupRequest, claims: Claims) -> Iterator[Leftover]:
    store, venv = request.store, request.venv
    for folder in (store.workspace, store.tree, store.bazel_root, store.wheels, *store.caches, venv.path.resolve()):
        yield Leftover(_trash(folder))
    keep_wheel = None if request.remove_wheel else "tf_cleanup_wheel is not set"
    others, tools = unfinished_builds(store), linked_tools(venv, store)
    keep_venv: str | None = "tf_cleanup_venv is not set"
    if request.remove_venv:
        keep_venv = _needed_by(builds_using(venv.path, others)) or _reason_to_keep_venv(venv, tools)
    working = [tool for tool in tools if tool.exists()] if keep_venv else []
    keep_output = f"the venv's {', '.join(tool.name for tool in working)} would stop working" if working else None
    if store.workspace.exists():
        leads_to_tools = any(store.workspace in Path(os.readlink(tool)).parents for tool in working)
        keep_checkout = keep_output if leads_to_tools else _reason_to_keep_checkout(store)
        yield from _with_lock(Leftover(store.workspace, keep_checkout, folder_was_there(mark_path(store.workspace))))
    if store.tree_mark.exists():
        yield Leftover(store.tree, keep_output)  # A program's runfiles may be links to its source.
    yield from _of_work_folder(claims, keep_wheel, others)
    if store.is_ours:
        yield from _of_build(store, keep_wheel, keep_output)
    yield from _with_lock(Leftover(venv.path.resolve(), keep_venv, folder_was_there(venv.mark)))
    yield Leftover(venv.draft)


def _reason_to_keep_checkout(store: Store) -> str | None:
    if earlier.needs_migration(store):  # Only check mode comes here.
        return "an earlier release built in it, so only a real run can tell whether it has files of yours"
    return find_users_work(Git(store.workspace))


def _reason_to_keep_venv(venv: Venv, tools: list[Path]) -> str | None:
    if not venv.mark.exists():
        return "headroom did not make it"
    added = users_files(venv.path, tools)
    return f"it has files that pip did not install: {printable(', '.join(added[:5]))}" if added else None


def _of_work_folder(claims: Claims, keep_wheel: str | None, others: Sequence[Store]) -> Iterator[Leftover]:
    owned = [name for name in sorted(claims.hashes) if claims.owns(name)]
    paths = (claims.work / name for name in owned)
    found = [
        Leftover(path, keep_wheel if path.parent.name == RECEIVED_WHEELS else _needed_by(builds_using(path, others)))
        for path in paths
    ]
    yield from found
    if not any(leftover.kept_because for leftover in found):
        yield Leftover(claims.path)


def _of_build(store: Store, keep_wheel: str | None, keep_output: str | None) -> Iterator[Leftover]:
    yield from (Leftover(path, keep_output) for path in (store.bazel_root, store.inputs))
    workings = (
        store.spec,
        store.patch,
        store.next_patch,
        store.credentials,
        store.trust_store,
        store.program,
        store.supervisor_log,
        store.ballast,
        store.peaks,
        store.compiles,
        store.submitted,
        store.warm,
    )
    yield from map(Leftover, (*store.caches, *workings, *sorted(store.folder.glob("attempt-*.log"))))
    yield Leftover(store.wheels, keep_wheel)
    has_wheel = keep_wheel and store.wheels.exists()  # It can still be fetched with its report.
    if not (keep_output or has_wheel):
        marks = (*earlier.leftover_files(store), store.control_lock, store.mark)  # They go last.
        yield from map(Leftover, (store.manifest, store.samples, store.record, store.run_lock, *marks))


def _with_lock(folder: Leftover) -> Iterator[Leftover]:
    yield folder
    if not (folder.kept_because and os.path.lexists(folder.path)):
        yield Leftover(folder.path.with_name(f".{folder.path.name}.lock"))


def _trash(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}{_TRASH}")


def _remove(leftover: Leftover) -> None:
    path = leftover.path
    if path.is_symlink() or not path.is_dir():
        path.unlink()
    elif leftover.only_contents:
        for entry in sorted(path.iterdir(), key=lambda entry: entry.name.startswith((".git", "headroom-"))):
            _remove(Leftover(entry))
    else:
        # Renamed first: after a kill, half a checkout or half a cache would be taken for a whole one.
        trash = path if path.name.endswith(_TRASH) else path.rename(_trash(path))
        remove_path(trash)
