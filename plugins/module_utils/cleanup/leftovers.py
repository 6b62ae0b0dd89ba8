"""What a build and an install leave on a host, and its removal. A thing goes only on evidence that we made it."""

from __future__ import annotations

import os
import shutil
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Sequence

from ..commands import run
from ..errors import Refusal
from ..host.facts import swap_path_choices
from ..locking import locked
from ..swap.header import read_header
from ..swap.purpose import is_for_a_build
from ..system.text import printable
from ..venv.contents import users_files
from ..venv.environment import Venv
from ..workspace.claims import Claims
from ..workspace.marks import folder_was_there
from ..workspace.note import mark_path
from ..workspace.store import Store
from .checkout import reason_to_keep

_BAZELISK = "bin/bazel"
_TRASH = ".headroom-trash"


@dataclass(frozen=True)
class CleanupRequest:
    work: Path
    store: Store
    venv: Venv
    bazelisk_sha256: Sequence[str]
    remove_wheel: bool
    remove_venv: bool


@dataclass(frozen=True)
class Leftover:
    path: Path
    kept_because: str | None = None
    only_contents: bool = False  # of a folder that the user made, empty


def clean_up(request: CleanupRequest, dry_run: bool) -> list[Leftover]:
    store = request.store
    with locked(store.control_lock) if store.is_ours and not dry_run else nullcontext():
        if store.is_running():
            raise Refusal(
                "build_running",
                f"A build is running in {store.workspace}, so nothing was removed. Wait for it, or stop it with "
                "playbooks/build-cancel.yml.",
            )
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
    return leftovers


def own_swapfiles(first_path: str, beside_first_release: bool = True) -> list[str]:
    """Those that were added for a build."""
    return [path for path in swap_path_choices(first_path) if is_for_a_build(path, beside_first_release)]


def other_swapfiles(first_path: str, removed: Sequence[str]) -> dict[str, str]:
    others = (path for path in swap_path_choices(first_path) if path not in removed and read_header(path))
    return dict.fromkeys(others, "it was not added for a build, or has options of yours")


def _leftovers(request: CleanupRequest, claims: Claims) -> Iterator[Leftover]:
    store, venv = request.store, request.venv
    for folder in (
        store.workspace,
        store.bazel_root,
        store.bazelisk_home,
        store.distdir,
        store.temporary,
        store.wheels,
        venv.path.resolve(),
    ):
        yield Leftover(_trash(folder))
    keep_wheel = None if request.remove_wheel else "tf_cleanup_wheel is not set"
    # The programs of tf_build_tools are links into Bazel's output, by way of the checkout.
    links = (path for path in venv.path.glob("bin/*") if path.is_symlink())
    tools = [link for link in links if store.workspace in Path(os.readlink(link)).parents]
    keep_venv = _reason_to_keep_venv(venv, tools) if request.remove_venv else "tf_cleanup_venv is not set"
    working = [tool.name for tool in tools if store.bazel_root in tool.resolve().parents]
    keep_output = f"the venv's {', '.join(working)} would stop working" if working and keep_venv else None
    keep_checkout = None
    if store.workspace.exists():
        keep_checkout = keep_output or reason_to_keep(store.workspace)
        yield from _with_lock(Leftover(store.workspace, keep_checkout, folder_was_there(mark_path(store.workspace))))
    yield from _of_work_folder(claims, keep_wheel)
    if store.is_ours:
        yield from _of_build(store, keep_wheel, keep_output, keep_checkout)
    yield from _with_lock(Leftover(venv.path.resolve(), keep_venv, folder_was_there(venv.mark)))
    yield Leftover(venv.draft)


def _reason_to_keep_venv(venv: Venv, tools: list[Path]) -> str | None:
    if not venv.mark.exists():
        return "headroom did not make it"
    added = users_files(venv.path, tools)
    return f"it has files that pip did not install: {printable(', '.join(added[:5]))}" if added else None


def _of_work_folder(claims: Claims, keep_wheel: str | None) -> Iterator[Leftover]:
    owned = [name for name in sorted(claims.hashes) if claims.owns(name)]
    found = [Leftover(claims.work / name, keep_wheel if name.endswith(".whl") else None) for name in owned]
    yield from found
    if not any(leftover.kept_because for leftover in found):
        yield Leftover(claims.path)


def _of_build(
    store: Store, keep_wheel: str | None, keep_output: str | None, keep_checkout: str | None
) -> Iterator[Leftover]:
    yield Leftover(store.bazel_root, keep_output)
    caches = (store.bazelisk_home, store.distdir, store.temporary)
    workings = (
        store.spec,
        store.credentials,
        store.trust_store,
        store.program,
        store.supervisor_log,
        store.ballast,
        store.peaks,
        store.submitted,
    )
    yield from map(Leftover, (*caches, *workings, *sorted(store.folder.glob("attempt-*.log"))))
    yield Leftover(store.wheels, keep_wheel)
    if keep_output or (
        keep_wheel and store.wheels.exists()
    ):  # A wheel that stays can still be fetched with its report.
        return
    yield from map(Leftover, (store.manifest, store.samples, store.record, store.run_lock))
    if not (keep_checkout and store.byproducts.exists()):  # A later clean-up needs that list. The marks go last.
        yield from map(Leftover, (store.byproducts, store.control_lock, store.mark))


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
        # Bazel makes its output folders read-only.
        run(["find", str(trash), "-type", "d", "!", "-perm", "-u=rwx", "-exec", "chmod", "u+rwx", "{}", ";"])
        shutil.rmtree(trash)
