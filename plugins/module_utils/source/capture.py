"""The checkout, its edits and the patches as they stand now, copied into one git tree. The checkout is only read."""

from __future__ import annotations

import os
import shutil
import tempfile
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Collection, Iterator, Mapping, Sequence

from ..commands import CommandFailed
from ..errors import Refusal
from ..hashes import sha256_of
from ..sizes import GIB, MIB, format_size
from ..system.text import printable
from ..workspace.files import committed_files, is_bazel_link, is_bytecode, is_git_folder, walk
from ..workspace.git import Git, lend_objects, private_git
from ..workspace.note import Note, read_note
from ..workspace.store import Store

MOST_BYTES_ADDED = 2 * GIB
LARGEST_PATCH = 64 * MIB
_MOST_FILES_LISTED = 1000


@dataclass(frozen=True)
class Capture:
    checkout: Path
    home: Path  # of the git that holds the files
    note: Note
    commit: str
    tree: str
    committed: dict[str, str]  # the mode and the object of each file of the commit
    files: dict[str, str]  # the same for the files that are built
    repositories: list[str]  # the folders that have a .git

    def files_changed_since(self, tree: str) -> list[str]:
        """Empty if that tree is no longer known."""
        listing = exact_git(self.home, self.checkout).attempt("diff-tree", "-r", "-z", "--name-only", tree, self.tree)
        return listing.stdout.split("\0")[:-1]


def exact_git(home: Path, work_tree: Path) -> Git:
    """It stores each file byte for byte, whatever .gitattributes says of line ends and filters."""
    git = private_git(home, work_tree)
    attributes = home / "info/attributes"
    if not attributes.exists():
        git.run("config", "core.compression", "1")
        git.run("config", "core.protectNTFS", "false")
        attributes.parent.mkdir(exist_ok=True)
        attributes.write_text("* -text -filter -ident -working-tree-encoding\n")
    return git


def capture(checkout: Path, home: Path) -> Capture:
    """Only what has changed since the last capture in `home` is read."""
    try:
        return _capture(checkout, home, read_note(checkout))
    except CommandFailed:  # A killed git leaves its locks, and a power cut leaves empty objects.
        shutil.rmtree(home, ignore_errors=True)
        return _capture(checkout, home, read_note(checkout))


@contextmanager
def capture_without_trace(store: Store, patches: list[dict[str, str]] | None = None) -> Iterator[Capture]:
    """It borrows what the last capture has read, and writes nothing there."""
    with tempfile.TemporaryDirectory() as scratch:
        home, note = Path(scratch, "git"), read_note(store.workspace)
        exact_git(home, store.workspace)
        with suppress(FileNotFoundError):
            shutil.copy2(store.git / "index", home)
            lend_objects(home, [store.git / "objects"])
        yield _capture(store.workspace, home, note if patches is None else replace(note, patches=patches))


def _capture(checkout: Path, home: Path, note: Note) -> Capture:
    commit = Git(checkout).commit()
    committed, found = committed_files(Git(checkout), commit), list(walk(checkout))
    added = [name for name in found if name not in committed and _is_source(checkout, name)]
    _require_small(checkout, added)
    names = [*added, *filter(committed.__contains__, found)]

    git = exact_git(home, checkout)
    if gone := set(git.names("ls-files", "-z")).difference(names):
        git.run("update-index", "--force-remove", "-z", "--stdin", stdin="\0".join(gone))
    git.run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin="\0".join(sorted(names)))
    tree = git.run("write-tree").strip()
    if note.patches:
        tree = _patched(git.with_index(home / "patched-index"), tree, note)
    repositories = [os.path.dirname(name) for name in found if is_git_folder(name)]
    return Capture(checkout, home, note, commit, tree, committed, committed_files(git, tree), repositories)


def _is_source(checkout: Path, name: str) -> bool:
    path = checkout / name
    if is_git_folder(name) or is_bytecode(name) or is_bazel_link(path):
        return False
    return path.is_symlink() or os.access(path, os.R_OK)


def _require_small(checkout: Path, added: Collection[str]) -> None:
    sizes = {name: _size(checkout / name) for name in added}
    if sum(sizes.values()) > MOST_BYTES_ADDED:
        raise Refusal(
            "source_too_large",
            f"{checkout} holds {format_size(sum(sizes.values()))} of files that are not in its commit, and the limit "
            f"is {format_size(MOST_BYTES_ADDED)}, since the build works on a copy. The largest is "
            f"{max(sizes, key=sizes.__getitem__)}. Move such files out of the checkout, and link to them.",
        )


