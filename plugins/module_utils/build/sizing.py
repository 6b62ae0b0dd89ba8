"""Resources for a build, from what the user fixed and the machine that it turns out to run on."""

from __future__ import annotations

from typing import Any, Mapping

from ansible_collections.headroom.tensorflow.plugins.module_utils.build.spec import Resources
from ansible_collections.headroom.tensorflow.plugins.module_utils.host.cpu import count_cpus
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.memory import share_memory
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.wishes import Wishes
from ansible_collections.headroom.tensorflow.plugins.module_utils.system.cgroup import read_cgroup_limits
from ansible_collections.headroom.tensorflow.plugins.module_utils.system.meminfo import read_meminfo


def size_build(fixed: Mapping[str, Any], cpus: int | None = None, allocated: int | None = None) -> Resources:
    """`fixed` holds fields of Wishes. The rest is sized as the plan would."""
    # An allocation is all ours: the system lives outside it.
    wishes = Wishes(**{**fixed, "memory_limit": fixed.get("memory_limit") or allocated})
    memory = share_memory(read_cgroup_limits().usable(read_meminfo().total), cpus or count_cpus(), wishes)
    return Resources(
        jobs=memory.jobs.value,
        memory_limit=memory.limit.value,
        ram_budget=memory.ram_budget.value,
        heap=memory.heap.value,
        compile_memory=wishes.estimates.compile_memory,
    )
