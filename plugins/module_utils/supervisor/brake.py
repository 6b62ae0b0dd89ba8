"""Stopping and continuing compilers, and ending a build's processes, such that none is ever left behind."""

from __future__ import annotations

import ctypes
import os
import subprocess
import sys
from contextlib import suppress
from typing import AbstractSet, Iterable

import psutil

from ..workspace.store import Store
from .processes import BazelAction, is_bazel_server

# In the environment of Bazel's client and server: it tells them from any that the user started.
MARKER = "HEADROOM_BUILD"
_PR_SET_CHILD_SUBREAPER = 36
_GRACE_SECONDS = 10
# Each line that the guard reads lists the stopped processes. The pipe closes however the supervisor dies.
_GUARD = """
while read -r line; do stopped=$line; done
[ "$stopped" != done ] || exit 0
[ -z "$stopped" ] || kill -CONT $stopped
exec "$@"
"""


class Brake:
    def __init__(self, store: Store, run_lock: int) -> None:
        # Bazel's server detaches itself. As a subreaper we still count it among our descendants.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        self._store = store
        self._stopped: set[psutil.Process] = set()
        # The guard shares the lock, so no new supervisor starts until it has cleared up.
        self._guard = subprocess.Popen(
            ["sh", "-c", _GUARD, "headroom-guard", sys.executable, "-I", str(store.program), "sweep"],
            stdin=subprocess.PIPE,
            bufsize=0,
            pass_fds=[run_lock],
            start_new_session=True,
        )

    def hold(self, actions: Iterable[BazelAction], held: AbstractSet[int]) -> None:
        """Stop the processes of the actions in `held`, and let all others run."""
        wanted = set()
        for action in actions:
            action.held = action.pid in held
            if action.held:
                wanted.update(action.processes)
        for process in self._stopped - wanted:
            with suppress(psutil.Error):
                process.resume()
        if wanted != self._stopped and self._tell_guard(" ".join(str(process.pid) for process in wanted)):
            for process in wanted - self._stopped:
                with suppress(psutil.Error):
                    process.suspend()
            self._stopped = wanted
        else:
            self._stopped &= wanted

    def collect_orphans(self, command: subprocess.Popen[bytes]) -> None:
        """Bazel's client takes a server that has ended for alive until we, its subreaper, have waited for it."""
        started_here = {child.pid: child for child in (command, self._guard) if child.returncode is None}
        with suppress(ChildProcessError):
            while ended := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                if ended.si_pid in started_here:
                    started_here[ended.si_pid].wait()
                else:
                    os.waitpid(ended.si_pid, 0)

    def end(self, action: BazelAction) -> None:
        """All its processes are stopped first, so that none reports the death of another, and none starts a new one."""
        action.ended = True
        processes = list(action.processes)
        for process in processes:
            with suppress(psutil.Error):
                process.suspend()
                processes += [child for child in process.children() if child not in processes]
        for process in processes:
            with suppress(psutil.Error):
                process.kill()
        psutil.wait_procs(processes, timeout=2)  # As their subreaper, we must collect the orphans.

    def end_build_processes(self, keep_server: bool = False) -> None:
        self.hold((), frozenset())
        spared = {self._guard.pid}
        for process in psutil.Process().children() if keep_server else ():
            with suppress(psutil.Error):
                if is_bazel_server(process):
                    spared.update(member.pid for member in (process, *process.children(recursive=True)))
        for _ in range(3):  # A dying server may start one more action.
            left = [process for process in psutil.Process().children(recursive=True) if process.pid not in spared]
            if not left:
                break
            _end(left)
        if not keep_server:
            sweep(self._store)

    def dismiss_guard(self) -> None:
        self._tell_guard("done")
        self._guard.communicate()

    def _tell_guard(self, line: str) -> bool:
        """False if the guard is gone. Nothing is stopped then, since nobody would be left to continue it."""
        assert self._guard.stdin is not None
        try:
            self._guard.stdin.write(f"{line}\n".encode())
        except BrokenPipeError:
            return False
        return True


def sweep(store: Store) -> None:
    """End what an earlier supervisor of this workspace left running."""
    leftovers = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.uids().real == os.getuid() and process.environ().get(MARKER) == str(store.folder):
                leftovers.update([process, *process.children(recursive=True)])
    _end(list(leftovers))


def _end(processes: list[psutil.Process]) -> None:
    for end in (psutil.Process.terminate, psutil.Process.kill):
        for process in processes:
            with suppress(psutil.Error):
                end(process)
                process.resume()
        _, processes = psutil.wait_procs(processes, timeout=_GRACE_SECONDS)
