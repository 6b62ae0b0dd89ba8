"""Ending a build's processes, such that none is ever left behind."""

from __future__ import annotations

import os
import subprocess
from contextlib import suppress

import psutil

from ..bazel.server import is_server
from ..governor.brake import Brake
from ..workspace.store import Store

# In the environment of every step: it tells their processes from any that the user started.
MARKER = "HEADROOM_BUILD"
_GRACE_SECONDS = 10


def collect_orphans(*started_here: subprocess.Popen[bytes]) -> None:
    """Bazel's client takes a server that has ended for alive until we, who adopted it, have waited for it."""
    children = {child.pid: child for child in started_here if child.returncode is None}
    with suppress(ChildProcessError):
        while ended := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            if ended.si_pid in children:
                children[ended.si_pid].wait()
            else:
                os.waitpid(ended.si_pid, 0)


def end_build_processes(store: Store, brake: Brake, keep_server: bool = False) -> bool:
    """Whether each ended when it was asked to."""
    brake.hold(set())
    spared, none_was_killed = {brake.guard.pid}, True
    for process in psutil.Process().children() if keep_server else ():
        with suppress(psutil.Error):
            if is_server(process.cmdline()):
                spared.update(member.pid for member in (process, *process.children(recursive=True)))
    for _ in range(3):  # A dying server may start one more action.
        left = [process for process in psutil.Process().children(recursive=True) if process.pid not in spared]
        if not left:
            break
        none_was_killed = _end(left) and none_was_killed
    if not keep_server:
        sweep(store)
    return none_was_killed


def sweep(store: Store) -> None:
    """End what an earlier supervisor of this workspace left running."""
    leftovers = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.uids().real == os.getuid() and process.environ().get(MARKER) == str(store.folder):
                leftovers.update([process, *process.children(recursive=True)])
    _end(list(leftovers))


def _end(processes: list[psutil.Process]) -> bool:
    for end in (psutil.Process.terminate, psutil.Process.kill):
        for process in processes:
            with suppress(psutil.Error):
                end(process)
                process.resume()
        _, processes = psutil.wait_procs(processes, timeout=_GRACE_SECONDS)
        if not processes:
            return end is psutil.Process.terminate
    return False
