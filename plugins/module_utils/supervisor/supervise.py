"""The detached process that sees a build through: attempts, diagnoses, retries, and the record of it all."""

from __future__ import annotations

import os
import sys
import time
import traceback
from contextlib import suppress
from dataclasses import asdict, replace

from ..governor.brake import Brake
from ..governor.processes import adopt_orphans
from ..host import slurm
from ..locking import locked
from ..plan.sizing import size_build, was_resized
from ..redaction import mask, quote
from ..sizes import MIB
from ..system.meminfo import read_meminfo
from ..triage.diagnose import Diagnosis, render
from ..workspace.record import EXIT_UNSETTLED, Attempt, Record
from ..workspace.spec import Resources
from ..workspace.store import Store
from .manifest import keep
from .retry import Failure, GiveUp, decide
from .steps import BuildStepFailed, Steps
from .stopping import StopRequest
from .sweeping import end_build_processes, sweep
from .verdicts import diagnose_error, diagnose_step, known_cause, with_the_releases_tools
from .watch import Abandoned, Stopped, Watch
from .with_bazel import BazelBuild, Server
from .with_command import build_with_command

MOST_RESTARTS = 8
_LEAST_FREE_WHILE_WARM = 512 * MIB
_OUTCOMES_BEFORE_AN_EDIT = ("succeeded", "compile_error", "test_failed")


def supervise(store: Store) -> int:
    """The exit status, which tells systemd whether the unit is still needed."""
    stop = StopRequest()
    with locked(store.run_lock) as lock:
        os.ftruncate(lock, 0)
        os.write(lock, f"{os.getpid()}\n".encode())
        store.warm.unlink(missing_ok=True)
        sweep(store)
        adopt_orphans()
        # The guard shares the lock, so no new supervisor starts until it has cleared up.
        brake, server = Brake([sys.executable, "-I", str(store.program), "sweep"], [lock]), Server()
        try:
            return _serve(store, brake, server, stop)
        finally:
            end_build_processes(store, brake)
            brake.dismiss()


def _serve(store: Store, brake: Brake, server: Server, stop: StopRequest) -> int:
    while (record := store.read_record()) and record.state == "running" and record.runner != "auto":
        spec = store.read_spec()
        if record.runner == "systemd" and was_resized(spec.machine):
            return EXIT_UNSETTLED  # The unit's memory limit is wrong now, and only a controller can change that.
        Supervisor(store, record, brake, server, stop).run()
        if record.state == "running":
            return EXIT_UNSETTLED
        if not (server.analysed and _is_woken(store, spec.keep_warm, stop)):
            break
    return 0


def _is_woken(store: Store, seconds: int, stop: StopRequest) -> bool:
    """Keep Bazel's server for the next build, unless the host needs its memory."""
    store.warm.touch()
    deadline = time.monotonic() + seconds
    while store.warm.exists():
        if stop.comes_within(0.05) or time.monotonic() > deadline or read_meminfo().available < _LEAST_FREE_WHILE_WARM:
            return False
    return True


