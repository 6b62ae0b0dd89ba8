"""What to do after a failed attempt. The answer depends on the cause, and is pure."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Sequence

from ..sizes import GIB, format_rounded, whole_gib
from ..workspace.spec import Resources

_DOWNLOAD_DELAYS = (10, 40, 160)


@dataclass(frozen=True)
class Failure:
    cause: str
    confirmed: bool
    earlier_causes: Sequence[str]
    peak: int  # RAM and swap that the build had reached
    swap: int  # on the host


@dataclass(frozen=True)
class Retry:
    resources: Resources
    why: str
    delay: int = 0


@dataclass(frozen=True)
class GiveUp:
    why: str = ""
    more_swap: int = 0


def decide(failure: Failure, resources: Resources, attempts_left: int) -> Retry | GiveUp:
    remedies = {
        "out_of_memory": _after_kill,
        "bazel_heap": _after_full_heap,
        "download": _after_download,
        "process_limit": _with_fewer_jobs,
        "interrupted": _once_more,
    }
    decision = remedies[failure.cause](failure, resources) if failure.cause in remedies else GiveUp()
    if isinstance(decision, Retry) and attempts_left <= 0:
        return GiveUp("No attempts are left (tf_max_attempts). Running again resumes the build.")
    return decision


def _after_kill(failure: Failure, resources: Resources) -> Retry | GiveUp:
    if resources.jobs > 1:
        return _with_fewer_jobs(failure, resources)
    doubtful = not failure.confirmed and failure.peak < resources.memory_limit * 0.9
    if doubtful and failure.cause not in failure.earlier_causes:
        return Retry(resources, "Trying once more: no kill for memory is on record.")
    # The kill hides how much the step wanted, so ask for half as much again as it had reached.
    needed = whole_gib(max(failure.peak, resources.memory_limit) * 1.5)
    return GiveUp(
        f"One job at a time did not fit. Resize to at least {needed // GIB} GiB, or add swap (tf_swap).",
        more_swap=whole_gib(max(failure.peak, GIB)),
    )


def _with_fewer_jobs(failure: Failure, resources: Resources) -> Retry | GiveUp:
    if resources.jobs == 1:
        return GiveUp()
    jobs = resources.jobs // 2
    return Retry(replace(resources, jobs=jobs), f"Retrying with {jobs} of {resources.jobs} jobs.")


def _after_full_heap(failure: Failure, resources: Resources) -> Retry | GiveUp:
    heap = min(resources.heap * 2, (resources.memory_limit + failure.swap) * 3 // 4)
    if heap < resources.heap * 1.2:
        needed = whole_gib(resources.heap * 3)
        return GiveUp(
            f"Bazel needs over {format_rounded(resources.heap)} of heap. Resize to at least {needed // GIB} GiB."
        )
    return Retry(replace(resources, heap=heap), f"Retrying with {format_rounded(heap)} of heap.")


def _after_download(failure: Failure, resources: Resources) -> Retry | GiveUp:
    tries = failure.earlier_causes.count(failure.cause)
    if tries >= len(_DOWNLOAD_DELAYS):
        return GiveUp(f"The download failed {tries + 1} times.")
    return Retry(resources, f"Retrying in {_DOWNLOAD_DELAYS[tries]} seconds.", _DOWNLOAD_DELAYS[tries])


def _once_more(failure: Failure, resources: Resources) -> Retry | GiveUp:
    return Retry(resources, "Something outside ended the build; starting it again.")
