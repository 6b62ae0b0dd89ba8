"""Measure our descendants, carry out the policy's orders, and keep an account of both."""

from __future__ import annotations

import heapq
import os
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Sequence

from ..sizes import MIB
from ..waiting import wait_until
from .brake import Brake
from .callers import would_notice_a_hold
from .compilers import describe, is_compiler, whole_command
from .limits import Limits
from .peaks import read_peaks, write_peaks
from .policy import STEP, Job, Room, govern, growth_to_come, is_past_its_peak, is_wedged, peak_after_ending
from .processes import Process, ProcessTree, stat_fields
from .repeating import start_again, stays_repeatable

_SHORTEST_PAUSE = 0.1
_CPU_SHARE = 0.015  # Where a look is dear, looks are spaced out to stay within this.
_IDLE_SECONDS = 5
_WORTH_NAMING = 32 * MIB
_WORTH_REMEMBERING = 256 * MIB
_SECONDS_BETWEEN_SAVES = 30
_LARGEST_CODE = 160 * MIB  # What a process maps beyond that is its input, which the kernel can drop.


@dataclass(frozen=True)
class Usage:
    """One moment. Sizes are bytes."""

    resident: int
    swapped: int
    running: int  # compilers and linkers
    held: int
    wedged_seconds: float  # for which neither RAM nor swap has been left


@dataclass
class Account:
    limit: int = 0
    peak: int = 0
    peak_swap: int = 0
    heaviest: dict[str, int] = field(default_factory=dict)
    held: int = 0
    held_seconds: float = 0
    redone: list[str] = field(default_factory=list)
    lost_seconds: float = 0
    killed_while_held: list[str] = field(default_factory=list)
    tightest: tuple[float, str, int, int] = (0, "", 0, 0)  # the largest share of the room, its job, size and room


@dataclass(eq=False)
class _Task:
    """A compiler, or another process that is large and works by itself."""

    process: Process
    image: tuple[bytes, ...]
    name: str
    compiles: bool
    expected: int  # its peak, if that is known
    last_active: float
    stays_endable: bool
    can_end: bool = True
    has_deadline: bool = False
    next_question: float = 0  # when to ask again whether it has one
    peak: int = 0
    cpu_seconds: float = 0
    cpu_seconds_lost: float = 0
    is_held: bool = False
    is_stopped: bool = False  # held, and seen to have stopped
    held_seconds: float = 0

    def as_job(self) -> Job:
        size = self.process.size
        return Job(
            id=self.process.pid,
            size=size,
            work=self.cpu_seconds - self.cpu_seconds_lost,
            growth=growth_to_come(size, self.peak, self.expected),
            past_its_peak=is_past_its_peak(size, self.peak, self.expected),
            can_hold=self.compiles and not (self.has_deadline or self.process.has_signal),
            can_end=self.can_end,
            stays_endable=self.stays_endable,
        )


