"""How much RAM and swap a build can have at this moment, beside all else on the host and in its cgroups."""

from __future__ import annotations

from collections import deque
from statistics import median_low
from typing import NamedTuple

from ..system.cgroup import read_cgroup_limits, read_limited_groups, unreclaimable_bytes
from ..system.meminfo import read_meminfo


class Reach(NamedTuple):
    """In bytes, with what the build has already."""

    ram: int
    swap: int


class Limits:
    def __init__(self) -> None:
        self._groups, self._swap_limit = read_limited_groups(), read_cgroup_limits().swap
        # The kernel's totals and the build's own sizes are not of one moment, so a single reading may be far off.
        self._recent: deque[int] = deque(maxlen=5)
        self.ceiling = min([read_meminfo().total, *self._groups.values()])

    def reach(self, resident: int, swapped: int) -> Reach:
        host = read_meminfo()
        free = min([host.available, *(limit - unreclaimable_bytes(group) for group, limit in self._groups.items())])
        self._recent.append(min(resident + free, self.ceiling))
        swap = swapped + host.swap_free
        return Reach(median_low(self._recent), swap if self._swap_limit is None else min(swap, self._swap_limit))
