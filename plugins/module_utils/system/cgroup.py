"""The limits that cgroups put on memory, swap and CPUs."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple, Sequence

from .mounts import Mount, is_within, read_mounts
from .text import read_text

# Version 1 spells "no limit" as the largest multiple of the page size below 2**63.
_UNLIMITED = 2**62


class CgroupLimits(NamedTuple):
    """In bytes; None is no limit."""

    memory: int | None = None
    swap: int | None = None

    def usable(self, ram: int) -> int:
        return min(ram, self.memory or ram)


def read_cgroup_limits() -> CgroupLimits:
    return cgroup_limits(read_text("/proc/self/cgroup"), read_mounts())


def cgroup_limits(membership: str, mounts: Sequence[Mount]) -> CgroupLimits:
    """The tightest limits on a process whose /proc/PID/cgroup reads `membership`."""
    folders = _memory_groups(membership, mounts)
    if memory := _tightest(folders, "memory.limit_in_bytes"):
        with_swap = _tightest(folders, "memory.memsw.limit_in_bytes")
        return CgroupLimits(memory, None if with_swap is None else with_swap - memory)
    return CgroupLimits(_tightest(folders, "memory.max"), _tightest(folders, "memory.swap.max"))


def read_limited_groups() -> dict[Path, int]:
    """This process's group and its ancestors, each with the memory past which it is throttled or killed."""
    limits = {}
    for folder in _memory_groups(read_text("/proc/self/cgroup"), read_mounts()):
        own = [_tightest([folder], name) for name in ("memory.max", "memory.high", "memory.limit_in_bytes")]
        if any(own):
            limits[folder] = min(filter(None, own))
    return limits


def unreclaimable_bytes(group: Path) -> int:
    rows = (line.split() for line in read_text(group / "memory.stat").splitlines())
    statistics = {name: int(value) for name, value in rows}
    version_1 = ("total_rss", "total_shmem")
    names = version_1 if version_1[0] in statistics else ("anon", "shmem", "pagetables", "slab_unreclaimable")
    return sum(statistics.get(name, 0) for name in names)


def _memory_groups(membership: str, mounts: Sequence[Mount]) -> list[Path]:
    groups = _groups_by_controller(membership)
    if "memory" in groups:
        return _lineage(groups["memory"], [m for m in mounts if m.fstype == "cgroup" and "memory" in m.options])
    return _lineage(groups.get("", "/"), _version_2(mounts))


def read_cpu_quotas() -> list[float]:
    """In CPUs, of this process's group and of each of its ancestors that has one."""
    group = _groups_by_controller(read_text("/proc/self/cgroup")).get("", "/")
    quotas = []
    for folder in _lineage(group, _version_2(read_mounts())):
        quota, _, period = read_text(folder / "cpu.max").partition(" ")
        if quota.isdigit():
            quotas.append(int(quota) / int(period))
    return quotas


def read_confined_bytes() -> int:
    hierarchies = _version_2(read_mounts())
    return confined_bytes(Path(hierarchies[0].mount_point)) if hierarchies else 0


def confined_bytes(group: Path) -> int:
    """How much of a cgroup's memory cannot come back from swap without reaching its limit or a descendant's."""
    try:
        swapped, limit = (read_text(group / name).strip() for name in ("memory.swap.current", "memory.max"))
        if swapped == "0":
            return 0
        below = sum(confined_bytes(child) for child in group.iterdir() if child.is_dir())
        if not (swapped and limit.isdigit()):
            return below
        usage = int((group / "memory.current").read_text())
        statistics = dict(line.split() for line in (group / "memory.stat").read_text().splitlines())
    except OSError:  # Groups come and go.
        return 0
    droppable = sum(int(statistics.get(name, 0)) for name in ("active_file", "inactive_file", "swapcached"))
    return max(below, usage - droppable + int(swapped) - int(limit) * 9 // 10)


def _groups_by_controller(membership: str) -> dict[str, str]:
    """The one group of version 2 has an empty name for its controller."""
    rows = (line.split(":", 2) for line in membership.split("\n") if line)
    return {controller: group for _, controllers, group in rows for controller in controllers.split(",")}


def _version_2(mounts: Sequence[Mount]) -> list[Mount]:
    return [mount for mount in mounts if mount.fstype == "cgroup2"]


def _lineage(group: str, hierarchies: Sequence[Mount]) -> list[Path]:
    """The folders of a group and of those of its ancestors that are visible from here."""
    for mount in hierarchies:
        if is_within(group, mount.root):
            below = Path(group).relative_to(mount.root)
            return [mount.mount_point / folder for folder in (below, *below.parents)]
    return []


def _tightest(folders: Sequence[Path], name: str) -> int | None:
    values = (read_text(folder / name).strip() for folder in folders)
    return min((int(value) for value in values if value.isdigit() and int(value) < _UNLIMITED), default=None)
