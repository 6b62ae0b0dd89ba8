"""A folder on the controller as a git commit, so that it takes the same path to the host as any repository."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import Refusal
from ..sizes import MIB, format_size
from ..system.text import printable, read_text
from ..workspace.files import committed_files, is_bytecode
from ..workspace.git import Git, private_git

LARGEST_FOLDER = 512 * MIB
RESULTS_MARK = "# headroom keeps the results of builds here.\n*\n"  # the .gitignore of such a folder
# Fixed, so that the same files always make the same commit.
_AUTHORSHIP = "".join(f"{role} headroom <> 946684800 +0000\n" for role in ("author", "committer"))


@dataclass
class Selection:
    files: list[str] = field(default_factory=list)
    repositories: list[Git] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Snapshot:
    git: Git
    commit: str
    # `base` is the commit's parent, which has the files of the user's own commit. It is empty if the user has none.
    # Otherwise `commit`, `ref` and `edited_files` describe the user's repository.
    origin: dict[str, Any]
    warnings: list[str]

    def write_bundle(self, path: Path, without_base: bool = False) -> Path:
        leaving_out = [f"^{self.origin['base']}"] if without_base and self.origin["base"] else []
        self.git.run("bundle", "create", str(path), "HEAD", *leaving_out)
        return path


def take_snapshot(folder: Path, scratch: Path) -> Snapshot:
    selection = select_files(folder, scratch)
    _require_small(folder, selection.files)
    git = private_git(scratch / "git", folder, [inner.own_file("objects") for inner in selection.repositories])
    origin = describe_origin(folder, selection.files)
    base = _commit_base(git.with_index(scratch / "base-index"), origin["commit"]) if origin else ""
    git.run("update-index", "--add", "-z", "--stdin", stdin="\0".join(selection.files))
    commit = _commit(git, base)
    git.run("update-ref", "HEAD", commit)
    return Snapshot(git, commit, {**origin, "base": base}, selection.warnings)


def select_files(folder: Path, scratch: Path) -> Selection:
    """Every file that is committed or that git would add, in submodules and nested clones too."""
    selection = Selection()
    _select(folder, "", scratch, selection)
    if not _is_in_repository(folder):
        ignored = _asked_git(folder, scratch).names("ls-files", "-z", "--others", "--ignored", "--exclude-standard")
        marks = (name for name in ignored if name.endswith("/.gitignore") and read_text(folder / name) == RESULTS_MARK)
        results = tuple(name[: -len(".gitignore")] for name in marks)
        names = [name for name in ignored if not (name.startswith(results) or is_bytecode(name))]
        if names := [name for name in names if not (folder / name).is_symlink()]:
            selection.warnings.append(
                f"{folder} is not a git repository, and its .gitignore keeps {len(names)} files from being sent, such "
                f"as {printable(names[0])}. If the build needs them, run `git init` and `git add --force .` there."
            )
    return selection


def _require_small(folder: Path, files: list[str]) -> None:
    size = sum((folder / name).lstat().st_size for name in files)
    if size > LARGEST_FOLDER:
        raise Refusal(
            "source_too_large",
            f"{folder} holds {format_size(size)}, and the limit for a folder is {format_size(LARGEST_FOLDER)}. "
            "Push it to a repository and use tf_source_repo.",
        )


def _commit_base(git: Git, users_commit: str) -> str:
    """A sparse checkout has only part of its commit, and the rest is left out."""
    absent = {entry[2:] for entry in Git(git.folder).names("ls-files", "-z", "-t") if entry.startswith("S")}
    files = committed_files(Git(git.folder), users_commit)
    git.set_entries({name: entry for name, entry in files.items() if name not in absent})
    return _commit(git, "")


def _commit(git: Git, parent: str) -> str:
    header = f"tree {git.run('write-tree')}" + (f"parent {parent}\n" if parent else "")
    return git.run("hash-object", "-t", "commit", "-w", "--stdin", stdin=f"{header}{_AUTHORSHIP}\nSnapshot\n").strip()


def describe_origin(folder: Path, files: list[str]) -> dict[str, Any]:
    """The user's own commit and ref, and the files that differ from it. Empty for a folder that has no commit."""
    git = Git(folder)
    commit = git.attempt("rev-parse", "--quiet", "--verify", "HEAD").stdout.strip()
    if not (commit and git.attempt("ls-files").stdout):
        return {}
    edited = git.names(
        "diff", "-z", "--name-only", "--relative", "--no-renames", "--ignore-submodules=none", "HEAD", "."
    )
    sent = set(files)
    edited += [name for name in git.names("ls-files", "-z", "--others") if name in sent or _is_sent_clone(name, sent)]
    ref = git.attempt("describe", "--all", "--exact-match").stdout.strip().partition("/")[2]
    return {"commit": commit, "ref": ref or commit, "edited_files": sorted(map(printable, edited))}


def _is_sent_clone(name: str, sent: set[str]) -> bool:
    return name.endswith("/") and any(file.startswith(name) for file in sent)


def _select(folder: Path, prefix: str, scratch: Path, selection: Selection) -> None:
    git = _asked_git(folder, scratch)
    if _is_in_repository(folder):
        selection.repositories.append(git)
    for name in sorted({name.rstrip("/") for name in git.names("ls-files", "-z", "-co", "--exclude-standard")}):
        path = folder / name
        if path.is_symlink() or path.is_file():
            selection.files.append(prefix + name)
        elif Git(path).exists:
            _select(path, f"{prefix}{name}/", scratch, selection)
        elif path.is_dir() and not any(path.iterdir()):
            selection.warnings.append(
                f"The submodule {printable(str(path))} is empty, and was sent so. If the build needs it, run "
                "`git submodule update --init --recursive`."
            )


def _is_in_repository(folder: Path) -> bool:
    """A folder that its repository ignores altogether is no part of it."""
    return bool(Git(folder).attempt("ls-files", "-co", "--exclude-standard", "--directory").stdout)


def _asked_git(folder: Path, scratch: Path) -> Git:
    """The folder's own git, or else the one that `git init` would make there. Both heed the user's settings."""
    if _is_in_repository(folder):
        return Git(folder)
    git = Git(folder, {"GIT_DIR": str(scratch / "empty"), "GIT_WORK_TREE": str(folder)})
    git.run("init", "--quiet", "--template=")
    return git
