"""What releases 0.1.0 and 0.2.0 stored, and its migration. No other file knows their formats.

Records and specs of formats 1 and 2 only lack fields, and open with the defaults. The rest differs in meaning, since
those releases applied patches and ran every step in the checkout.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Iterable

from ..hashes import sha256_of
from ..stored import read_json
from ..system.text import read_text
from .files import differences, submodules
from .git import Git
from .inputs import KeptInputs, write_inputs
from .note import FORMAT, OUR_BRANCHES, Note, mark_path, read_note, save_note
from .store import SUFFIX, Store, kept_beside

SEARCH_DEPTH = 8
_NO_BUILDS_HERE = {
    "/proc",
    "/sys",
    "/dev",
    "/run",
    "/usr/lib",
    "/usr/share",
    "/usr/include",
    "/snap",
    "/etc",
    "/var/lib/docker",
}
_WRITTEN_BY_FIRST_RELEASE = ("MODULE.bazel.lock", ".tf_configure.bazelrc", "tools/python_bin_path.sh")


def leftover_files(store: Store) -> tuple[Path, Path]:
    """The list of files that 0.2.0's steps wrote in the checkout, and our mark that a build began with 0.1.0."""
    return store.folder / "byproducts.json", store.folder / "headroom-first-release-1"


def is_from_first_release(store: Store) -> bool:
    """0.1.0 recorded neither its Bazelisk nor the purpose of its swap, so they are known by its other files."""
    listing, mark = leftover_files(store)
    if mark.exists() or read_note(store.workspace).format == 1:
        return True
    return '"from_first_release": true' in read_text(listing) or '"format": 1' in read_text(store.record)


def unlisted_wheels(folder: Path) -> dict[str, list[str]]:
    """The claims for the wheels that 0.1.0 received. It kept no list, and that folder was its own."""
    wheels = {f"{folder.name}/{wheel.name}": [sha256_of(wheel)] for wheel in folder.glob("*.whl")}
    return {folder.name: [], **wheels} if wheels else {}


def search_for_builds(root: str) -> list[Store]:
    """Those releases did not register their builds."""
    found = []
    for folder, below, files in os.walk(os.path.expanduser(root)):
        is_store = folder.endswith(SUFFIX) and {"record.json", "run.lock"} <= set(files)
        if is_store:
            found.append(Store.of_folder(Path(folder)))
        # Checkouts and venvs are large, and hold no build.
        is_dead_end = is_store or folder in _NO_BUILDS_HERE or "pyvenv.cfg" in files or ".bazelversion" in files
        if is_dead_end or folder.count(os.sep) >= SEARCH_DEPTH:
            below.clear()
    return found


def builds_known_without_a_search(homes: Iterable[Path]) -> list[Store]:
    """Those in the default place, and those of an earlier release whose supervisor is running."""
    found = [Store(Path(os.path.realpath(home / "headroom/source"))) for home in homes]
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if b"supervisor.pyz\0supervise" in (process / "cmdline").read_bytes():
                store = Store.of_folder(Path(os.readlink(process / "cwd")))
                found += [] if store.tree_mark.exists() else [store]
    return found


def needs_migration(store: Store) -> bool:
    record_is_old = any(f'"format": {number}' in read_text(store.record) for number in (1, 2))
    is_built_in_checkout = leftover_files(store)[0].exists() or (
        record_is_old and store.spec.exists() and not store.inputs.exists()
    )
    return is_built_in_checkout or read_note(store.workspace).format < FORMAT


def migrate(store: Store) -> None:
    """Give the checkout back to the user, and Bazel's cache to our tree. A run that is killed here is done again."""
    if not needs_migration(store):
        return
    git, (listing, mark) = Git(store.workspace), leftover_files(store)
    if store.is_ours and is_from_first_release(store):
        mark.touch()
    if git.commit():
        _remove_byproducts(git, _byproducts(store))
        _migrate_note(git)
    if store.is_ours and not store.inputs.exists():
        _take_over_cache(store)
    listing.unlink(missing_ok=True)