class Governor:
    """Call `look` again after each `pause`. Without a brake, it only measures."""

    def __init__(self, budget: int | None, peaks_file: Path, brake: Brake | None) -> None:
        self.tree, self.account = ProcessTree(), Account()
        self._budget, self._peaks_file, self._brake = budget, peaks_file, brake
        self._limits, self._cores = Limits(), len(os.sched_getaffinity(0))
        self._peaks = read_peaks(peaks_file)
        self._saved_peaks = dict(self._peaks)
        self._tasks: dict[Process, _Task] = {}
        self._builders: set[Process] = set()  # those that have started a compiler
        self._cost = self._standstill = 0.0
        self._last_look = self._last_save = self._last_had_memory = time.monotonic()

    @property
    def pause(self) -> float:
        return max(_SHORTEST_PAUSE, self._cost / _CPU_SHARE)

    def look(self) -> Usage:
        before, now = time.process_time(), time.monotonic()
        processes = self.tree.look()
        self._follow(processes, now)
        resident, swapped = (sum(getattr(process, part) for process in processes) for part in ("resident", "swapped"))
        reach, account = self._limits.reach(resident, swapped), self.account
        account.limit = min(reach.ram, self._budget or reach.ram)
        account.peak, account.peak_swap = max(account.peak, resident), max(account.peak_swap, swapped)
        # One that waits is left alone, and nothing waits for it.
        tasks = [task for task in self._tasks.values() if now - task.last_active < _IDLE_SECONDS]
        # Processes of one program share its code. Two programs are the usual: the build tool and the compiler.
        code = sum(heapq.nlargest(2, (min(process.mapped, _LARGEST_CODE) for process in processes)))
        others = resident + swapped - sum(task.process.size for task in tasks)
        # Held jobs move to swap only under pressure. Under a budget that nothing enforces, they stay in RAM.
        swap = reach.swap if account.limit >= reach.ram * 3 // 4 else 0
        room = Room(account.limit - others - code, swap, self._cores)
        self._note_tightest(tasks, room)
        if self._brake:
            self._steer(self._brake, tasks, room, now)
        if not is_wedged(resident, reach.ram, reach.swap - swapped):
            self._last_had_memory = now
        if now - self._last_save > _SECONDS_BETWEEN_SAVES:
            self.save()
        self._last_look, self._cost = now, self._cost + (time.process_time() - before - self._cost) / 8
        compiles = [task.is_held for task in self._tasks.values() if task.compiles]
        return Usage(resident, swapped, compiles.count(False), compiles.count(True), now - self._last_had_memory)

    def save(self) -> None:
        if self._peaks != self._saved_peaks:
            write_peaks(self._peaks_file, self._peaks)
        self._saved_peaks, self._last_save = dict(self._peaks), time.monotonic()

    def _follow(self, processes: Sequence[Process], now: float) -> None:
        alive = set(processes)
        self._builders &= alive
        for process, task in list(self._tasks.items()):
            if task.is_stopped and (process not in alive or process.has_signal):
                self.account.killed_while_held.append(task.name)
            if process not in alive or process.image != task.image or process in self._builders:
                self._finish(self._tasks.pop(process))
        for process in processes:
            if process not in self._tasks and process not in self._builders and process.parent:
                self._begin(process, now)
        for process, task in self._tasks.items():
            if task.is_held:
                task.held_seconds += now - self._last_look
            if task.is_held or process.cpu_seconds != task.cpu_seconds or process.state in (b"R", b"D"):
                task.last_active = now
            task.is_stopped = task.is_held and process.state == b"T" and not process.has_signal
            task.cpu_seconds, task.peak = process.cpu_seconds, max(task.peak, process.size)
            if task.compiles and task.peak >= _WORTH_NAMING:
                self._note_size(task)

    def _begin(self, process: Process, now: float) -> None:
        compiles = is_compiler(process)
        if compiles or process.size >= _WORTH_NAMING:
            name = describe(whole_command(process)) or process.name
            stays_endable = compiles and stays_repeatable(process)
            expected = self._peaks.get(name, 0)
            self._tasks[process] = _Task(process, process.image, name, compiles, expected, now, stays_endable)
        if compiles:
            self._builders.update(process.ancestors())

    def _finish(self, task: _Task) -> None:
        account = self.account
        account.held, account.held_seconds = (
            account.held + bool(task.held_seconds),
            account.held_seconds + task.held_seconds,
        )
        if not task.process.has_had_children and task.peak >= _WORTH_NAMING:
            self._note_size(task)
            if task.peak >= _WORTH_REMEMBERING or task.name in self._peaks:
                self._peaks[task.name] = task.peak

    def _note_size(self, task: _Task) -> None:
        heaviest = self.account.heaviest
        if task.peak > heaviest.get(task.name, 0):
            heaviest[task.name] = task.peak
            if len(heaviest) > 10:
                del heaviest[min(heaviest, key=heaviest.__getitem__)]

    def _note_tightest(self, tasks: Sequence[_Task], room: Room) -> None:
        if largest := max(tasks, key=lambda task: task.process.size, default=None):
            size, capacity = largest.process.size, max(room.capacity, 1)
            self.account.tightest = max(self.account.tightest, (size / capacity, largest.name, size, capacity))

    def _steer(self, brake: Brake, tasks: Sequence[_Task], room: Room, now: float) -> None:
        while True:
            orders = govern([task.as_job() for task in tasks], room, self._standstill)
            chosen = [task for task in tasks if task.process.pid in orders.held]
            if not [task for task in chosen if self._turns_out_to_have_a_deadline(task, now)]:
                break
        stopped = brake.hold({task.process for task in chosen})
        for task in self._tasks.values():
            task.is_held = task.process in stopped
            task.is_stopped &= task.is_held
            if task.is_held and task.process.pid in orders.ended:
                self._end(task)
        compiles = [task.is_held for task in tasks if task.compiles]
        if compiles and all(compiles):
            self._standstill += now - self._last_look
        elif all(task.compiles for task in tasks):
            self._standstill = 0

    def _turns_out_to_have_a_deadline(self, task: _Task, now: float) -> bool:
        """A script may start its clock a moment after the compiler, so the question is repeated, less and less."""
        if now >= task.next_question:
            task.has_deadline = would_notice_a_hold(task.process)
            task.next_question = now + max(0.3, 2 * task.held_seconds)
        return task.has_deadline

    def _end(self, task: _Task) -> None:
        process = task.process
        if not wait_until(lambda: stat_fields(process.pid)[3:4] == [b"T"], 0.05, pause=0.002):
            return  # It is waiting for the disk. The next look tries again.
        task.can_end = start_again(process)
        if task.can_end:
            process.read()
            self.account.redone.append(task.name)
            self.account.lost_seconds += process.cpu_seconds - task.cpu_seconds_lost
            if task.peak >= STEP:
                task.expected = max(task.expected, peak_after_ending(task.peak))
            task.image, task.cpu_seconds_lost, task.peak = process.image, process.cpu_seconds, 0
