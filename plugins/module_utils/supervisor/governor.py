"""Which of Bazel's actions to hold and which to end, as a pure function of what they use.

Nearly all compiles are light, so little is reserved and all jobs run until memory is nearly gone. From then on, only
the largest job is sure to run. It is never held or ended, so the build always moves forward. Stopping a process frees
none of its memory, so if memory runs out all the same, the job whose loss costs least is ended and done again later.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Sequence

from ..sizes import MIB

# What a compiler may add between two looks.
STEP = 48 * MIB
_LARGEST_RESERVE = 400 * MIB
# Any action may have a deadline, or be what another one waits for. A compiler has neither, as a rule.
LONGEST_HOLD = 20
LONGEST_HOLD_OF_A_COMPILE = 300
_SHORTEST_HOLD_BEFORE_ENDING = 3


@dataclass(frozen=True)
class Job:
    """One of Bazel's actions, with all its processes."""

    id: int
    size: int  # in RAM and in swap
    idle: bool = False  # free to run, yet doing nothing: a persistent worker, or one that waits for another
    growth: int = 0  # what it is expected to add still
    cpu_seconds: float = 0
    held_seconds: float = 0
    compiles: bool = True
    can_end: bool = True
    ended_before: bool = False
    exempt: bool = False  # holding or ending it has gone wrong before
    past_its_peak: bool = False


@dataclass(frozen=True)
class JobRoom:
    """What the jobs may use between them."""

    ram: int
    swap: int
    heaviest: int  # the size that any one of them may turn out to need


@dataclass(frozen=True)
class Orders:
    held: frozenset[int] = frozenset()
    ended: frozenset[int] = frozenset()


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


def govern(oldest_first: Sequence[Job], room: JobRoom) -> Orders:
    leader = _leader(oldest_first)
    if leader is None:
        return Orders()
    ended = _to_free_memory(oldest_first, leader, room)
    jobs = [job for job in oldest_first if job.id not in ended]
    held = set(choose_held(jobs, room))
    for job in jobs:
        if job.id not in held:
            continue
        if not (job.compiles and job.can_end and leader.compiles):
            if job.held_seconds >= LONGEST_HOLD:
                held.remove(job.id)
        elif job.held_seconds >= LONGEST_HOLD_OF_A_COMPILE or _keeps_lighter_work_waiting(job, jobs, room):
            held.remove(job.id)
            ended.add(job.id)
    return Orders(frozenset(held), frozenset(ended))


def choose_held(oldest_first: Sequence[Job], room: JobRoom) -> frozenset[int]:
    leader = _leader(oldest_first)
    if leader is None:
        return frozenset()
    reserve = min(_LARGEST_RESERVE, (room.ram + room.swap) // 8, room.heaviest - leader.size)
    if leader.past_its_peak:
        reserve = 0
    # Overdrawing the first means a kill. Overdrawing the second means thrashing; held jobs can rest in swap.
    uncommitted = _free(oldest_first, room) - max(reserve, STEP)
    unused_ram = room.ram - leader.size - STEP
    held = _heavy_jobs_that_must_wait(oldest_first, leader, room)
    for job in oldest_first:
        if job is leader or job.idle or job.id in held:
            continue
        # Holding a job that has stopped growing would save nothing, and it frees its memory by finishing.
        fits = (job.past_its_peak or uncommitted >= STEP) and unused_ram >= job.size + STEP
        if job.exempt or fits:
            uncommitted -= STEP
            unused_ram -= job.size + STEP
        else:
            held.add(job.id)
    return frozenset(held)


def _heavy_jobs_that_must_wait(jobs: Sequence[Job], leader: Job, room: JobRoom) -> set[int]:
    """Heavy files take turns if their expected peaks do not fit together. Light ones are cheap to end."""
    capacity = room.ram + room.swap
    heavy = [job for job in jobs if job.size + job.growth > capacity // 3 and not job.idle]
    waiting, promised = set(), 0
    for job in sorted(heavy, key=lambda job: -job.size):
        peak = job.size + job.growth
        if promised and job.growth and promised + peak > capacity and not (job is leader or job.exempt):
            waiting.add(job.id)
        else:
            promised += peak
    return waiting


def _leader(jobs: Sequence[Job]) -> Job | None:
    return max((job for job in jobs if not job.idle), key=lambda job: job.size, default=None)


def _free(jobs: Sequence[Job], room: JobRoom) -> int:
    return room.ram + room.swap - sum(job.size for job in jobs)


def _to_free_memory(jobs: Sequence[Job], leader: Job, room: JobRoom) -> set[int]:
    others = (job for job in jobs if job is not leader and job.can_end and not job.exempt)
    worth_ending = [job for job in others if not job.idle and job.size >= STEP]
    free, ended = _free(jobs, room), set()
    for job in sorted(worth_ending, key=lambda job: (not job.compiles, job.cpu_seconds / job.size)):
        if free < STEP:
            ended.add(job.id)
            free += job.size
    return ended


def _keeps_lighter_work_waiting(job: Job, jobs: Sequence[Job], room: JobRoom) -> bool:
    """A held job takes one of Bazel's places. It gives that up once waiting has cost more than starting again would."""
    if job.ended_before or job.held_seconds < max(job.cpu_seconds, _SHORTEST_HOLD_BEFORE_ENDING):
        return False
    newcomer = Job(id=-1, size=4 * STEP)
    others = [other for other in jobs if other is not job]
    return newcomer.id not in choose_held([*others, newcomer], room)