def _byproducts(store: Store) -> list[str]:
    """The files in the checkout that are still as a step wrote them."""
    listing = leftover_files(store)[0]
    if not listing.exists():
        return _byproducts_of_first_release(store) if '"format": 1' in read_text(store.record) else []
    with suppress(ValueError, KeyError, TypeError):  # With the list lost, every file counts as the user's.
        rows = read_json(listing, 1)["files"].items()
        return [name for name, row in rows if row["confirmed"] and row["stamp"] == _stamp(store.workspace / name)]
    return []


def _byproducts_of_first_release(store: Store) -> list[str]:
    """It kept no list, so its package step's files are known by the time at which they were written."""
    untracked = [name for name, tracked in differences(store.workspace).items() if not tracked]
    ends = {sample.step: sample.time for sample in store.read_samples()}
    began, ended = ends.get("build", 0) - 0.3, ends.get("package", -1) + 0.1
    return [
        name
        for name in untracked
        if name in _WRITTEN_BY_FIRST_RELEASE or 0 < began <= (store.workspace / name).lstat().st_ctime <= ended
    ]


def _stamp(path: Path) -> str:
    if not os.path.lexists(path):
        return "absent"
    status = path.lstat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_mode:o}"


def _remove_byproducts(git: Git, names: list[str]) -> None:
    differing = differences(git.folder) if names else {}
    for name in differing.keys() & names:
        path = git.folder / name
        if differing[name]:
            path.parent.mkdir(parents=True, exist_ok=True)
            Git(path.parent).run("checkout-index", "--force", "--", path.name)
            continue
        with suppress(OSError):
            path.unlink()
            os.removedirs(path.parent)  # It stops at the first folder that is not empty.


def _migrate_note(git: Git) -> None:
    note = read_note(git.folder)
    if note.format == FORMAT or note.rewriting:  # An interrupted change is rolled back first.
        return
    if note.format == 1 and _was_made_by_first_release(git):
        # It did not list what it fetched. That is each commit without a parent here, and the tags of those.
        fetched = {note.commit, *git.run("rev-list", "--max-parents=0", "--all", "--reflog").split()} - {""}
        tags = [tag for commit in fetched for tag in git.run("tag", "--points-at", commit).split()]
        note = replace(note, fetched=sorted(fetched), tags=sorted(tags))
        mark_path(git.folder).touch()
    _take_out_patches(git, note)
    for name in submodules(git, git.commit()):
        _migrate_note(Git(git.folder / name))
    save_note(git, replace(note, format=FORMAT))


def _was_made_by_first_release(git: Git) -> bool:
    """It left no mark, and noted the user's clones too. Its own have no remote, and only the branches that it made."""
    branches = git.run("for-each-ref", "--format=%(refname:short)", "refs/heads").split()
    return not git.run("remote") and all(branch.startswith(OUR_BRANCHES) for branch in branches)


def _take_out_patches(git: Git, note: Note) -> None:
    """One that the ref has already was noted and never applied. One that the user has edited stays, as an edit."""
    applied = []
    with tempfile.TemporaryDirectory() as scratch:
        replay = git.with_index(Path(scratch, "index"))
        replay.run("read-tree", "HEAD")
        for patch in note.patches:
            applies = replay.attempt("apply", "--cached", stdin=patch["text"]).returncode == 0
            if applies or replay.attempt("apply", "--cached", "--check", "-R", stdin=patch["text"]).returncode != 0:
                applied.append(patch)
    for patch in reversed(applied):
        git.attempt("apply", "--reverse", stdin=patch["text"])


def _take_over_cache(store: Store) -> None:
    """Bazel names its output base after the workspace's path, and follows a link there."""
    old, new = (store.bazel_root / hashlib.md5(os.fsencode(path)).hexdigest() for path in (store.workspace, store.tree))
    kept = KeptInputs()
    if (old / "install").is_symlink() and store.spec.exists():
        if not os.path.lexists(new):
            new.symlink_to(old.name)
        kept = KeptInputs(unsalted_since=(old / "install").lstat().st_mtime, packages=store.read_spec().recipe.inputs)
    manifest = store.read_manifest()
    if (
        manifest
        and store.wheels.exists()
        and store.samples.exists()
        and '"state": "succeeded"' in read_text(store.record)
    ):
        shutil.copyfile(store.samples, kept_beside(store.wheels / manifest["wheel"]["file"], "samples"))
    write_inputs(store, kept)
