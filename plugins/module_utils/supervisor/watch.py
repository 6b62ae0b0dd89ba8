"""Run one command of a build, watching its memory, its disk and its progress, and governing its compilers."""

from __future__ import annotations

import math
import os
import shlex
import shutil
import subprocess
import threading
import time
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Mapping, Sequence

from ..redaction import mask
from ..sizes import MIB, format_size
from ..system.cgroup import read_cgroup_limits
from ..system.meminfo import read_meminfo
from ..workspace.record import Record, Sample
from ..workspace.spec import Spec
from ..workspace.store import Store
from .brake import Brake
from .counter import ActionCounter
from .governor import JobRoom, is_wedged
from .processes import ProcessTree, Usage
from .steering import Steering

_TICK_SECONDS = 0.2
_CPU_SHARE = 0.012  # Where a look is dear, looks are spaced out to stay within this.
_SAMPLES_PER_BUILD = 1000
_HEAVIEST_KEPT = 10
_WEDGED_SECONDS = 60
_MAPPED_PROGRAMS = 64 * MIB  # the code of the JVM and the compiler, which must stay in RAM too


class Stopped(Exception):
    """The supervisor was asked to stop."""


class Abandoned(Exception):
    """We ended the attempt ourselves. With a `remedy` of its own, another attempt would not help."""

    def __init__(self, cause: str, evidence: str, remedy: str = "") -> None:
        super().__init__(evidence)
        self.cause, self.remedy = cause, remedy


class Watch:
    def __init__(self, store: Store, spec: Spec, record: Record, brake: Brake, stop: threading.Event) -> None:
        self._store, self._spec, self._record, self._brake, self._stop = store, spec, record, brake, stop
        self._tree = ProcessTree()
        self._steering = Steering(store, brake)
        self._limits = read_cgroup_limits()
        self._host = read_meminfo()
        self._counter = ActionCounter(store)
        self._last_had_memory = time.monotonic()
        self._next_sample = self._highest_since_sample = 0.0
        self._heaviest = max([spec.resources.compile_memory, *record.heaviest.values()])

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
        try:
            self._watch(process, step, log, timeout)
            self._sample(step, self._look(), log)
        finally:
            self._steering.save()
        return process.returncode

    def _watch(self, process: subprocess.Popen[bytes], step: str, log: Path, timeout: float) -> None:
        deadline, cost = time.monotonic() + timeout, 0.0
        while process.poll() is None and not self._stop.is_set():
            before = time.process_time()
            self._brake.collect_orphans(process)
            usage = self._look()
            self._require_disk()
            self._require_memory(usage)
            if time.monotonic() > self._next_sample:
                self._sample(step, usage, log)
            if time.monotonic() > deadline:
                raise Abandoned("unknown", f"The {step} step did not finish in {timeout:.0f} seconds.")
            cost += (time.process_time() - before - cost) / 8
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(_TICK_SECONDS, cost / _CPU_SHARE))
        if self._stop.is_set():  # At a shutdown, Bazel may get the signal when we do. That is no failure.
            raise Stopped

    def _look(self) -> Usage:
        usage = self._tree.look(has_swap=self._host.swap_total > 0)
        actions = self._tree.actions.values()
        record = self._record
        record.peak_memory = max(record.peak_memory, usage.resident)
        record.peak_swap = max(record.peak_swap, usage.swapped)
        self._highest_since_sample = max(self._highest_since_sample, usage.resident)
        for action in actions:
            if action.name and action.size > record.heaviest.get(action.name, 0):
                record.heaviest[action.name] = action.size
                self._heaviest = max(self._heaviest, action.size)
        if len(record.heaviest) > _HEAVIEST_KEPT:
            del record.heaviest[min(record.heaviest, key=record.heaviest.__getitem__)]
        if self._spec.governor:
            self._steering.steer(actions, self._room(usage))
        return usage

    def _room(self, usage: Usage) -> JobRoom:
        budget = self._spec.resources.memory_limit
        enforced = self._limits.usable(self._host.total)
        # Held jobs move to swap only under pressure. Under a budget that nothing enforces, they stay in RAM.
        swap = self._swap_left(usage) + usage.swapped if budget >= enforced * 3 // 4 else 0
        return JobRoom(
            ram=min(budget, enforced) - usage.outside_actions - _MAPPED_PROGRAMS,
            swap=swap,
            heaviest=self._heaviest,
        )

    def _swap_left(self, usage: Usage) -> int:
        free = self._host.swap_free
        return free if self._limits.swap is None else min(free, self._limits.swap - usage.swapped)

    def _require_memory(self, usage: Usage) -> None:
        reachable = self._limits.usable(min(usage.resident + self._host.available, self._host.total))
        if not is_wedged(usage.resident, reachable, self._swap_left(usage)):
            self._last_had_memory = time.monotonic()
        elif time.monotonic() - self._last_had_memory > _WEDGED_SECONDS:
            raise Abandoned(
                "out_of_memory",
                f"The build thrashed for {_WEDGED_SECONDS} seconds at {format_size(usage.resident)}, with no RAM or "
                "swap left, and was stopped.",
            )

    def _require_disk(self) -> None:
        free, reserve = shutil.disk_usage(self._store.folder).free, self._spec.min_free_disk
        if free < reserve:
            evidence = f"{self._store.folder} has {format_size(free)} free, and {format_size(reserve)} must stay so."
            raise Abandoned("disk_full", f"Stopped before the disk filled: {evidence}")

    def _sample(self, step: str, usage: Usage, log: Path) -> None:
        self._host = read_meminfo()
        self._counter.update(log)
        held = sum(action.held for action in self._tree.actions.values())
        memory, self._highest_since_sample = int(self._highest_since_sample), 0
        now = time.time()
        running = len(self._tree.actions) - held
        sample = Sample(
            time=round(now, 1),
            step=step,
            done=self._counter.done,
            total=self._counter.total,
            memory=memory,
            swap=usage.swapped,
            running=running,
            held=held,
            extra_work_left=self._counter.extra_work_left,
            expected=self._spec.expected_actions,
        )
        self._store.add_sample(sample)
        self._next_sample = time.monotonic() + min(30, max(2, (now - self._record.started) / _SAMPLES_PER_BUILD))
