"""Bring a checkout to a ref, keeping whatever the user has changed in it. Patches are noted here, and not applied.

Each step is noted before and after, so that the next run can undo or finish one that was killed.
"""

from __future__ import annotations

import re
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Sequence

from ..commands import require
from ..credentials import split_credentials
from ..errors import Refusal
from ..locking import locked_folder
from ..redaction import redact
from ..system.text import printable
from ..tensorflow.llvm import checksum_patch
from ..workspace import earlier
from ..workspace.files import differences, files_below, submodules
from ..workspace.git import Git
from ..workspace.marks import is_vacant, make_marked_folder
from ..workspace.note import OUR_BRANCHES, Note, mark_path, read_note, save_note
from ..workspace.store import Store
from . import recovery
from .fetch import Login, fetch, logged_in, remote_commits, submodule_url
from .users_work import find_users_work


@dataclass(frozen=True)
class Wanted:
    repo: str  # the source's name
    ref: str
    login: Login  # its `url` is where git finds the source, and is empty for a folder that has not been sent
    patches: list[dict[str, str]] = field(default_factory=list)
    update: bool | None = None  # None follows a branch, and leaves a tag where it is
    origin: dict[str, Any] = field(default_factory=dict)
    submodules: bool = True
    llvm_sha256: str = ""


class SourceNotSent(Exception):
    """The checkout lacks the commit, and the controller has not sent its folder yet."""


def pending_change(dest: Path, wanted: Wanted) -> str:
    """What `ensure_checkout` would change, as a sentence. It is empty if there is nothing to do."""
    git, note = Git(dest), read_note(dest)
    _require_usable(git)
    if public_name(note.repo) != wanted.repo or not git.commit():
        return f"The checkout is not from {wanted.repo}."
    if note.ref != wanted.ref:
        if wanted.repo.startswith("folder:"):
            return "The source folder has changed."
        return f"The checkout is at {note.ref}, and tf_source_ref is now {wanted.ref}."
    if note.patches != _patches(git, note.commit, wanted) or (wanted.submodules and _lacks_submodules(git)):
        return "tf_source_patches or tf_source_submodules has changed."
    if _may_have_moved(git, note, wanted) and note.commit not in remote_commits(git, wanted.ref, wanted.login):
        return f"{wanted.ref} has moved."
    return ""


def ensure_checkout(dest: Path, wanted: Wanted) -> bool:
    """Whether anything changed."""
    git = Git(dest)
    _require_usable(git)
    with locked_folder(dest):
        recovered = _recover(git)
        earlier.migrate(Store(dest))
        before = read_note(dest)
        is_elsewhere = (public_name(before.repo), before.ref) != (wanted.repo, wanted.ref) or not git.commit()
        commit = before.commit
        if is_elsewhere or _may_have_moved(git, before, wanted):
            if not wanted.login.url:
                raise SourceNotSent
            commit = _fetch(git, wanted.login.url, wanted.ref, wanted.login)
        patches, note = _patches(git, commit, wanted), read_note(dest)
        if is_elsewhere:
            note = _switch(git, note, commit, wanted.ref)
        elif commit != note.commit:
            note = _follow(git, note, commit)
        note = replace(note, repo=wanted.repo, ref=wanted.ref, patches=patches, origin=wanted.origin)
        if note != before:
            save_note(git, note)
        lacking = wanted.submodules and _lacks_submodules(git)
        if lacking or (wanted.submodules and note.commit != before.commit):
            _fill_submodules(git, wanted.login.url, wanted.login)
        return recovered or lacking or is_elsewhere or note.source_id != before.source_id


def _may_have_moved(git: Git, note: Note, wanted: Wanted) -> bool:
    if wanted.ref == note.commit:
        return False
    return not git.run("tag", "--list", wanted.ref) if wanted.update is None else wanted.update


def _follow(git: Git, note: Note, commit: str) -> Note:
    """The ref has moved. Commits that the user has made on top of it would drop out of the build without a word."""
    head = git.commit()
    if head in note.fetched or head == note.commit:
        return _switch(git, note, commit, note.ref)
    if git.attempt("merge-base", "--is-ancestor", commit, head).returncode != 0:
        raise Refusal(
            "local_edits",
            f"{note.ref} has moved, and {git.folder} has commits of yours on top of its old place. They were kept. "
            f"Run `git rebase --onto {commit[:12]} {note.commit[:12]}` there, or set tf_source_update to false.",
        )
    return replace(note, commit=commit)


def public_name(repo: str) -> str:
    return redact(split_credentials(repo)[0])


def _patches(git: Git, commit: str, wanted: Wanted) -> list[dict[str, str]]:
    if not wanted.llvm_sha256:
        return wanted.patches
    patch = checksum_patch(wanted.llvm_sha256, lambda name: git.attempt("show", f"{commit}:{name}").stdout)
    return [*wanted.patches, patch] if patch else wanted.patches


def _recover(git: Git) -> bool:
    """Whether a killed run had left something."""
    note = read_note(git.folder)
    locks = recovery.lock_files(git.folder)
    if not (note.rewriting or (locks and (mark_path(git.folder).exists() or note.ref))):
        return False
    recovery.wait_for_other_gits(git.folder)
    for lock in locks:
        lock.unlink(missing_ok=True)
    if note.rewriting:
        old, new = note.rewriting
        if git.commit() == new:  # HEAD moves last, so every file is in place.
            note = replace(note, commit=new, ref="")
        else:
            recovery.roll_back(git, old, new, with_index=new in note.fetched)
        save_note(git, replace(note, rewriting=[]))
    return True


