"""A git working tree."""

from __future__ import annotations

import os
from pathlib import Path
from subprocess import CompletedProcess
from typing import Mapping, Sequence

from ..commands import require, run

_NEVER_ASK = {"GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0"}
_NO_BACKGROUND_WORK = ("-c", "gc.auto=0", "-c", "maintenance.auto=false")


class Git:
    def __init__(self, folder: Path, environment: Mapping[str, str] | None = None) -> None:
        self.folder = folder
        self._environment = {**_NEVER_ASK, **(environment or {})}

    @property
    def exists(self) -> bool:
        return (self.folder / ".git").exists()

    def attempt(self, *arguments: str, stdin: str = "") -> CompletedProcess[str]:
        return run(["git", *_NO_BACKGROUND_WORK, *arguments], cwd=str(self.folder), env=self._environment, stdin=stdin)

    def run(self, *arguments: str, stdin: str = "") -> str:
        return require(
            self.attempt(*arguments, stdin=stdin), "git_failed", f"git {arguments[0]} failed in {self.folder}."
        )

    def names(self, *arguments: str, stdin: str = "") -> list[str]:
        """Of a command with -z."""
        return [name for name in self.run(*arguments, stdin=stdin).split("\0") if name]

    def commit(self) -> str:
        """Empty where nothing is checked out."""
        if not self.exists:
            return ""
        # Left to search, git would pass over a half-made .git and answer for a repository further up.
        return self.attempt("--git-dir=.git", "rev-parse", "--quiet", "--verify", "HEAD").stdout.strip()

    def has(self, commit: str) -> bool:
        return self.exists and self.attempt("--git-dir=.git", "cat-file", "-e", commit).returncode == 0

    def own_file(self, name: str) -> Path:
        """A file or folder of git's own, such as `objects`. In a worktree or a submodule it is not under .git."""
        return self.folder / self.run("rev-parse", "--git-path", name).rstrip("\n")

    def with_index(self, index: Path) -> Git:
        return Git(self.folder, {**self._environment, "GIT_INDEX_FILE": str(index)})

    def set_entries(self, entries: Mapping[str, str]) -> None:
        """Put each name in the index, with its mode and its object."""
        lines = "".join(f"{entry}\t{name}\0" for name, entry in entries.items())
        self.run("update-index", "--replace", "-z", "--index-info", stdin=lines)


def private_git(home: Path, work_tree: Path, borrowed_objects: Sequence[Path] = ()) -> Git:
    """A git that keeps its data in `home`, writes nothing of its own in `work_tree`, and heeds nobody's settings."""
    settings = {"GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": os.devnull, "HOME": str(home), "XDG_CONFIG_HOME": ""}
    git = Git(work_tree, {**settings, "GIT_DIR": str(home), "GIT_WORK_TREE": str(work_tree)})
    if not (home / "HEAD").exists():
        git.run("init", "--quiet", "--template=")
    if borrowed_objects:
        lend_objects(home, borrowed_objects)
    return git


def lend_objects(home: Path, folders: Sequence[Path]) -> None:
    (home / "objects/info/alternates").write_bytes(os.fsencode("".join(f"{folder}\n" for folder in folders)))
