"""What a compiler's callers could notice: that it takes longer, or that it prints a message twice."""

from __future__ import annotations

import platform
import re
from itertools import takewhile

from .compilers import is_compiler, value_of
from .processes import Process, read_proc, stat_fields

# A longer one guards a whole build against hanging, and that build still needs its memory governed.
_LONGEST_DEADLINE_OF_A_PROBE = 900
_DURATION = re.compile(r"(\d+\.?\d*|\.\d+)([smhd]?)")
_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
_SHELL = re.compile(r"(ba|da|a|z|k|mk)?sh|busybox")
_INTERPRETER = re.compile(r"(python|pypy|perl|ruby)[\d.]*")
# They show what a compiler prints, or keep it for a log, and decide nothing by it.
_BUILD_TOOL = re.compile(r"g?make|ninja|samu|cargo|pip[\d.]*|uv|process-wrapper|linux-sandbox")
# For each system call that can wait, the argument that holds its time limit. A sleep always has one.
_TIME_LIMIT_ARGUMENT = {
    "x86_64": {7: 2, 23: 4, 35: 0, 202: 3, 230: 2, 232: 3, 270: 4, 271: 2, 281: 3},
    "aarch64": {22: 3, 72: 4, 73: 2, 98: 3, 101: 0, 115: 2},
}.get(platform.machine(), {})
_NO_TIME_LIMIT = (0, 0xFFFFFFFF, 0xFFFFFFFFFFFFFFFF)


def would_notice_a_hold(compiler: Process) -> bool:
    """Whether it runs under a deadline, or under a shell whose job control would take a stop for an end."""
    if any(0 < _stated_deadline(caller) <= _LONGEST_DEADLINE_OF_A_PROBE for caller in compiler.ancestors()):
        return True
    child = compiler
    for caller in takewhile(lambda caller: not _BUILD_TOOL.fullmatch(caller.name), compiler.ancestors()):
        if caller.parent and _INTERPRETER.fullmatch(caller.program):
            return caller.catches_alarm or _waits_with_a_clock(caller, child)
        has_job_control = child is compiler and _group(child) != _group(caller)
        if _SHELL.fullmatch(caller.program) and (has_job_control or _has_watchdog(caller)):
            return True
        child = caller
    return False


def messages_go_to_a_log(compiler: Process) -> bool:
    """Whether its standard output and error are those of the build, and not a script's file or pipe."""
    logs = {"/dev/null"}
    for caller in compiler.ancestors():
        if _BUILD_TOOL.fullmatch(caller.name) or value_of("-m", caller.command()) == "pip" or caller.parent is None:
            logs.update(caller.open_files().values())
    files = compiler.open_files()
    return files.get(1) in logs and files.get(2) in logs


def _stated_deadline(caller: Process) -> float:
    """In seconds, or 0."""
    if caller.name in ("timeout", "gtimeout"):
        words = caller.command()
        options_with_a_value = ("-k", "-s", "--kill-after", "--signal")
        stated = [word for before, word in zip(words, words[1:]) if before not in options_with_a_value]
    elif caller.name in ("process-wrapper", "linux-sandbox"):
        words = list(takewhile(lambda word: word != "--", caller.command()))
        stated = [
            *(word[len("--timeout=") :] for word in words if word.startswith("--timeout=")),
            value_of("-T", words),
        ]
    else:
        return 0
    return _first_duration(stated)


def _first_duration(words: list[str]) -> float:
    match = next(filter(None, map(_DURATION.fullmatch, words)), None)
    return float(match[1]) * _SECONDS[match[2]] if match else 0


def _has_watchdog(shell: Process) -> bool:
    """As in `cc probe.c & (sleep 10; kill $!) &`. A script that runs several compilers is a build."""
    family = list(shell.descendants())
    compilers = [process for process in family if is_compiler(process) and not process.children]
    sleeps = [_first_duration(process.command()) for process in family if process.name == "sleep"]
    return len(compilers) == 1 and any(seconds <= _LONGEST_DEADLINE_OF_A_PROBE for seconds in sleeps)


def _waits_with_a_clock(script: Process, child: Process) -> bool:
    """As in `subprocess.run(timeout=10)`. A thread that polls several children is a build."""
    for thread, children in script.children_by_thread().items():
        if children == [child.pid]:
            number, *arguments = read_proc(script.pid, f"task/{thread}/syscall").split() or [b""]
            position = _TIME_LIMIT_ARGUMENT.get(int(number)) if number.isdigit() else None
            return position is not None and int(arguments[position], 16) not in _NO_TIME_LIMIT
    return False


def _group(process: Process) -> list[bytes]:
    return stat_fields(process.pid)[5:6]
