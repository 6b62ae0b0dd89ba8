"""Whether to add swap, how much, and where."""

from __future__ import annotations

from dataclasses import dataclass

from ..host.facts import Facts, swap_path_choices
from ..sizes import format_rounded, whole_gib
from ..swap.folder import SUPPORTED_FILESYSTEMS
from .memory import Figure, Memory
from .options import PlanOptions


@dataclass(frozen=True)
class SwapPlan:
    added: Figure
    total: int  # usable once the plan is carried out
    files: dict[str, int]  # every swapfile for the build that should be on, with its size
    spare_paths: list[str]  # where a build that is killed all the same may add more
    obstacle: str | None  # why none can be added


def plan_swap(facts: Facts, options: PlanOptions, memory: Memory) -> SwapPlan:
    obstacle = _obstacle(facts, options)
    # A build's files that are off, after an interrupted run for one, are turned on again.
    for_builds = [taken for taken in facts.swap_paths_taken if taken.ours and not taken.permanent]
    ours = {} if obstacle else {taken.path: taken.size for taken in for_builds}
    others = sum(area.size for area in facts.swap_areas if area.path not in ours and not area.in_memory)
    taken_paths = {taken.path for taken in facts.swap_paths_taken}
    free_paths = [path for path in swap_path_choices(facts.swap_path) if path not in taken_paths]
    if not (obstacle or free_paths):
        obstacle = f"{facts.swap_path} and its numbered siblings are all taken"
    existing = others + sum(ours.values())
    short = memory.peak.value - memory.limit.value - existing

    files = dict(ours)
    if obstacle:
        reason = obstacle
    elif isinstance(options.swap, int):
        path = next(iter(ours), free_paths[0])
        files[path], reason = options.swap, f"set by tf_swap, at {path}"
    elif short > 0:
        files[free_paths[0]] = whole_gib(short * 1.25)
        reason = f"the peak is {format_rounded(short)} over RAM and swap; with a margin, at {free_paths[0]}"
    else:
        reason = (
            f"RAM and {format_rounded(existing)} of existing swap hold the peak" if existing else "RAM holds the peak"
        )

    total = others + sum(files.values())
    return SwapPlan(
        added=Figure(max(0, total - existing), reason),
        total=total if facts.cgroup_swap_limit is None else min(total, facts.cgroup_swap_limit),
        files=files,
        spare_paths=[path for path in free_paths if path not in files and not obstacle and options.swap == "auto"],
        obstacle=obstacle,
    )


def _obstacle(facts: Facts, options: PlanOptions) -> str | None:
    if options.swap == "never":
        return "tf_swap is never"
    if options.slurm:
        return "the build runs on another node"
    if "microsoft" in facts.kernel.lower():
        return "WSL's swap is set in Windows, in .wslconfig"
    if facts.container:
        return "swap belongs to the container's host"
    if not options.root:
        return "adding swap takes root, and tf_become is false"
    if facts.cgroup_swap_limit == 0:
        return "this session's cgroup forbids swap"
    if facts.swap_folder.filesystem not in SUPPORTED_FILESYSTEMS:
        return f"{facts.swap_folder.path} is on {facts.swap_folder.filesystem}; point tf_swap_path at ext4 or XFS"
    return None
