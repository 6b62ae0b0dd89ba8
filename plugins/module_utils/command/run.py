"""`headroom run`: the command behaves as it would by itself, and its compilers are governed."""

from __future__ import annotations

import hashlib
import os
import re
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Iterable, Sequence

from ..bazel.server import servers_of_folder
from ..errors import Refusal
from ..governor.brake import Brake
from ..governor.governor import Governor
from ..governor.processes import adopt_orphans, read_proc
from ..system.text import read_text
from .summary import does_not_fit, summarize

_PASSED_ON = {signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGUSR1, signal.SIGUSR2}
_SECONDS_OF_THRASHING_BEFORE_A_WORD = 30


def run(command: Sequence[str], memory: int | None) -> int:
    """The command's exit status. If a signal has killed it, the same signal kills us."""
    adopt_orphans()
    brake, kills = Brake(), _kills_for_memory()
    governor = Governor(memory, _peaks_file(), brake)
    for server in servers_of_folder(Path.cwd()):  # It is nobody's child, and starts the compilers.
        governor.tree.adopt(server)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {*_PASSED_ON, signal.SIGCHLD})
    try:
        process = _start(command, mask)
        status = process.returncode = _govern(process.pid, governor, brake)
        governor.look()
    finally:
        brake.dismiss()
        governor.save()
    _say(summarize(governor.account, has_failed=status != 0, saw_a_kill=_kills_for_memory() > kills))
    if os.WIFSIGNALED(status):
        _die_of(os.WTERMSIG(status))
    return os.WEXITSTATUS(status)


def _start(command: Sequence[str], mask: Iterable[int]) -> subprocess.Popen[bytes]:
    # Python changes the locale's variables as it starts. The command must not inherit that.
    pairs = (entry.partition(b"=") for entry in read_proc(os.getpid(), "environ").split(b"\0"))
    try:
        return subprocess.Popen(
            command,
            env={name: value for name, _, value in pairs if name},
            close_fds=False,  # such as those of make's job server
            preexec_fn=lambda: signal.pthread_sigmask(signal.SIG_SETMASK, mask),
        )
    except FileNotFoundError:
        if re.search(r"[ =]", command[0]):
            advice = "so give its words separately, or use `sh -c` for a line of shell"
        else:
            advice = "so install it or give its full path"
        raise Refusal("not_found", f"There is no command {command[0]!r}, {advice}.") from None
    except OSError as error:
        raise Refusal("not_executable", f"The command {command[0]!r} cannot be run: {error.strerror}.") from None


def _govern(pid: int, governor: Governor, brake: Brake) -> int:
    has_spoken, next_look = False, 0.0
    while (status := _collect_children(pid)) is None:
        if time.monotonic() >= next_look:
            if governor.look().wedged_seconds > _SECONDS_OF_THRASHING_BEFORE_A_WORD and not has_spoken:
                _say(["Neither RAM nor swap is left, and the build hardly moves.", does_not_fit(governor.account)])
                has_spoken = True
            next_look = time.monotonic() + governor.pause
        received = signal.sigtimedwait({*_PASSED_ON, signal.SIGCHLD}, max(0, next_look - time.monotonic()))
        if received and received.si_signo in _PASSED_ON:
            brake.hold(set())
            # What comes from the terminal has reached the command too. A hang-up goes only to a session's leader.
            is_leader = received.si_signo == signal.SIGHUP and os.getsid(0) == os.getpid()
            if received.si_code <= 0 or is_leader:
                os.kill(pid, received.si_signo)
    return status


def _collect_children(command: int) -> int | None:
    """The command's status, once it has ended. Orphans of the build are our children too."""
    while (ended := os.waitpid(-1, os.WNOHANG))[0]:
        if ended[0] == command:
            return ended[1]
    return None


def _die_of(number: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(OSError):  # SIGKILL has no other action.
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {number})
    os.kill(os.getpid(), number)


def _peaks_file() -> Path:
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(cache, "headroom/peaks", f"{hashlib.sha256(os.getcwdb()).hexdigest()[:16]}.json")


def _kills_for_memory() -> int:
    return sum(map(int, re.findall(r"^oom_kill (\d+)", read_text("/proc/vmstat"), re.MULTILINE)))


def _say(lines: Sequence[str]) -> None:
    with suppress(OSError):  # A closed pipe must not change the exit status.
        os.write(sys.stderr.fileno(), os.fsencode("".join(f"headroom: {line}\n" for line in lines if line)))
