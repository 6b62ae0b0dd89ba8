"""The folder in which a build's steps run. It is ours, so whatever they write in it is simply put back or removed."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress
from pathlib import Path

from ..commands import CommandFailed
from ..system.folders import make_writable, remove_path
from ..workspace.files import is_bazel_link
from ..workspace.git import Git, lend_objects
from ..workspace.inputs import mark_tidy
from ..workspace.store import Store
from .capture import Capture, exact_git

# Without it, Bazel would ask its registry again on every run.
_KEPT = "MODULE.bazel.lock"


def lay_out(store: Store, tree: str) -> None:
    """Make the folder hold exactly these files. One that is right already is not touched."""
    mark_tidy(store)
    store.tree_mark.parent.mkdir(parents=True, exist_ok=True)
    store.tree_mark.touch()
    git = exact_git(store.git, store.tree).with_index(store.git / "tree-index")
    try:
        _lay_out(git, tree)
    except CommandFailed:  # A step has made a folder read-only, or a killed git has left its lock.
        make_writable(store.tree)
        (store.git / "tree-index.lock").unlink(missing_ok=True)
        _lay_out(git, tree)


def _lay_out(git: Git, tree: str) -> None:
    git.run("read-tree", "--reset", "-u", tree)
    # Bazel's links stay, so that the wheels of earlier builds can be seen before this one adds its own.
    links = [name for name in git.names("ls-files", "-z", "--others") if is_bazel_link(git.folder / name)]
    git.run("clean", "-ffdxq", *(f"--exclude=/{name}" for name in (*links, _KEPT)))


def mirror_repositories(store: Store, captured: Capture) -> None:
    """Steps ask git for the version, so each repository of the checkout gets a stand-in that shares its objects."""
    for name in captured.repositories:
        original, home = Git(captured.checkout / name), store.tree / name / ".git"
        if not (home.parent.is_dir() and (commit := original.commit())):
            continue
        for entry in set(home.glob("*")) - {store.tree_mark}:
            remove_path(entry)
        for folder in ("objects/info", "refs"):
            (home / folder).mkdir(parents=True)
        lend_objects(home, [original.own_file("objects")])
        refs = original.run("for-each-ref", "--format=%(objectname) %(refname)")
        (home / "packed-refs").write_bytes(os.fsencode(refs))
        (home / "HEAD").write_text(f"{commit}\n")
        with suppress(FileNotFoundError):
            shutil.copyfile(original.own_file("shallow"), home / "shallow")
        Git(home.parent).run("read-tree", commit)


def drop_unused_files(store: Store) -> None:
    """Each capture adds the files that had changed. Those of the checkout and of the tree stay."""
    git = exact_git(store.git, store.tree)
    git.run("update-ref", "refs/built", git.with_index(store.git / "tree-index").run("write-tree").strip())
    git.run("prune", "--expire=now")


def in_tree(store: Store, word: str) -> str:
    """A command that names a script of the checkout by its full path gets the tree's copy."""
    return str(store.tree / Path(word).relative_to(store.workspace)) if store.workspace in Path(word).parents else word
