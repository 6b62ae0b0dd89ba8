"""The ways to start the supervisor so that it outlives the connection, and to stop it."""

from __future__ import annotations

import os
import signal
import subprocess
from contextlib import suppress

from ..bazel.command_line import SYSTEM_PATH
from ..commands import CommandFailed
from ..errors import Refusal
from ..host import slurm
from ..locking import is_locked
from ..system.container import detect_container
from ..system.text import read_text
from ..waiting import wait_until
from ..workspace.spec import Spec
from ..workspace.store import Store
from .identity import has_root
from .unit import start_unit, stop_unit

_TIMEOUT_SECONDS = 120


def choose_runner(wanted: str) -> str:
    possible = has_root() and os.path.isdir("/run/systemd/system")
    if wanted == "systemd" and not possible:
        raise Refusal("no_systemd", "A systemd unit takes root and a host that runs systemd. Set the runner to auto.")
    if wanted == "auto":
        return "systemd" if possible and not detect_container() else "process"
    return wanted


def start(store: Store, spec: Spec, runner: str) -> None:
    """Returns once the supervisor has taken the build, or is queued."""
    supervisor = [spec.supervisor_python, "-I", store.program.name, "supervise"]
    store.supervisor_log.write_bytes(b"")
    store.warm.unlink(missing_ok=True)
    store.submitted.unlink(missing_ok=True)
    if runner == "slurm":
        store.submitted.touch()
        slurm.submit(store.job_name, supervisor, store.supervisor_log, spec.slurm_options)
    elif runner == "systemd":
        start_unit(store, spec, supervisor)
    else:
        _start_process(store, supervisor)
    wait_until(lambda: _is_taken(store) or "Traceback" in read_text(store.supervisor_log), _TIMEOUT_SECONDS, pause=0.05)
    if not _is_taken(store):
        raise CommandFailed(
            "supervisor_failed", "The build's supervisor did not start.", read_text(store.supervisor_log)
        )


def is_warm(store: Store) -> bool:
    return store.warm.exists() and is_locked(store.run_lock)


def wake(store: Store) -> None:
    """Returns once the waiting supervisor has taken the build, or has ended after all."""
    store.warm.unlink(missing_ok=True)
    wait_until(lambda: _is_taken(store) or not is_locked(store.run_lock), _TIMEOUT_SECONDS, pause=0.02)


def _is_taken(store: Store) -> bool:
    record = store.read_record()
    return record is None or record.starts > 0 or record.state != "running" or bool(store.slurm_state())


def stop(store: Store, runner: str | None) -> None:
    """Returns once nothing of the build is left, and nothing will restart it. None is a runner that is not known."""
    if runner in ("systemd", None) and has_root() and os.path.isdir("/run/systemd/system"):
        stop_unit(store)
    if runner == "slurm" or (runner is None and store.submitted.exists()):
        slurm.cancel(store.job_name)
    pid = read_text(store.run_lock).strip()
    if pid.isdigit() and is_locked(store.run_lock) and store.program.name in read_text(f"/proc/{pid}/cmdline"):
        with suppress(ProcessLookupError):
            os.kill(int(pid), signal.SIGTERM)
    if not wait_until(lambda: not (is_locked(store.run_lock) or store.is_running()), _TIMEOUT_SECONDS, pause=0.05):
        raise Refusal("still_running", f"The supervisor (process {pid}) did not stop in {_TIMEOUT_SECONDS} seconds.")


def _start_process(store: Store, supervisor: list[str]) -> None:
    with store.supervisor_log.open("ab") as log:
        subprocess.Popen(
            supervisor,
            cwd=store.folder,
            env={"PATH": os.pathsep.join(SYSTEM_PATH), "LANG": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
