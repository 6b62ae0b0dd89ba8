"""The processes of a build, as psutil sees them, grouped into Bazel's actions."""

from __future__ import annotations

import os
import re
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Sequence

import psutil

from ..sizes import KIB, MIB

_IDLE_SECONDS = 5
_WORTH_NAMING = 32 * MIB
_SOURCE_FILE = re.compile(r"[^-].*\.(c|cc|cpp|cxx|cu|ii|S)")
_TOOLCHAIN = re.compile(r"(\w+-linux-\w+-)?(cc1|cc1plus|lto1|as|gcc|g\+\+|clang(\+\+)?|nvcc|cicc|ptxas|l?ld)([-.].*)?")
_SWAPPED = re.compile(rb"VmSwap:\s+(\d+)")


@dataclass
class BazelAction:
    """A child of Bazel's server, and its descendants."""

    pid: int
    last_active: float
    processes: list[psutil.Process] = field(default_factory=list)
    held: bool = False
    size: int = 0
    cpu_seconds: float = 0
    name: str = ""
    named_after: int = 0
    command: list[str] = field(default_factory=list)
    peak: int = 0
    compiles: bool = False  # or links: it is running a program of the toolchain
    held_seconds: float = 0
    ended: bool = False

    @property
    def identity(self) -> str:
        """The same when Bazel starts the action again. The last argument is its script, its output or its file."""
        return self.command[-1] if self.command else str(self.pid)

    @property
    def is_worker(self) -> bool:
        return "--persistent_worker" in self.command

    def is_idle(self, now: float) -> bool:
        return now - self.last_active > _IDLE_SECONDS


@dataclass(frozen=True)
class Usage:
    """Anonymous memory only: the kernel can drop file pages when it must."""

    resident: int
    swapped: int
    outside_actions: int  # Bazel's client and server, and the supervisor


class ProcessTree:
    """Our descendants. A process is placed once, when first seen, so a look costs little on a busy host."""

    def __init__(self) -> None:
        self.actions: dict[int, BazelAction] = {}  # oldest first
        self._own = {os.getpid(): psutil.Process()}
        self._action_of: dict[int, BazelAction] = {}
        self._strangers: set[int] = set()

    def look(self, has_swap: bool) -> Usage:
        self._update_members()
        now = time.monotonic()
        resident = swapped = outside = 0
        readings: dict[int, list[_Reading]] = {pid: [] for pid in self.actions}
        for pid, process in self._own.items():
            reading = _read(process, has_swap)
            resident, swapped = resident + reading.resident, swapped + reading.swapped
            if pid in self._action_of:
                readings[self._action_of[pid].pid].append(reading)
            else:
                outside += reading.size
        for pid, action in self.actions.items():
            _update(action, readings[pid], now)
        return Usage(resident, swapped, outside)

    def _update_members(self) -> None:
        alive = set(psutil.pids())
        self._strangers &= alive
        for pid in self._own.keys() - alive:
            del self._own[pid]
            self._action_of.pop(pid, None)
        for pid in sorted(alive - self._strangers - self._own.keys()):
            self._place(pid)
        in_use = {action.pid for action in self._action_of.values()}
        self.actions = {pid: action for pid, action in self.actions.items() if pid in in_use}

    def _place(self, pid: int) -> None:
        if pid in self._own or pid in self._strangers:
            return
        try:
            process = psutil.Process(pid)
            parent = process.ppid()
            if parent:
                self._place(parent)  # Ids wrap around, so a parent may sort after its child.
            if parent not in self._own:
                if not parent or parent in self._strangers:  # Else the parent has just died: look again.
                    self._strangers.add(pid)
                return
            if parent in self._action_of:
                self._action_of[pid] = self._action_of[parent]
            elif is_bazel_server(self._own[parent]):
                # Until it runs its own program, it shows the server's memory, and no command of its own.
                if is_bazel_server(process) or process.name() == "jspawnhelper":
                    return
                self._action_of[pid] = self.actions[pid] = BazelAction(pid, time.monotonic(), command=process.cmdline())
            self._own[pid] = process
        except psutil.AccessDenied:
            self._strangers.add(pid)
        except psutil.NoSuchProcess:
            pass


@dataclass(frozen=True)
class _Reading:
    process: psutil.Process
    resident: int = 0
    swapped: int = 0
    cpu_seconds: float = 0
    waits_for_disk: bool = False
    program: str = ""

    @property
    def size(self) -> int:
        return self.resident + self.swapped


def _read(process: psutil.Process, has_swap: bool) -> _Reading:
    try:
        with process.oneshot():
            memory, times = process.memory_info(), process.cpu_times()
            return _Reading(
                process,
                resident=memory.rss - memory.shared,
                swapped=_swapped(process.pid) if has_swap else 0,
                cpu_seconds=times.user + times.system + times.children_user + times.children_system,
                waits_for_disk=process.status() == psutil.STATUS_DISK_SLEEP,
                program=process.name(),
            )
    except (psutil.Error, OSError):
        return _Reading(process)


def _swapped(pid: int) -> int:
    # psutil has this only from smaps, which walks every page of the process.
    with open(f"/proc/{pid}/status", "rb") as status:
        match = _SWAPPED.search(status.read())
    return int(match[1]) * KIB if match else 0


def _update(action: BazelAction, readings: Sequence[_Reading], now: float) -> None:
    action.processes = [reading.process for reading in readings]
    action.size = sum(reading.size for reading in readings)
    action.peak = max(action.peak, action.size)
    cpu_seconds = sum(reading.cpu_seconds for reading in readings)
    if action.held or cpu_seconds != action.cpu_seconds or any(reading.waits_for_disk for reading in readings):
        action.last_active = now
    action.cpu_seconds = cpu_seconds
    largest = max(readings, key=lambda reading: reading.size)
    action.compiles = any(_TOOLCHAIN.fullmatch(reading.program) for reading in readings)
    settled = largest.process.pid == action.named_after or _SOURCE_FILE.fullmatch(action.name)
    if largest.size >= _WORTH_NAMING and not settled:
        with suppress(psutil.Error):
            action.name, action.named_after = describe(largest.process.cmdline()), largest.process.pid


def describe(command: Sequence[str]) -> str:
    """The source file that a command compiles, or else its program and what that writes."""
    source = next(filter(_SOURCE_FILE.fullmatch, command), None)
    output = command[command.index("-o") + 1 :][:1] if "-o" in command else []
    return source or " ".join(os.path.basename(word) for word in (*command[:1], *output))


def is_bazel_server(process: psutil.Process) -> bool:
    return any(word.endswith("A-server.jar") for word in process.cmdline())
