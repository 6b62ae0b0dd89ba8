"""Bring a checkout to a ref and a list of patches, keeping whatever the user has changed in it.

Each step is noted before and after, so that the next run can undo or finish one that was killed.
"""

from __future__ import annotations

import os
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
from ..workspace import note
from ..workspace.byproducts import read_byproducts, remove_script_output
from ..workspace.git import Git
from ..workspace.marks import make_marked_folder
from ..workspace.note import FORMAT, Applied, read_applied
from ..workspace.store import Store
from ..workspace.tree import differences, files_below, submodules
from . import recovery
from .fetch import Login, fetch, logged_in, submodule_url
from .patches import add_patch, take_out_patches
from .users_work import find_users_work


@dataclass(frozen=True)
class SourceOptions:
    login: Login = field(default_factory=Login)
    origin: dict[str, Any] = field(default_factory=dict)  # see Applied
    submodules: bool = True
    llvm_sha256: str = ""


class SourceNotSent(Exception):
    """The checkout lacks the commit, and the controller has not sent its folder yet."""


def ensure_checkout(
    dest: Path,
    repo: str,
    ref: str,
    patches: Sequence[dict[str, str]],
    *,
    fetch_from: str | None,
    update: bool,
    dry_run: bool,
    options: SourceOptions | None = None,
) -> bool:
    """Whether anything changed. `repo` names the source, and `fetch_from` is where git finds it, if anywhere."""
    git, repo, options = Git(dest), _public_name(repo), options or SourceOptions()
    login = replace(options.login, url=fetch_from or "")
    _require_usable(git)

    def is_elsewhere(applied: Applied) -> bool:
        return (_public_name(applied.repo), applied.ref) != (repo, ref) or not git.commit()

    if dry_run:
        applied = read_applied(dest)
        return is_elsewhere(applied) or applied.patches != _patches(git, applied.commit, patches, options)
    with locked_folder(dest):
        recovered = _recover(git)
        applied = read_applied(dest)
        commit, must_move = applied.commit, is_elsewhere(applied)
        if must_move or update:
            if fetch_from is None:
                raise SourceNotSent
            commit = _fetch(git, fetch_from, ref, login)
            applied = read_applied(dest)
        wanted = _patches(git, commit, patches, options)
        lacking = options.submodules and _lacks_submodules(git)
        if must_move or (commit, wanted) != (applied.commit, applied.patches) or lacking:
            _require_no_build(dest, _difference(applied, repo, ref, commit))
            remove_script_output(Store(dest), read_byproducts(Store(dest)))
            applied = take_out_patches(git, _upgraded(git))
            if is_elsewhere(applied) or commit != applied.commit:
                applied = _switch(git, applied, commit, ref)
            applied = note.save(git, replace(applied, repo=repo, ref=ref, origin=options.origin))
            if options.submodules:
                _fill_submodules(git, login.url, login)
            for patch in wanted:
                applied = add_patch(git, applied, patch)
            return True
        if applied.format > 1 and applied.origin != options.origin:
            note.save(git, replace(applied, origin=options.origin))
        return recovered


def _public_name(repo: str) -> str:
    return redact(split_credentials(repo)[0])


def _patches(git: Git, commit: str, given: Sequence[dict[str, str]], options: SourceOptions) -> list[dict[str, str]]:
    patches = list(given)
    if options.llvm_sha256:
        patch = checksum_patch(options.llvm_sha256, lambda name: git.attempt("show", f"{commit}:{name}").stdout)
        if patch:
            patches.append(patch)
    return patches


def _upgraded(git: Git) -> Applied:
    applied = read_applied(git.folder)
    if applied.format == 1 and note.is_ours(git):
        applied = note.in_current_format(git, applied)
        note.mark_path(git.folder).touch()
    return replace(applied, format=FORMAT)


def _recover(git: Git) -> bool:
    """Whether a killed run had left something."""
    applied = read_applied(git.folder)
    locks = recovery.lock_files(git.folder)
    if not (applied.rewriting or (locks and (note.mark_path(git.folder).exists() or applied.ref))):
        return False
    recovery.wait_for_other_gits(git.folder)
    for lock in locks:
        lock.unlink(missing_ok=True)
    if applied.rewriting:
        old, new = applied.rewriting
        if git.commit() == new:  # HEAD moves last, so every file is in place.
            applied = replace(applied, commit=new, ref="")
        else:
            recovery.roll_back(git, old, new, with_index=new in applied.fetched)
        note.save(git, replace(applied, rewriting=[]))
    return True


