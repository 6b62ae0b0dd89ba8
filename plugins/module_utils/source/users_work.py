"""Whether a checkout holds anything but what we put there."""

from __future__ import annotations

from ..system.text import printable
from ..workspace.files import differences, submodules
from ..workspace.git import Git
from ..workspace.note import is_damaged, mark_path, note_path, read_note


def find_users_work(git: Git) -> str | None:
    """Why the checkout must stay, or None."""
    if reason := work_in_repository(git):
        return reason
    edits = sorted(differences(git.folder))
    return f"it has files that you added or edited: {printable(', '.join(edits[:5]))}" if edits else None


def work_in_repository(git: Git) -> str | None:
    """What is the user's in it, beside edited files."""
    if is_damaged(git.folder):
        return f"{note_path(git.folder)} is damaged, so what is yours in it cannot be told"
    if not (mark_path(git.folder).exists() and (git.folder / ".git/HEAD").exists()) or git.run("remote"):
        return "it is not a checkout that headroom made"
    note = read_note(git.folder)
    refs = set(git.run("for-each-ref", "--format=%(refname)").split()) - {f"refs/tags/{tag}" for tag in note.tags}
    # The reflog has the commits that the user made and then moved away from.
    if refs or git.run("rev-list", "--max-count=1", "--all", "--reflog", "--ignore-missing", "--not", *note.fetched):
        return "it has commits, branches, tags or stashes of yours"
    hooks = (path for path in git.folder.glob(".git/hooks/*") if path.suffix != ".sample")
    if any(hooks) or any(git.folder.glob(".git/worktrees/*")):
        return "it has git hooks or worktrees of yours"
    for name in submodules(git, git.commit()):
        inner = Git(git.folder / name)
        if inner.exists and (reason := work_in_repository(inner)):
            return f"its submodule {printable(name)} must stay, because {reason}"
    return None