def _size(path: Path) -> int:
    return path.lstat().st_size if os.path.lexists(path) else 0


def _patched(git: Git, tree: str, note: Note) -> str:
    git.run("read-tree", tree)
    for patch in note.patches:
        done = git.attempt("apply", "--cached", stdin=patch["text"])
        if done.returncode != 0 and git.attempt("apply", "--cached", "--check", "-R", stdin=patch["text"]).returncode:
            raise Refusal(
                "patch_failed",
                f"The patch {patch['name']} does not apply to {note.ref} with the checkout's edits. Mend it, or take "
                f"it off the list. git says: {done.stderr.strip()[:300]}",
            )
    return git.run("write-tree").strip()


def describe_source(captured: Capture, patch: Path) -> dict[str, Any]:
    """That section of the manifest. This also writes the patch with which the same files can be made again."""
    note, git = captured.note, Git(captured.checkout)
    edited = _changed(captured, captured.committed)
    source: dict[str, Any] = {"repo": note.repo, "ref": note.ref, "commit": captured.commit}
    # The patch starts from a commit that exists elsewhere too, and so it holds the commits that were made on the host.
    base = note.commit if note.commit and git.has(note.commit) else captured.commit
    applies_to: str | None = base
    if note.repo.startswith("folder:") and "base" in note.origin:
        base, applies_to = note.origin["base"], note.origin.get("commit")
    listed = {printable(name) for name in edited}
    if note.repo.startswith("folder:") and captured.commit == note.commit:
        # That commit is our own snapshot, and is in no repository of the user's.
        source.update(snapshot=note.commit, commit=note.origin.get("commit"), ref=note.origin.get("ref"))
        listed.update(note.origin.get("edited_files", ()))
    before = captured.committed
    if base != captured.commit:
        before = committed_files(git, base) if base else {}
        edited = _changed(captured, before)
    has_patch = _write_patch(captured, before, edited, patch)
    return {
        **source,
        "patches": [given["name"] for given in note.patches],
        "dirty": bool(listed),
        "edited_files": sorted(listed)[:_MOST_FILES_LISTED],
        "tree": captured.tree,
        "patch": {"sha256": sha256_of(patch), "applies_to": applies_to} if has_patch else None,
    }


def _changed(captured: Capture, before: Mapping[str, str]) -> list[str]:
    """A file that differs only as git checks it out, with other line ends or from LFS, has not changed."""
    names = {name for name, _ in before.items() ^ captured.files.items()}
    both = (name for name in names if name in before and name in captured.files and "\n" not in name)
    alike = [name for name in both if before[name][:6] == captured.files[name][:6] != "120000"]
    if alike:
        git, lines = Git(captured.checkout), "".join(f"./{name}\n" for name in alike)
        cleaned = git.attempt("hash-object", "--stdin-paths", stdin=lines).stdout.split()
        exact = git.attempt("hash-object", "--stdin-paths", "--no-filters", stdin=lines).stdout.split()
        for name, as_git_would_store, on_disk in zip(alike, cleaned, exact):
            if before[name].endswith(as_git_would_store) and captured.files[name].endswith(on_disk):
                names.remove(name)
    return sorted(names)


def _write_patch(captured: Capture, before: Mapping[str, str], names: Sequence[str], patch: Path) -> bool:
    patch.unlink(missing_ok=True)
    if not names or sum(_size(captured.checkout / name) for name in names) > LARGEST_PATCH:
        return False
    repositories = (Git(captured.checkout / folder) for folder in captured.repositories)
    objects = [captured.home / "objects", *(inner.own_file("objects") for inner in repositories if inner.commit())]
    with tempfile.TemporaryDirectory() as scratch:
        git, trees = private_git(Path(scratch, "git"), Path(scratch), objects), []
        for number, files in enumerate((before, captured.files)):
            side = git.with_index(Path(scratch, f"index-{number}"))
            side.set_entries({name: files[name] for name in names if name in files})
            trees.append(side.run("write-tree").strip())
        patch.touch(mode=0o600)  # An ignored file may hold a secret.
        git.run("diff-tree", "--patch", "--binary", f"--output={patch}", *trees)
    return True
