"""Which compiles to hold and which to start again, as a pure function of what they use.

Nearly all compiles are light, so little is reserved and all run until memory is nearly gone. From then on, only the one
that has done the most work is sure to run, so the build always moves forward. Holding a compile frees none of its
memory. If memory runs out all the same, the one whose loss costs least is started again.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Sequence

from ..sizes import MIB

# What a compiler may add between two looks.
STEP = 48 * MIB
_LARGEST_RESERVE = 400 * MIB
_USUAL_PEAK = 256 * MIB
_WORTH_ENDING = 16 * MIB
# A large process that is no compiler may be waiting for a compile, however busy it looks.
LONGEST_STANDSTILL = 300


@dataclass(frozen=True)
class Job:
    id: int
    size: int  # in RAM and in swap
    work: float = 0  # the CPU seconds that an ending would lose
    growth: int = 0  # what it is expected to add still
    past_its_peak: bool = False
    can_hold: bool = True  # false for all but compilers and linkers, and for those under a deadline
    can_end: bool = True
    stays_endable: bool = True


@dataclass(frozen=True)
class Room:
    """What the jobs may use between them."""

    ram: int
    swap: int
    cores: int

    @property
    def capacity(self) -> int:
        return self.ram + self.swap


@dataclass(frozen=True)
class Orders:
    held: frozenset[int] = frozenset()
    ended: frozenset[int] = frozenset()  # These are held too.


def is_wedged(resident: int, limit: int, swap_left: int) -> bool:
    """With no swap left, the kernel may evict and reread the compiler's own code for hours sooner than kill it."""
    return swap_left < STEP and limit - resident < min(STEP, limit // 25)


def is_past_its_peak(size: int, peak_so_far: int, earlier_peak: int) -> bool:
    """A compiler peaks once, when it has parsed its file, and then sheds much of its memory."""
    return size < peak_so_far * 0.8 and peak_so_far > earlier_peak * 0.8


def growth_to_come(size: int, peak_so_far: int, earlier_peak: int) -> int:
    """Up to its peak in an earlier run. For a file that has not been seen before, a third more is a guess."""
    if is_past_its_peak(size, peak_so_far, earlier_peak):
        return 0
    return max(0, earlier_peak - size) if earlier_peak else size // 3


def peak_after_ending(size: int) -> int:
    """A guess, for a job that was ended while it still grew."""
    return size * 3 // 2


def govern(jobs: Sequence[Job], room: Room, standstill: float = 0) -> Orders:
    """`standstill` is the seconds for which every compile has been held."""
    compiles = sorted((job for job in jobs if job.can_hold), key=lambda job: -job.work)
    if not compiles:
        return Orders()
    sure = [job for job in jobs if not job.can_hold]
    if compiles[0].size >= max((job.size for job in sure), default=0) or standstill >= LONGEST_STANDSTILL:
        sure.append(compiles.pop(0))
    free = room.capacity - sum(job.size for job in jobs)
    ended = _to_free_memory(compiles, free)
    free += sum(job.size for job in compiles if job.id in ended)
    held = _to_hold(sure, [job for job in compiles if job.id not in ended], room, free)
    return Orders(frozenset(held | ended), frozenset(ended))


def _to_free_memory(followers: Sequence[Job], free: int) -> set[int]:
    worth_ending = (job for job in followers if job.can_end and job.size >= _WORTH_ENDING)
    ended = set()
    for job in sorted(worth_ending, key=lambda job: job.work / job.size):
        if free < STEP:
            ended.add(job.id)
            free += job.size
    return ended


def _to_hold(sure: Sequence[Job], followers: Sequence[Job], room: Room, free: int) -> set[int]:
    running, held = list(sure), set()
    is_crowded = sum(max(job.size + job.growth, _USUAL_PEAK) for job in (*sure, *followers)) > room.capacity
    # Overdrawing the first means a kill. Overdrawing the second means thrashing, while held jobs can rest in swap.
    uncommitted = free - STEP * len(sure)
    unused_ram = room.ram - sum(job.size + STEP for job in sure)
    heavy_growth = sum(job.growth for job in sure if _is_heavy(job, room))
    is_growing = any(not job.past_its_peak for job in sure)
    for job in followers:
        reserve = _reserve(job, room, heavy_growth) if is_growing or heavy_growth else 0
        # Holding a job that has stopped growing would save nothing, and it frees its memory by finishing.
        fits = (job.past_its_peak or uncommitted - reserve >= STEP) and unused_ram >= job.size + STEP
        if fits and not (is_crowded and len(running) >= room.cores):
            running.append(job)
            uncommitted -= STEP
            unused_ram -= job.size + STEP
            heavy_growth += job.growth if _is_heavy(job, room) else 0
        else:
            held.add(job.id)
    return held


def _reserve(job: Job, room: Room, heavy_growth: int) -> int:
    """What this job must leave for those ahead of it. A light one is cheap to end, so it need leave little."""
    if not job.stays_endable:
        return max(heavy_growth, room.capacity // 3)
    usual = min(_LARGEST_RESERVE, room.capacity // 8) - STEP
    return max(usual, heavy_growth if _is_heavy(job, room) else 0, 0)


def _is_heavy(job: Job, room: Room) -> bool:
    return job.size + job.growth > room.capacity // 3
