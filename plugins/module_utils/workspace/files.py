"""The files of a working tree, as they are on disk, and how they differ from the commit."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import Iterator

from .git import Git

_SUBMODULE_MODE = "160000"


def walk(folder: Path, prefix: str = "") -> Iterator[str]:
    """Every file and link below, and each repository's .git without its contents. Links are not followed."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name == ".git" or entry.is_symlink() or entry.is_file():
                yield prefix + entry.name
            elif entry.is_dir():
                yield from walk(Path(entry.path), f"{prefix}{entry.name}/")


def files_below(folder: Path, prefix: str = "") -> list[str]:
    return [name for name in walk(folder, prefix) if not (is_git_folder(name) or is_bytecode(name))]


def is_git_folder(name: str) -> bool:
    return name == ".git" or name.endswith("/.git")


def is_bytecode(name: str) -> bool:
    return name.endswith(".pyc") and os.path.basename(os.path.dirname(name)) == "__pycache__"


def is_bazel_link(path: Path) -> bool:
    """Such as bazel-bin, under whatever --symlink_prefix."""
    return path.is_symlink() and "/execroot/" in os.readlink(path)


def differences(folder: Path) -> dict[str, bool]:
    """Each file that is not as the commit has it, and whether git tracks it.

    Bazel reads what git ignores, and what lies in submodules and nested clones, so all that counts too.
    """
    git = Git(folder)
    found = {}
    for name in git.names("ls-files", "-z", "--others"):
        inside = files_below(folder / name, name) if name.endswith("/") else [name]
        found.update(dict.fromkeys(inside or [name], False))
    status = git.names("status", "--porcelain", "-z", "--untracked-files=no", "--no-renames", "--ignore-submodules")
    found.update({entry[3:]: True for entry in status})
    for entry in git.names("ls-files", "-z", "--stage", "-v"):
        details, _, name = entry.partition("\t")
        flag, mode, object_id, _ = details.split()
        if mode == _SUBMODULE_MODE:
            found.update(_differences_of_submodule(folder, name, object_id))
        elif flag != "H" and git.attempt("hash-object", "--", name).stdout.strip() not in ("", object_id):
            found[name] = True  # git was told to assume that it is unchanged.
    return {name: tracked for name, tracked in found.items() if not (is_bytecode(name) or is_bazel_link(folder / name))}


def _differences_of_submodule(parent: Path, name: str, commit: str) -> dict[str, bool]:
    checked_out = Git(parent / name).commit()
    if not checked_out:
        return dict.fromkeys(files_below(parent / name, f"{name}/"), False)
    found = {f"{name}/{inner}": tracked for inner, tracked in differences(parent / name).items()}
    if checked_out != commit:
        found[name] = True
    return found


def submodules(git: Git, commit: str) -> dict[str, str]:
    """The commit of each, by its path."""
    if not commit or git.attempt("cat-file", "-e", f"{commit}:.gitmodules").returncode != 0:
        return {}
    entries = (entry.partition("\t") for entry in git.names("ls-tree", "-r", "-z", commit))
    return {name: details.split()[2] for details, _, name in entries if details.startswith(_SUBMODULE_MODE)}


def committed_files(git: Git, commit: str, prefix: str = "") -> dict[str, str]:
    """The mode and the object of each file of a commit, by its name. A submodule that is here stands for its files."""
    files = {}
    for entry in git.names("ls-tree", "-r", "-z", commit):
        details, _, name = entry.partition("\t")
        mode, _, object_id = details.split()
        if mode != _SUBMODULE_MODE:
            files[prefix + name] = f"{mode} {object_id}"
        elif (inner := Git(git.folder / name)).has(object_id):
            files.update(committed_files(inner, object_id, f"{prefix}{name}/"))
    return files
