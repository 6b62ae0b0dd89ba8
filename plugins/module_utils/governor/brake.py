"""Stopping and continuing processes, such that none stays stopped however we die."""

from __future__ import annotations

import signal
import subprocess
from typing import AbstractSet, Sequence

from .processes import Process

# Each line that the guard reads lists the stopped processes. The pipe closes when we die.
_GUARD = """
while read -r line; do stopped=$line; done
[ "$stopped" != done ] || exit 0
[ -z "$stopped" ] || kill -CONT $stopped 2>/dev/null
exec "$@"
"""


class Brake:
    def __init__(self, after_our_death: Sequence[str] = (), keep_open: Sequence[int] = ()) -> None:
        """If we die, the guard continues what is stopped, and then runs a command with these files open."""
        self._stopped: set[Process] = set()
        self.guard = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD, "headroom-guard", *after_our_death],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            bufsize=0,
            pass_fds=keep_open,
            start_new_session=True,
        )

    def hold(self, wanted: AbstractSet[Process]) -> set[Process]:
        """Stop these, and continue all others that we have stopped. Gives those that are stopped now."""
        for process in self._stopped - wanted:
            process.send(signal.SIGCONT)
            process.looks_to_skip = 0
        # Without the guard, nobody would be left to continue them.
        if wanted != self._stopped and not self._tell_guard(" ".join(str(process.pid) for process in wanted)):
            wanted = self._stopped & wanted
        for process in wanted:
            if process not in self._stopped or process.state != b"T":  # A shell's `fg` continues them all.
                process.send(signal.SIGSTOP)
        self._stopped = set(wanted)
        return self._stopped

    def dismiss(self) -> None:
        self.hold(set())
        self._tell_guard("done")
        self.guard.communicate()

    def _tell_guard(self, line: str) -> bool:
        assert self.guard.stdin is not None
        try:
            self.guard.stdin.write(f"{line}\n".encode())
        except BrokenPipeError:
            return False
        return True
