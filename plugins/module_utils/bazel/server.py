"""Finding Bazel's server, which outlives the command that started it."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import Sequence

from ..governor.processes import Process


def is_server(command: Sequence[str]) -> bool:
    return any(word.endswith("A-server.jar") for word in command)


def servers_of_folder(folder: Path) -> list[int]:
    """This user's, whose workspace holds the folder."""
    options = {f"--workspace_directory={place}" for place in (folder, *folder.parents)}
    found = []
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        command = Process(pid).command()
        with suppress(OSError):
            if is_server(command) and options & set(command) and os.stat(f"/proc/{pid}").st_uid == os.getuid():
                found.append(pid)
    return found
