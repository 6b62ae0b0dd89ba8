"""Running the system's tools: no shell, no expansion, no translation."""

from __future__ import annotations

import os
import shutil
import subprocess
from typing import IO

from .. import commands
from ..errors import Refusal
from ..system.text import printable

_SYSTEM_FOLDERS = ("/usr/sbin", "/usr/bin", "/sbin", "/bin")


class ToolFailed(Exception):
    def __init__(self, program: str, outcome: subprocess.CompletedProcess[str]) -> None:
        status = outcome.returncode
        ending = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        super().__init__(f"{program} {ending} ({' '.join(outcome.stdout.split()) or 'no message'})")
        self.program = program


def find_program(name: str) -> str:
    program = shutil.which(name, path=os.pathsep.join((*os.get_exec_path(), *_SYSTEM_FOLDERS)))
    if not program:
        package = "coreutils" if name == "dd" else "util-linux"
        raise Refusal("missing_tool", f"This host has no {name}. Install it (from {package}) and run again.")
    return program


def attempt(
    program: str, *arguments: str, stdin: IO[bytes] | None = None, timeout: float | None = None
) -> subprocess.CompletedProcess[str]:
    """Its `stdout` holds all that it printed."""
    outcome = commands.run(
        [find_program(program), *arguments],
        stdin=stdin or "",
        env={"LC_ALL": "C"},
        timeout=timeout,
        inherit_descriptors=True,  # The lock and the unnamed file are inheritable on purpose; nothing else is.
    )
    outcome.stdout = printable(outcome.stdout) + outcome.stderr
    return outcome


def run(program: str, *arguments: str) -> None:
    outcome = attempt(program, *arguments)
    if outcome.returncode:
        raise ToolFailed(program, outcome)
