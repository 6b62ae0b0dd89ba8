"""Make a stopped process start its program again, with the same arguments, environment and process id.

That frees its memory, and its parent sees only one process that takes longer. It is done as a debugger calls a
function: with ptrace, the process is made to call execve.
"""

from __future__ import annotations

import ctypes
import os
import platform
import signal
import struct
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate

from .processes import read_proc, stat_fields

_POKETEXT, _CONT, _DETACH, _GETREGSET, _SETREGSET, _SEIZE, _INTERRUPT = 4, 7, 17, 0x4204, 0x4205, 0x4206, 0x4207
_TRACE_EXEC, _EVENT_EXEC, _EVENT_STOP, _ALL_THREADS = 0x10, 4, 128, 0x40000000
_GENERAL_REGISTERS = 1
_AT_ENTRY, _AT_EXECFN = 9, 31
_Registers = ctypes.c_uint64 * 34


@dataclass(frozen=True)
class _Machine:
    """The numbers are positions among the general registers."""

    elf_number: int
    call_and_trap: int  # the machine code of a system call and a breakpoint
    counter: int
    arguments: tuple[int, int, int]
    for_execve: dict[int, int]


_MACHINE = {
    # With orig_rax at -1, the kernel does not resume a system call that the stop has interrupted.
    "x86_64": _Machine(62, 0xCC050F, 16, (14, 13, 12), {10: 59, 15: 2**64 - 1}),
    "aarch64": _Machine(183, 0xD4200000_D4000001, 32, (0, 1, 2), {8: 221}),
}.get(platform.machine())


def may_be_restarted(pid: int) -> bool:
    """Whether the kernel lets us trace it, and it is a program for this processor."""
    with suppress(OSError), open(f"/proc/{pid}/mem", "r+b"), open(f"/proc/{pid}/exe", "rb") as program:
        header = program.read(20)
        return _MACHINE is not None and (header[4], header[18]) == (2, _MACHINE.elf_number)
    return False


def restart(pid: int) -> bool:
    """Whether it was done. Either way the process is left stopped, and can go on when it is continued."""
    if _MACHINE is None or not _ptrace(_SEIZE, pid, 0, _TRACE_EXEC):
        return False
    try:
        return _ptrace(_INTERRUPT, pid) and _next_event(pid) == _EVENT_STOP and _call_execve(pid, _MACHINE)
    except OSError:
        return False
    finally:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGSTOP)
        _ptrace(_DETACH, pid)


def _call_execve(pid: int, machine: _Machine) -> bool:
    auxiliary = dict(struct.iter_unpack("QQ", read_proc(pid, "auxv")))
    arrays, before = _write_pointer_arrays(pid), _Registers()
    if not (arrays and _registers(_GETREGSET, pid, before)):
        return False
    changed = _Registers(*before)
    values = {**machine.for_execve, **dict(zip(machine.arguments, (auxiliary[_AT_EXECFN], *arrays)))}
    for position, value in {**values, machine.counter: auxiliary[_AT_ENTRY]}.items():
        changed[position] = value
    # The program's first instructions never run again, so they can be overwritten.
    if not (
        _ptrace(_POKETEXT, pid, auxiliary[_AT_ENTRY], machine.call_and_trap) and _registers(_SETREGSET, pid, changed)
    ):
        return False
    while _ptrace(_CONT, pid):
        event = _next_event(pid)
        if event == _EVENT_EXEC:
            return True
        if event != _EVENT_STOP:  # execve has failed, or a signal has come.
            break
    _registers(_SETREGSET, pid, before)
    return False


def _write_pointer_arrays(pid: int) -> tuple[int, int] | None:
    """argv and envp as the kernel first laid them out, since a program may reorder the one and edit the other."""
    stat = stat_fields(pid)
    if not stat:
        return None
    stack, arguments_start, environment_start = int(stat[28]), int(stat[48]), int(stat[50])
    arguments = _addresses(arguments_start, read_proc(pid, "cmdline"))
    pointers = [*arguments, 0, *_addresses(environment_start, read_proc(pid, "environ")), 0]
    with open(f"/proc/{pid}/mem", "r+b", buffering=0) as memory:
        count, *old = struct.unpack(f"{len(pointers) + 1}Q", os.pread(memory.fileno(), 8 * len(pointers) + 8, stack))
        if count != len(arguments) or old[-1] != 0:  # It has cut one of its own strings in two.
            return None
        os.pwrite(memory.fileno(), struct.pack(f"{len(pointers)}Q", *pointers), stack + 8)
    return stack + 8, stack + 8 * (len(arguments) + 2)


def _addresses(start: int, strings: bytes) -> list[int]:
    return list(accumulate((len(string) + 1 for string in strings.split(b"\0")[:-1]), initial=start))[:-1]


def _next_event(pid: int) -> int:
    """0 for anything but one of ptrace's events. A signal that was meant for the process is sent to it again."""
    status = os.waitpid(pid, _ALL_THREADS)[1]
    if os.WIFSTOPPED(status) and not status >> 16:
        if os.WSTOPSIG(status) == signal.SIGSTOP:  # our own
            return _EVENT_STOP
        if os.WSTOPSIG(status) not in (signal.SIGTRAP, signal.SIGILL):
            os.kill(pid, os.WSTOPSIG(status))
    return status >> 16


def _registers(request: int, pid: int, registers: ctypes.Array[ctypes.c_uint64]) -> bool:
    buffer = (ctypes.c_uint64 * 2)(ctypes.addressof(registers), ctypes.sizeof(registers))
    return _ptrace(request, pid, _GENERAL_REGISTERS, ctypes.addressof(buffer))


def _ptrace(request: int, pid: int, address: int = 0, data: int = 0) -> bool:
    return bool(ctypes.CDLL(None).ptrace(request, pid, ctypes.c_void_p(address), ctypes.c_void_p(data)) == 0)
