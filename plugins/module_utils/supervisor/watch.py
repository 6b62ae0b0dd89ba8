"""Run one command of a build, watching its memory, its disk and its progress, and governing its compilers."""

from __future__ import annotations

import math
import os
import shlex
import shutil
import subprocess
import time
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Mapping, Sequence

from ..bazel.counter import ActionCounter
from ..governor.brake import Brake
from ..governor.governor import Governor, Usage
from ..redaction import mask
from ..sizes import format_size
from ..workspace.record import Record, Sample
from ..workspace.spec import Spec
from ..workspace.store import Store
from .stopping import StopRequest
from .sweeping import collect_orphans, end_build_processes

_SAMPLES_PER_BUILD = 1000
_WEDGED_SECONDS = 60


class Stopped(Exception):
    """The supervisor was asked to stop."""


class Abandoned(Exception):
    """We ended the attempt ourselves. With a `remedy` of its own, another attempt would not help."""

    def __init__(self, cause: str, evidence: str, remedy: str = "") -> None:
        super().__init__(evidence)
        self.cause, self.remedy = cause, remedy


class Watch:
    def __init__(self, store: Store, spec: Spec, record: Record, brake: Brake, stop: StopRequest) -> None:
        self._store, self._spec, self._record, self._brake, self._stop = store, spec, record, brake, stop
        self._governor = Governor(spec.resources.memory_limit, store.peaks, brake if spec.governor else None)
        self._governor.account.heaviest = record.heaviest
        self._counter = ActionCounter(store)
        self._next_sample = self._highest_since_sample = 0.0

    def run(
        self,
        step: str,
        command: Sequence[str],
        environment: Mapping[str, str],
        log: Path,
        timeout: float = math.inf,
        answer: Path | None = None,
        quiet: bool = False,
    ) -> int:
        """The command's exit status. Its output goes straight to `log`, or `answer`, so that it never waits for us.

        With `quiet`, its messages go to `answer` too.
        """
        self._next_sample = 0
        self._counter.begin_step(log)
        with log.open("ab", buffering=0) as output, answer.open("wb") if answer else nullcontext(output) as stdout:
            output.write(
                os.fsencode(f"$ {' '.join(shlex.quote(mask(word, self._spec.secrets)) for word in command)}\n")
            )
            process = subprocess.Popen(
                command,
                cwd=self._store.tree,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stdout if quiet else output,
            )
            try:  # The governor knows the log by our having it open.
                self._watch(process, step, log, timeout)
                self._sample(step, self._look(), log)
            finally:
                self._governor.save()
            output.write(os.fsencode(self._what_the_governor_did()))
        return process.returncode

    def end_processes(self) -> bool:
        return end_build_processes(self._store, self._brake)

    def _what_the_governor_did(self) -> str:
        account = self._governor.account
        lines = [f"Started again to free memory: {name}" for name in account.redone]
        lines += [
            f"Something else ended the compile of {name} while it was held." for name in account.killed_while_held
        ]
        account.redone, account.killed_while_held = [], []
        return "".join(f"headroom: {line}\n" for line in lines)

    def _watch(self, process: subprocess.Popen[bytes], step: str, log: Path, timeout: float) -> None:
        deadline = time.monotonic() + timeout
        while process.poll() is None and not self._stop.is_made:
            collect_orphans(process, self._brake.guard)
            usage = self._look()
            self._require_disk()
            _require_memory(usage)
            if time.monotonic() > self._next_sample:
                self._sample(step, usage, log)
            if time.monotonic() > deadline:
                raise Abandoned("unknown", f"The {step} step did not finish in {timeout:.0f} seconds.")
            with suppress(subprocess.TimeoutExpired):
                process.wait(self._governor.pause)
        if self._stop.is_made:  # At a shutdown, Bazel may get the signal when we do. That is no failure.
            raise Stopped

    def _look(self) -> Usage:
        usage, record = self._governor.look(), self._record
        record.peak_memory = max(record.peak_memory, usage.resident)
        record.peak_swap = max(record.peak_swap, usage.swapped)
        self._highest_since_sample = max(self._highest_since_sample, usage.resident)
        return usage

    def _require_disk(self) -> None:
        free, reserve = shutil.disk_usage(self._store.folder).free, self._spec.min_free_disk
        if free < reserve:
            evidence = f"{self._store.folder} has {format_size(free)} free, and {format_size(reserve)} must stay so."
            raise Abandoned("disk_full", f"Stopped before the disk filled: {evidence}")

    def _sample(self, step: str, usage: Usage, log: Path) -> None:
        self._counter.update(log)
        memory, self._highest_since_sample = int(self._highest_since_sample), 0
        now = time.time()
        sample = Sample(
            time=round(now, 1),
            step=step,
            done=self._counter.done,
            total=self._counter.total,
            memory=memory,
            swap=usage.swapped,
            running=usage.running,
            held=usage.held,
            extra_work_left=self._counter.extra_work_left,
            is_counted=bool(self._counter.counted),
        )
        self._store.add_sample(sample)
        self._next_sample = time.monotonic() + min(30, max(2, (now - self._record.started) / _SAMPLES_PER_BUILD))


def _require_memory(usage: Usage) -> None:
    if usage.wedged_seconds > _WEDGED_SECONDS:
        raise Abandoned(
            "out_of_memory",
            f"The build thrashed for {_WEDGED_SECONDS} seconds at {format_size(usage.resident)}, with no RAM or swap "
            "left, and was stopped.",
        )
