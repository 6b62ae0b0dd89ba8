"""Our descendants, read straight from /proc. psutil would cost several times as much for each look."""

from __future__ import annotations

import ctypes
import os
import re
import signal
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Iterator

from ..sizes import KIB

_PR_SET_CHILD_SUBREAPER = 36
_PF_FORKNOEXEC = 0x40
_TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
_LOOKS_BETWEEN_READINGS_OF_A_SLEEPER = 8
_STATUS = re.compile(rb"\n(VmRSS|RssFile|VmSwap|ShdPnd|SigBlk|SigCgt):\s+(\w+)")


def adopt_orphans() -> None:
    """A build's server detaches itself. After this, it stays among our descendants."""
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def read_proc(pid: int, name: str) -> bytes:
    """Empty if the process has gone, or is not ours to read."""
    try:
        with open(f"/proc/{pid}/{name}", "rb", buffering=0) as file:
            return file.readall()
    except OSError:
        return b""


def stat_fields(pid: int) -> list[bytes]:
    """Numbered as in proc(5), so that [3] is the state. Empty if the process has gone."""
    head, _, rest = read_proc(pid, "stat").rpartition(b")")
    return [b"", b"", head.partition(b"(")[2], *rest.split()] if rest else []


@dataclass(eq=False)
class Process:
    pid: int
    parent: Process | None = None
    children: set[Process] = field(default_factory=set)
    has_had_children: bool = False
    name: str = ""  # the kernel's, which for a script is the script's
    program: str = ""  # the name of the file that runs, which for a script is its interpreter's
    image: tuple[bytes, ...] = ()  # changes whenever the process starts another program
    state: bytes = b""
    is_fork: bool = False  # a copy of its parent that has started no program of its own
    resident: int = 0  # what only swap could take
    mapped: int = 0  # of files, such as its code
    swapped: int = 0
    cpu_seconds: float = 0
    has_signal: bool = False  # one that waits until the process runs again
    catches_alarm: bool = False
    looks_to_skip: int = 0

    @property
    def size(self) -> int:
        return self.resident + self.swapped

    def command(self) -> list[str]:
        return os.fsdecode(read_proc(self.pid, "cmdline")).split("\0")[:-1]

    def ancestors(self) -> Iterator[Process]:
        process = self.parent
        while process:
            yield process
            process = process.parent

    def descendants(self) -> Iterator[Process]:
        for child in self.children:
            yield child
            yield from child.descendants()

    def open_files(self) -> dict[int, str]:
        files = {}
        with suppress(OSError):
            for number in os.listdir(f"/proc/{self.pid}/fd"):
                with suppress(OSError):
                    files[int(number)] = os.readlink(f"/proc/{self.pid}/fd/{number}")
        return files

    def children_by_thread(self) -> dict[str, list[int]]:
        """As they are at this moment. A kernel need not list them."""
        with suppress(OSError):
            return {
                thread: list(map(int, read_proc(self.pid, f"task/{thread}/children").split()))
                for thread in os.listdir(f"/proc/{self.pid}/task")
            }
        return {}

    def send(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.kill(self.pid, number)

    def read(self) -> None:
        stat, status = stat_fields(self.pid), dict(_STATUS.findall(read_proc(self.pid, "status")))
        if not stat or b"VmRSS" not in status:
            self.state, self.resident, self.mapped, self.swapped = b"Z", 0, 0, 0
            return
        is_new, image = not self.image, (stat[2], stat[26], stat[28])
        if image != self.image:
            self.image, self.name, self.program = image, os.fsdecode(stat[2]), ""
            with suppress(OSError):
                self.program = os.path.basename(os.readlink(f"/proc/{self.pid}/exe"))
        cpu_seconds = (int(stat[14]) + int(stat[15])) / _TICKS_PER_SECOND
        is_waiting = (stat[3], cpu_seconds) == (self.state, self.cpu_seconds) and (self.children or stat[3] == b"T")
        self.looks_to_skip = _LOOKS_BETWEEN_READINGS_OF_A_SLEEPER if is_waiting else 0
        self.state, self.cpu_seconds, self.is_fork = stat[3], cpu_seconds, bool(int(stat[9]) & _PF_FORKNOEXEC)
        self.mapped, self.swapped = (int(status.get(name, 0)) * KIB for name in (b"RssFile", b"VmSwap"))
        self.resident = int(status[b"VmRSS"]) * KIB - self.mapped
        if is_new and self.is_fork:  # It shows its parent's memory, and is most likely about to start a program.
            self.resident = self.mapped = self.swapped = 0
        pending, blocked, caught = (int(status.get(name, b"0"), 16) for name in (b"ShdPnd", b"SigBlk", b"SigCgt"))
        self.has_signal = bool(pending & ~blocked & ~_bit(signal.SIGSTOP) & ~_bit(signal.SIGTSTP))
        self.catches_alarm = bool(caught & _bit(signal.SIGALRM))


def _bit(signal_number: int) -> int:
    return 1 << (signal_number - 1)


class ProcessTree:
    """A process is placed once, when it is first seen, so a look costs little on a busy host."""

    def __init__(self) -> None:
        self._root = Process(os.getpid())
        self._members = {str(self._root.pid): self._root}
        self._strangers: set[str] = set()

    def adopt(self, pid: int) -> None:
        """Count a process that we did not start, and all that it starts."""
        self._members.setdefault(str(pid), Process(pid))
        self._strangers.clear()

    def look(self) -> list[Process]:
        alive = set(os.listdir("/proc"))
        self._strangers &= alive
        for name in self._members.keys() - alive:
            self._forget(self._members.pop(name))
        for name in alive - self._strangers - self._members.keys():
            self._place(name)
        for process in self._members.values():
            if process.looks_to_skip:
                process.looks_to_skip -= 1
            else:
                process.read()
        return [process for process in self._members.values() if process.state != b"Z"]

    def _forget(self, process: Process) -> None:
        if process.parent:
            process.parent.children.discard(process)
            process.parent.looks_to_skip = 0
        for child in process.children:
            child.parent = self._root
            self._root.children.add(child)

    def _place(self, name: str) -> None:
        if name in self._members or name in self._strangers:
            return
        stat = stat_fields(int(name)) if name.isdigit() else []
        if not stat or stat[4] == b"0":
            self._strangers.add(name)
            return
        parent_name = stat[4].decode()
        self._place(parent_name)
        if parent := self._members.get(parent_name):
            self._members[name] = Process(int(name), parent)
            parent.children.add(self._members[name])
            parent.has_had_children = True
        elif stat_fields(int(name))[4:5] == stat[4:5]:  # Else its parent has just died, and it may be ours now.
            self._strangers.add(name)
