"""Whether a compile gives the same result if it is started again from its beginning, and doing that."""

from __future__ import annotations

import os
import re
import stat
import time
from contextlib import suppress

from .callers import messages_go_to_a_log
from .compilers import value_of
from .processes import Process, read_proc, stat_fields
from .restart import may_be_restarted, restart

_STREAM = re.compile(r"/dev/(stdin|fd/)|/proc/\w+/fd/")
_HALF_WRITTEN = re.compile(r".*(-[0-9a-f]{8}(\.\w+)?\.tmp|\.tmp[0-9a-f]{7})")  # clang's and lld's, renamed at the end
_NO_CPU_LIMIT = re.compile(rb"Max cpu time\s+unlimited")


def stays_repeatable(compiler: Process) -> bool:
    """False for one that we may not trace, or that will soon have passed a part of its result on."""
    return may_be_restarted(compiler.pid) and compiler.program != "rustc" and value_of("-o", compiler.command()) != "-"


def start_again(compiler: Process) -> bool:
    """The compiler must be stopped. If this is false, it has lost nothing."""
    with suppress(OSError):
        half_written = [path for number, path in compiler.open_files().items() if number > 2]
        if _is_repeatable(compiler) and restart(compiler.pid):
            for path in filter(_HALF_WRITTEN.fullmatch, half_written):
                with suppress(OSError):
                    os.unlink(f"/proc/{compiler.pid}/root{path}")
            return True
    return False


def _is_repeatable(compiler: Process) -> bool:
    command = compiler.command()
    has_children = compiler.children or any(compiler.children_by_thread().values())
    # CPU time that has been used still counts after the restart.
    if has_children or compiler.is_fork or not _NO_CPU_LIMIT.search(read_proc(compiler.pid, "limits")):
        return False
    if not _inputs_can_be_read_again(compiler, command):
        return False
    if compiler.program == "rustc":
        return messages_go_to_a_log(compiler) and not _has_announced_metadata(compiler, command)
    if b"wchar: 0\n" in read_proc(compiler.pid, "io"):
        return True
    output = value_of("-o", command)
    is_file = output not in ("", "-") and not _is_stream(compiler, output)
    return is_file and (messages_go_to_a_log(compiler) or _has_printed_nothing(compiler))


def _has_printed_nothing(compiler: Process) -> bool:
    """Under ccache, its messages go to files."""
    streams = (os.stat(f"/proc/{compiler.pid}/fd/{number}") for number in (1, 2))
    return all(stat.S_ISREG(stream.st_mode) and stream.st_size == 0 for stream in streams)


def _inputs_can_be_read_again(compiler: Process, command: list[str]) -> bool:
    output = value_of("-o", command)
    named = (word.lstrip("@") for before, word in zip(command, command[1:]) if before not in ("-o", "-MT", "-MQ"))
    inputs = [word for word in named if word == "-" or not word.startswith("-")]
    changes_in_place = any(word.startswith("--incremental") for word in command)
    return not (changes_in_place or output in inputs or any(_is_stream(compiler, word) for word in inputs))


def _is_stream(compiler: Process, word: str) -> bool:
    if word == "-" or word == "/dev/stdout" or _STREAM.match(word):
        return True
    with suppress(OSError):
        return stat.S_ISFIFO(os.stat(_as_it_sees(compiler, word)).st_mode)
    return False


def _has_announced_metadata(rustc: Process, command: list[str]) -> bool:
    """From then on cargo starts the crates that read it, and it must not be told twice."""
    extra = next((word.partition("=")[2] for word in command if "extra-filename=" in word), "")
    metadata = f"{value_of('--out-dir', command) or '.'}/lib{value_of('--crate-name', command)}{extra}.rmeta"
    started = sum(map(int, stat_fields(rustc.pid)[22:23])) / os.sysconf("SC_CLK_TCK")
    age = time.clock_gettime(time.CLOCK_BOOTTIME) - started
    with suppress(FileNotFoundError):
        return os.stat(_as_it_sees(rustc, metadata)).st_ctime > time.time() - age - 2
    return False


def _as_it_sees(process: Process, path: str) -> str:
    return f"/proc/{process.pid}/{'root' if path.startswith('/') else 'cwd'}/{path}"
