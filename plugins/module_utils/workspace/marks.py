"""The mark that says that we made a folder. It is put there before anything else, and never in a stranger's."""

from __future__ import annotations

import os
from pathlib import Path

from ..system.text import read_text

_FOLDER_WAS_THERE = "The folder itself was here before, empty.\n"


def is_vacant(folder: Path) -> bool:
    """Absent or empty. A run that was killed at its very start may have left an empty .git."""
    if not os.path.lexists(folder):
        return True
    return folder.is_dir() and all(entry.name == ".git" and is_vacant(entry) for entry in folder.iterdir())


def make_marked_folder(folder: Path, mark: Path) -> None:
    """The folder is absent or empty."""
    text = _FOLDER_WAS_THERE if folder.exists() else ""
    mark.parent.mkdir(parents=True, exist_ok=True)
    mark.write_text(text)


def folder_was_there(mark: Path) -> bool:
    """Then only its contents are ours."""
    return read_text(mark) == _FOLDER_WAS_THERE


def venv_mark(venv: Path) -> Path:
    return venv / "headroom-venv-1"
