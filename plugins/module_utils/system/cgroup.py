"""The memory and swap limits that this process's cgroup and its ancestors impose."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple, Sequence

from ansible_collections.headroom.tensorflow.plugins.module_utils.system.mounts import Mount, is_within, read_mounts
from ansible_collections.headroom.tensorflow.plugins.module_utils.system.text import read_text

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
    rows = (line.split(":", 2) for line in membership.split("\n") if line)
    groups = {controller: group for _, controllers, group in rows for controller in controllers.split(",")}
    if "memory" in groups:
        folders = _lineage(groups["memory"], [m for m in mounts if m.fstype == "cgroup" and "memory" in m.options])
        memory = _tightest(folders, "memory.limit_in_bytes")
        with_swap = _tightest(folders, "memory.memsw.limit_in_bytes")
        return CgroupLimits(memory, None if memory is None or with_swap is None else with_swap - memory)
    folders = _lineage(groups.get("", "/"), [mount for mount in mounts if mount.fstype == "cgroup2"])
    return CgroupLimits(_tightest(folders, "memory.max"), _tightest(folders, "memory.swap.max"))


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
