"""Resources for a build, from what the user fixed and the machine that it turns out to run on."""

from __future__ import annotations

import os
from typing import Any, Mapping

from ..host.cpu import count_cpus
from ..system.cgroup import read_cgroup_limits
from ..system.meminfo import read_meminfo
from ..workspace.spec import Resources
from .memory import share_memory
from .options import PlanOptions


def size_build(fixed: Mapping[str, Any], cpus: int | None = None, allocated: int | None = None) -> Resources:
    """`fixed` holds fields of PlanOptions. The rest is sized as the plan would."""
    # An allocation is all ours: the system lives outside it.
    options = PlanOptions(**{**fixed, "memory_limit": fixed.get("memory_limit") or allocated})
    memory = share_memory(read_cgroup_limits().usable(read_meminfo().total), cpus or count_cpus(), options)
    return Resources(
        jobs=memory.jobs.value,
        memory_limit=memory.limit.value,
        ram_budget=memory.ram_budget.value,
        heap=memory.heap.value,
        compile_memory=options.estimates.compile_memory,
    )


def measure_machine() -> dict[str, int]:
    return {"cpus": os.cpu_count() or 1, "ram": read_meminfo().total}


def was_resized(earlier: Mapping[str, int]) -> bool:
    """Another kernel leaves a little more or less of the same RAM."""
    now = measure_machine()
    return bool(earlier) and (now["cpus"] != earlier["cpus"] or abs(now["ram"] - earlier["ram"]) > earlier["ram"] / 10)
