"""Removing folders that a build has made read-only."""

from __future__ import annotations

import os
import shutil
import stat
from pathlib import Path


def make_writable(folder: Path) -> None:
    """The folder and those below it. Links are not followed."""
    mode = folder.lstat().st_mode
    if mode & stat.S_IRWXU != stat.S_IRWXU:
        folder.chmod(mode | stat.S_IRWXU)
    with os.scandir(folder) as entries:
        below = [Path(entry.path) for entry in entries if entry.is_dir(follow_symlinks=False)]
    for inner in below:
        make_writable(inner)


def remove_path(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        make_writable(path)
        shutil.rmtree(path)
    else:
        path.unlink()
