"""Check a build's outputs, in a folder that holds them and nothing else."""

from __future__ import annotations

import os
import platform
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Sequence

from ..commands import require, run
from ..errors import Refusal
from ..host import cross
from ..system.text import printable
from .archive import unpack
from .binaries import ELF

CANNOT_CHECK = "cannot_check"
_CHECK_SECONDS = 1800


@dataclass(frozen=True)
class OutputsCheck:
    code: str = ""  # a C program to compile and run
    libraries: list[str] = field(default_factory=list)  # to link it with
    command: list[str] = field(default_factory=list)


def check_outputs(archive: Path, check: OutputsCheck, architecture: str) -> str:
    """What the check printed."""
    if not (check.code or check.command):
        raise Refusal(CANNOT_CHECK, "no check is set. Give one in tf_verify_command.")
    other = cross.other_architecture(architecture)
    with tempfile.TemporaryDirectory(prefix=".check-", dir=archive.parent) as scratch:
        folder, printed = Path(scratch, "outputs"), []
        unpack(archive, folder)
        if check.code:
            program = str(Path(scratch, "check"))
            compiler = _installed([cross.tool(other, "gcc") if other else "cc"])
            linking = [f"-L{folder}/lib", f"-Wl,-rpath,{folder}/lib", *(f"-l{name}" for name in check.libraries)]
            _run([*compiler, "-Iinclude", "-x", "c", "-", "-o", program, *linking], folder, check.code)
            printed.append(_run(_runnable([program], folder, other), folder))
        if check.command:
            printed.append(_run(_runnable(check.command, folder, other), folder))
    return "\n".join(filter(None, printed))


def _runnable(command: Sequence[str], folder: Path, other: str) -> list[str]:
    if not other:
        return list(command)
    program = folder / command[0]
    if not (program.is_file() and _starts_with(program, ELF) and folder.parent in program.parents):
        raise Refusal(
            CANNOT_CHECK,
            f"it is for {other}, and this host is {platform.machine()}. Only a program that the build delivers can be "
            f"run here, and {command[0]} is not one.",
        )
    return _installed([*cross.emulator(other), *command])


def _starts_with(path: Path, magic: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(magic)) == magic


def _installed(command: list[str]) -> list[str]:
    if not shutil.which(command[0]):
        raise Refusal(CANNOT_CHECK, f"its check needs {command[0]}, which this host lacks. Install it, and run again.")
    return command


def _run(command: Sequence[str], folder: Path, stdin: str = "") -> str:
    libraries = sorted({str(path.parent) for path in folder.rglob("*.so*")})
    environment = {"LD_LIBRARY_PATH": os.pathsep.join(libraries), "TF_CPP_MIN_LOG_LEVEL": "2"}
    done = run(command, cwd=str(folder), env=environment, stdin=stdin, timeout=_CHECK_SECONDS)
    return printable(require(done, "verify_failed", "The check of the outputs failed.").strip())