def _fetch(git: Git, source: str, ref: str, login: Login, is_submodule: bool = False) -> str:
    if _is_vacant(git.folder):
        make_marked_folder(git.folder, note.mark_path(git.folder))
    if not git.commit():
        git.run("init", "--quiet", "--template=")
    commit, is_tag = fetch(git, source, ref, login, is_submodule=is_submodule)
    applied = _upgraded(git)
    # Tagged as upstream has it, for the `git describe` in TensorFlow's version string.
    needs_tag = is_tag and not git.run("tag", "--list", ref)
    tags = {*applied.tags, ref} if needs_tag else set(applied.tags)
    note.save(git, replace(applied, fetched=sorted({*applied.fetched, commit}), tags=sorted(tags)))
    if needs_tag:
        git.attempt("tag", ref, "FETCH_HEAD")
    return commit


def _switch(git: Git, applied: Applied, commit: str, ref: str) -> Applied:
    """git carries edits over to the new commit. One that is in the way stops the change before it starts."""
    head = git.commit()
    if head == commit:
        return replace(applied, commit=commit)
    old = head or recovery.empty_tree(git)
    inner = submodules(git, head)
    edits = differences(git.folder).keys() - inner.keys()
    _require_not_in_the_way(git, ref, sorted(edits & recovery.changed_paths(git, old, commit).keys()))
    for name in inner.keys() - submodules(git, commit).keys():
        _remove_submodule(git, name, ref)
    if head and head != applied.commit and head not in applied.fetched:
        git.run("branch", "--force", f"{note.OUR_BRANCHES}{head[:12]}", head)  # The user's own commits stay reachable.
    note.save(git, replace(applied, rewriting=[old, commit]))
    options = ("--quiet", "--detach", "--no-overwrite-ignore", "--no-recurse-submodules")
    done = git.attempt("-c", "advice.detachedHead=false", "checkout", *options, commit)
    if re.search("would be overwritten|would lose untracked", done.stderr):
        note.save(git, applied)
        _require_not_in_the_way(git, ref, [line.strip() for line in done.stderr.splitlines() if line.startswith("\t")])
    require(done, "git_failed", f"git could not check out {ref} in {git.folder}.")
    return replace(applied, commit=commit)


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
        applied = read_applied(inner.folder)
        if applied.commit != commit or applied.rewriting or not inner.commit() or _lacks_submodules(inner):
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
        if read_applied(inner.folder).commit != commit or not inner.commit():
            _fetch(inner, url, commit, login, is_submodule=True)
            note.save(inner, _switch(inner, read_applied(inner.folder), commit, commit))
        _fill_submodules(inner, url, login)


def _is_users_submodule(inner: Git) -> bool:
    """`git submodule` leaves a file where we have a folder."""
    return (inner.folder / ".git").is_file()


def _remove_submodule(git: Git, name: str, ref: str) -> None:
    """git would leave its files in place, where Bazel would go on reading them."""
    inner = Git(git.folder / name)
    if not note.mark_path(inner.folder).exists():
        return
    _recover(inner)
    is_unfilled = not inner.commit() and not files_below(inner.folder)
    if not is_unfilled and (reason := find_users_work(inner, differences(inner.folder))):
        raise Refusal(
            "local_edits",
            f"{ref} no longer has the submodule {inner.folder}, and {reason}. It was kept. Move it elsewhere.",
        )
    trash = git.folder / ".git" / "headroom-trash"
    shutil.rmtree(trash, ignore_errors=True)
    inner.folder.rename(trash)
    shutil.rmtree(trash)


def _is_vacant(folder: Path) -> bool:
    """Absent or empty. A run that was killed at its very start may have left an empty .git."""
    if not os.path.lexists(folder):
        return True
    return folder.is_dir() and all(entry.name == ".git" and _is_vacant(entry) for entry in folder.iterdir())


def _require_usable(git: Git) -> None:
    folder = git.folder
    if _is_vacant(folder) or note.mark_path(folder).exists():
        return
    if not (folder / ".git").is_dir():
        raise Refusal(
            "not_a_checkout", f"{folder} is not a git clone. It was left alone. Choose another tf_checkout_dir."
        )
    if not git.commit() and not read_applied(folder).rewriting and (git.run("ls-files") or differences(folder)):
        raise Refusal(
            "not_a_checkout",
            f"{folder} is a git repository that has files and no commit, and headroom did not make it. It was left "
            "alone. Choose another tf_checkout_dir.",
        )


def _difference(applied: Applied, repo: str, ref: str, commit: str) -> str:
    if _public_name(applied.repo) != repo:
        return f"It builds {_public_name(applied.repo)}, not {repo}"
    if applied.ref != ref and not repo.startswith("folder:"):
        return f"It builds {applied.ref}, and tf_source_ref is now {ref}"
    if applied.commit != commit:
        return "The source has changed since it began"
    return "tf_source_patches or tf_source_submodules has changed since it began"


def _require_no_build(checkout: Path, difference: str) -> None:
    if Store(checkout).is_running():
        raise Refusal(
            "build_running",
            f"A build is running in {checkout}, so its source was left alone. {difference}. Follow it with "
            "playbooks/build-attach.yml, or stop it with playbooks/build-cancel.yml.",
        )
