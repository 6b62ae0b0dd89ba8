"""Which processes are compilers or linkers, and what each is working on. No other process is ever touched."""

from __future__ import annotations

import os
import re
from typing import Sequence

from ..system.text import read_text
from .processes import Process

# The programs that do the work. A driver such as gcc or nvcc only waits for them.
_COMPILER = re.compile(
    r"cc1(plus|obj|objplus)?|f951|lto1|(clang(\+\+)?|flang(-new)?)(-[\d.]+)?([-.]real)?|rustc"
    r"|cicc|ptxas|cudafe\+\+|nvlink"
    r"|([\w-]+-(gnu\w*|musl\w*|elf|eabi)-)?ld(\.(bfd|gold|lld|mold))?|(rust-)?lld|mold"
)
_SOURCE_FILE = re.compile(r"[^-].*\.(c|cc|cpp|cxx|c\+\+|C|cu|hip|i|ii|m|mm|f|f90|F|F90|ptx)")
_NAME_ANOTHER_FILE = ("-o", "-main-file-name", "-dumpbase", "-dumpbase-ext", "-include", "-MT", "-MQ")
_TEMPORARY_PREFIX = re.compile(r".*tmpxft_[0-9a-f_]+-\d+_")  # nvcc's, which differs from run to run


def is_compiler(process: Process) -> bool:
    """By the file that runs, so that a script of such a name is none."""
    return _COMPILER.fullmatch(process.program) is not None


def value_of(option: str, command: Sequence[str]) -> str:
    return next((word for before, word in zip(command, command[1:]) if before == option), "")


def whole_command(process: Process) -> list[str]:
    """A driver hands a long command line over in a file, which it names after an @."""
    words = []
    for word in process.command():
        path = os.path.join(f"/proc/{process.pid}/cwd", word[1:])
        is_file = word.startswith("@") and os.path.isfile(path)
        words += [inner.strip("\"'") for inner in read_text(path).split()] if is_file else [word]
    return words


def describe(command: Sequence[str]) -> str:
    """The source file that a command compiles, or else its program and what that writes."""
    if crate := value_of("--crate-name", command):
        return f"crate {crate}"
    for before, word in zip(command, command[1:]):
        if before not in _NAME_ANOTHER_FILE and _SOURCE_FILE.fullmatch(word):
            # pip builds in a new folder each time, so only the end of an absolute path stays the same.
            name = _TEMPORARY_PREFIX.sub("", word)
            return "/".join(name.strip("/").split("/")[-3:]) if name.startswith("/") else name
    return " ".join(os.path.basename(word) for word in (*command[:1], value_of("-o", command)) if word)