class Supervisor:
    def __init__(self, store: Store, record: Record, brake: Brake, server: Server, stop: StopRequest) -> None:
        self._store, self._record, self._brake, self._server, self._stop = store, record, brake, server, stop
        self._spec = store.read_spec()
        if record.runner == "slurm" and (allocated := slurm.allocation(os.environ)):
            self._spec = replace(self._spec, resources=size_build(self._spec.fixed, *allocated))

    def run(self) -> None:
        """When asked to stop, this leaves the record at "running": the build can be resumed."""
        try:
            self._count_start()
            self._attempt_until_settled()
        except Stopped:
            pass
        except Abandoned as abandoned:
            diagnosis = known_cause(abandoned.cause, quote(str(abandoned)))
            self._fail(replace(diagnosis, remedy=abandoned.remedy), GiveUp())
        except Exception as error:  # A failure of ours must end as a failed build, not as an endless restart.
            with suppress(OSError):
                traceback.print_exc()
            self._fail(diagnose_error(error), GiveUp())
        finally:
            is_settled = self._record.state != "running" and bool(self._record.attempts)
            self._end_processes(is_settled and self._record.attempts[-1].outcome in _OUTCOMES_BEFORE_AN_EDIT)
            self._store.ballast.unlink(missing_ok=True)
            self._store.write_record(self._record)

    def _end_processes(self, expects_edit: bool) -> None:
        keep_server = expects_edit and self._spec.keep_warm > 0 and self._record.runner != "slurm"
        end_build_processes(self._store, self._brake, keep_server)
        if not keep_server:
            self._server.analysed = None

    def _count_start(self) -> None:
        """A build that brings its host down must not do so for ever."""
        self._record.starts += 1
        if self._record.starts > 1 + MOST_RESTARTS:
            raise Abandoned(
                "interrupted",
                f"The build was resumed {MOST_RESTARTS} times with nobody attending, and was interrupted again.",
                "Find out what keeps stopping it (`journalctl -b -1`). Running the playbook again resumes it.",
            )

    def _attempt_until_settled(self) -> None:
        resources = self._spec.resources
        causes: list[str] = []
        while diagnosis := self._attempt(resources):
            attempt = self._record.attempts[-1]
            attempt.finished, attempt.outcome = time.time(), diagnosis.cause
            peak = self._record.peak_memory + self._record.peak_swap
            failure = Failure(
                diagnosis.cause, diagnosis.confidence == "confirmed", causes, peak, read_meminfo().swap_total
            )
            decision = decide(failure, resources, self._spec.max_attempts - len(causes) - 1)
            attempt.next_step = decision.why
            if isinstance(decision, GiveUp):
                self._fail(diagnosis, decision)
                return
            self._end_processes(expects_edit=False)
            resources, causes = decision.resources, [*causes, diagnosis.cause]
            self._spec = replace(self._spec, resources=resources)
            self._store.write_spec(self._spec)  # A supervisor that systemd restarts goes on from here.
            self._store.write_record(self._record)
            if self._stop.comes_within(decision.delay):
                raise Stopped

    def _attempt(self, resources: Resources) -> Diagnosis | None:
        """None if it succeeded."""
        store, record = self._store, self._record
        attempt = Attempt(time.time(), resources)
        record.attempts.append(attempt)
        store.write_record(record)
        log = store.log(len(record.attempts))
        log.touch(mode=0o600)  # Other programs print into it, secrets too.
        watch = Watch(store, self._spec, record, self._brake, self._stop)
        steps, tree = Steps(store, self._spec, watch, log), record.fingerprint.edits
        try:
            if self._spec.recipe.command:
                self._server.analysed = None
                made = build_with_command(steps, tree)
            else:
                made = BazelBuild(steps, self._server).build(tree)
        except BuildStepFailed as failure:
            return with_the_releases_tools(diagnose_step(log, attempt.started, failure), self._spec, store.tree)
        except Abandoned as abandoned:
            if abandoned.remedy:
                raise
            return known_cause(abandoned.cause, str(abandoned))
        attempt.finished, attempt.outcome = time.time(), "succeeded"
        record.finished = attempt.finished
        keep(store, self._spec, record, made, steps.environment)
        record.state = "succeeded"
        return None

    def _fail(self, diagnosis: Diagnosis, decision: GiveUp) -> None:
        record, secrets = self._record, self._spec.secrets
        diagnosis = replace(
            diagnosis,
            evidence=tuple(mask(line, secrets) for line in diagnosis.evidence),
            remedy=mask(diagnosis.remedy, secrets),
        )
        if decision.why:
            diagnosis = replace(diagnosis, remedy=decision.why, notes=(*diagnosis.notes, diagnosis.remedy))
        if record.attempts:
            record.attempts[-1].outcome = diagnosis.cause
            record.attempts[-1].finished = record.attempts[-1].finished or time.time()
        record.state, record.finished, record.more_swap = "failed", time.time(), decision.more_swap
        record.diagnosis = asdict(diagnosis)
        record.summary = f"{render(diagnosis)}\n{'Log:':<10}{self._store.log(len(record.attempts))}"