def _fetch(git: Git, source: str, ref: str, login: Login, is_submodule: bool = False) -> str:
    if is_vacant(git.folder):
        make_marked_folder(git.folder, mark_path(git.folder))
    if not git.commit():
        git.run("init", "--quiet", "--template=")
    commit, is_tag = fetch(git, source, ref, login, is_submodule=is_submodule)
    note = read_note(git.folder)
    # Tagged as upstream has it, for the `git describe` in TensorFlow's version string.
    needs_tag = is_tag and not git.run("tag", "--list", ref)
    tags = {*note.tags, ref} if needs_tag else set(note.tags)
    if commit not in note.fetched or needs_tag:
        save_note(git, replace(note, fetched=sorted({*note.fetched, commit}), tags=sorted(tags)))
    if needs_tag:
        git.attempt("tag", ref, "FETCH_HEAD")
    return commit


def _switch(git: Git, note: Note, commit: str, ref: str) -> Note:
    """git carries edits over to the new commit. One that is in the way stops the change before it starts."""
    head = git.commit()
    if head == commit:
        return replace(note, commit=commit)
    old = head or recovery.empty_tree(git)
    inner = submodules(git, head)
    edits = differences(git.folder).keys() - inner.keys()
    _require_not_in_the_way(git, ref, sorted(edits & recovery.changed_paths(git, old, commit).keys()))
    for name in inner.keys() - submodules(git, commit).keys():
        _remove_submodule(git, name, ref)
    if head and head != note.commit and head not in note.fetched:
        git.run("branch", "--force", f"{OUR_BRANCHES}{head[:12]}", head)  # The user's own commits stay reachable.
    save_note(git, replace(note, rewriting=[old, commit]))
    options = ("--quiet", "--detach", "--no-overwrite-ignore", "--no-recurse-submodules")
    done = git.attempt("-c", "advice.detachedHead=false", "checkout", *options, commit)
    if re.search("would be overwritten|would lose untracked", done.stderr):
        save_note(git, note)
        _require_not_in_the_way(git, ref, [line.strip() for line in done.stderr.splitlines() if line.startswith("\t")])
    require(done, "git_failed", f"git could not check out {ref} in {git.folder}.")
    return replace(note, commit=commit)


def _require_not_in_the_way(git: Git, ref: str, edits: Sequence[str]) -> None:
    if edits:
        raise Refusal(
            "local_edits",
            f"Moving {git.folder} to {ref} would overwrite your edits to {printable(', '.join(edits))[:300]}. "
            "They were kept. Commit or stash them, or move them to tf_source_patches.",
        )


def _wanted_submodules(git: Git) -> dict[str, tuple[str, str]]:
    """The URL and the commit of each, by its path."""
    commits = submodules(git, git.commit())
    if not commits:
        return {}
    entries = (entry.partition("\n") for entry in git.names("config", "--blob", "HEAD:.gitmodules", "--list", "-z"))
    settings = {key: value for key, _, value in entries}
    sections = [key[: -len("path")] for key in settings if key.endswith(".path") and settings[key] in commits]
    return {
        settings[f"{section}path"]: (settings[f"{section}url"], commits[settings[f"{section}path"]])
        for section in sections
        if f"{section}url" in settings and settings.get(f"{section}update") != "none"
    }


def _lacks_submodules(git: Git) -> bool:
    for name, (_, commit) in _wanted_submodules(git).items():
        inner = Git(git.folder / name)
        if _is_users_submodule(inner):
            continue
        note = read_note(inner.folder)
        if note.commit != commit or note.rewriting or not inner.commit() or _lacks_submodules(inner):
            return True
    return False


def _fill_submodules(git: Git, parent_url: str, login: Login) -> None:
    """Each is a checkout of its own, so that its edits are kept and a kill is mended in the same way."""
    for name, (given_url, commit) in _wanted_submodules(git).items():
        inner, url = Git(git.folder / name), submodule_url(parent_url, given_url)
        if _is_users_submodule(inner):
            with logged_in(git, login) as (settings, environment):
                Git(git.folder, environment).run(*settings, "submodule", "update", "--recursive", "--", name)
            continue
        _require_usable(inner)
        _recover(inner)
        if read_note(inner.folder).commit != commit or not inner.commit():
            _fetch(inner, url, commit, login, is_submodule=True)
            save_note(inner, _switch(inner, read_note(inner.folder), commit, commit))
        _fill_submodules(inner, url, login)


def _is_users_submodule(inner: Git) -> bool:
    """`git submodule` leaves a file where we have a folder."""
    return (inner.folder / ".git").is_file()


def _remove_submodule(git: Git, name: str, ref: str) -> None:
    """git would leave its files in place, where Bazel would go on reading them."""
    inner = Git(git.folder / name)
    if not mark_path(inner.folder).exists():
        return
    _recover(inner)
    is_unfilled = not inner.commit() and not files_below(inner.folder)
    if not is_unfilled and (reason := find_users_work(inner)):
        raise Refusal(
            "local_edits",
            f"{ref} no longer has the submodule {inner.folder}, and {reason}. It was kept. Move it elsewhere.",
        )
    trash = git.folder / ".git" / "headroom-trash"
    shutil.rmtree(trash, ignore_errors=True)
    inner.folder.rename(trash)
    shutil.rmtree(trash)


def _require_usable(git: Git) -> None:
    folder = git.folder
    if is_vacant(folder) or mark_path(folder).exists():
        return
    if not (folder / ".git").is_dir():
        raise Refusal(
            "not_a_checkout", f"{folder} is not a git clone. It was left alone. Choose another tf_checkout_dir."
        )
    if not git.commit() and not read_note(folder).rewriting and (git.run("ls-files") or differences(folder)):
        raise Refusal(
            "not_a_checkout",
            f"{folder} is a git repository that has files and no commit, and headroom did not make it. It was left "
            "alone. Choose another tf_checkout_dir.",
        )
