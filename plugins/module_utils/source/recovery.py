"""Clearing up after a git that was killed: its locks, and the files that it had half written."""

from __future__ import annotations

import hashlib
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from ..errors import Refusal
from ..waiting import wait_until
from ..workspace.git import Git

_WAIT_SECONDS = 120
_NO_FILE = ("000000", "160000")  # git's modes for a path that is absent, and for a submodule


def wait_for_other_gits(folder: Path) -> None:
    """A git outlives a module that was killed, and may still be writing."""
    if not wait_until(lambda: not _gits_at_work(folder), _WAIT_SECONDS):
        processes = ", ".join(_gits_at_work(folder))
        raise Refusal(
            "busy", f"git (process {processes}) is at work in {folder}, which was left alone. Run again later."
        )


def lock_files(folder: Path) -> list[Path]:
    return [*folder.glob(".git/*.lock"), *folder.glob(".git/refs/**/*.lock"), *folder.glob(".git/logs/**/*.lock")]


def changed_paths(git: Git, old: str, new: str) -> dict[str, list[tuple[str, str]]]:
    """For each path that differs between two trees, its mode and object in the one and in the other."""
    fields = git.names("diff-tree", "-r", "-z", "--no-renames", old, new)
    rows = (details.lstrip(":").split() for details in fields[::2])
    return {name: [(row[0], row[2]), (row[1], row[3])] for row, name in zip(rows, fields[1::2])}


def empty_tree(git: Git) -> str:
    return git.run("hash-object", "-t", "tree", "-w", "--stdin").strip()


def roll_back(git: Git, old: str, new: str, with_index: bool) -> None:
    """Undo a change from one tree to another, however far it got. A file that was edited since is left as it is."""
    paths = changed_paths(git, old, new)
    by_git = [name for name, versions in paths.items() if _is_gits_work(git, name, versions)]
    for name in by_git:
        path = git.folder / name
        if path.is_symlink() or path.is_file():
            path.unlink()
            with suppress(OSError):
                os.removedirs(path.parent)  # Stops at the first folder that is not empty.
    restored = [name for name in by_git if paths[name][0][0] not in _NO_FILE]
    with tempfile.TemporaryDirectory() as scratch:
        with_old_index = git.with_index(Path(scratch, "index"))
        with_old_index.run("read-tree", old)
        with_old_index.run("checkout-index", "-z", "--stdin", stdin="\0".join(restored))
    if with_index:
        git.set_entries({name: " ".join(versions[0]) for name, versions in paths.items()})
        git.attempt("update-index", "-q", "--refresh")


def _is_gits_work(git: Git, name: str, versions: list[tuple[str, str]]) -> bool:
    """Whether the path is absent, or holds one of the two versions or the start of one."""
    path = git.folder / name
    if not (path.is_symlink() or path.is_file()):
        return True
    content = os.fsencode(os.readlink(path)) if path.is_symlink() else path.read_bytes()
    blobs = [blob for mode, blob in versions if mode not in _NO_FILE]
    if hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest() in blobs:
        return True
    as_checked_out = (git.run("cat-file", "--filters", f"--path={name}", blob) for blob in blobs)
    return any(os.fsencode(whole).startswith(content) for whole in as_checked_out)


def _gits_at_work(folder: Path) -> list[str]:
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "comm").read_text().startswith("git") and os.readlink(process / "cwd") == str(folder):
                found.append(process.name)
    return found
