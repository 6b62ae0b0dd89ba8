"""How a host's RAM is shared out between the system, Bazel's server and the compilers."""

from __future__ import annotations

from dataclasses import dataclass

from ..sizes import GIB, MIB, format_rounded
from .options import Estimates, PlanOptions

# What the JVM takes beside its heap: class data, compiled code and threads.
JVM_OVERHEAD = 192 * MIB


@dataclass(frozen=True)
class Figure:
    value: int
    reason: str


@dataclass(frozen=True)
class Memory:
    limit: Figure
    heap: Figure
    ram_budget: Figure
    jobs: Figure
    peak: Figure  # what the build needs of RAM and swap together
    heap_filled: float = 1

    @property
    def server(self) -> int:
        return _server_memory(self.heap.value, self.heap_filled)


def share_memory(ram: int, cpus: int, options: PlanOptions) -> Memory:
    estimates = options.estimates
    reserve = min(max(ram // 8, 160 * MIB), GIB, ram // 2)
    limit = chosen(
        options.memory_limit,
        "tf_memory_limit",
        ram - reserve,
        f"RAM less {format_rounded(reserve)} for sshd and the system",
    )
    heap = chosen(options.heap, "tf_bazel_heap", *_heap(limit.value, estimates))
    if options.command:
        heap = Figure(0, "the build does not use Bazel")
    server = _server_memory(heap.value, estimates.heap_filled)
    left = limit.value - server
    budget = chosen(
        options.ram_budget,
        "tf_ram_budget",
        max(left, estimates.job_memory),
        ("the limit less Bazel's server" if server else "the limit")
        if left >= estimates.job_memory
        else "one compile; Bazel's server takes the rest",
    )
    jobs = chosen(options.jobs, "tf_jobs", *_jobs(cpus, budget.value, estimates.job_memory))
    compiling = estimates.compile_memory + (jobs.value - 1) * estimates.job_memory
    heaviest = max(compiling, estimates.link_memory)
    step = "compiling" if heaviest == compiling else "linking"
    for_bazel = f"{format_rounded(server)} for Bazel and " if server else ""
    peak = Figure(server + heaviest, f"estimate: {for_bazel}{format_rounded(heaviest)} for {step}")
    return Memory(limit, heap, budget, jobs, peak, estimates.heap_filled)


def _server_memory(heap: int, heap_filled: float) -> int:
    return int(heap * heap_filled) + JVM_OVERHEAD if heap else 0


def _heap(limit: int, estimates: Estimates) -> tuple[int, str]:
    if estimates.least_heap == estimates.most_heap:
        return estimates.least_heap, "what this recipe needs"
    if limit // 4 < estimates.least_heap:
        return estimates.least_heap, "the least that this recipe is given"
    if limit // 4 > estimates.most_heap:
        return estimates.most_heap, "the most that this recipe is given"
    return limit // 4, "a quarter of the limit"


def _jobs(cpus: int, budget: int, job_memory: int) -> tuple[int, str]:
    fitting = budget // job_memory
    if fitting >= cpus:
        return cpus, "one for each CPU"
    if fitting == 0:
        return 1, f"the fewest possible; the budget is less than one compile of {format_rounded(job_memory)}"
    return fitting, f"the budget holds {fitting} of an estimated {format_rounded(job_memory)}"


def chosen(override: int | None, variable: str, computed: int, reason: str) -> Figure:
    return Figure(computed, reason) if override is None else Figure(override, f"set by {variable}")
