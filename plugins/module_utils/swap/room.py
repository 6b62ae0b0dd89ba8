"""Whether the pages in a swap area have somewhere else to go. swapoff never asks: it runs into the OOM killer."""

from __future__ import annotations

from typing import NamedTuple, Sequence

from ..errors import Refusal
from ..sizes import MIB, format_size
from ..system.cgroup import read_confined_bytes
from ..system.meminfo import read_meminfo
from ..system.swaps import SwapArea, read_swaps


class Room(NamedTuple):
    available_memory: int
    areas: tuple[SwapArea, ...]
    confined: int = 0  # bytes that cgroup limits keep out of RAM, however much of it is free

    def shortfall(self, leaving: Sequence[SwapArea], new_swap: int = 0) -> int:
        """The bytes that would have no home if these areas were turned off after `new_swap` was turned on."""
        used = sum(area.used for area in leaving)
        if not used:
            return 0
        staying = [area for area in self.areas if area.path not in {gone.path for gone in leaving}]
        free_swap = new_swap + sum(area.size - area.used for area in staying if not area.in_memory)
        barred_from_memory = min(used, self.confined - sum(area.used for area in staying))
        return max(0, with_margin(used) - self.available_memory - free_swap, barred_from_memory - free_swap)

    def require_fit(self, leaving: Sequence[SwapArea], new_swap: int = 0) -> None:
        shortfall = self.shortfall(leaving, new_swap)
        if shortfall:
            limits = ", within the memory limits of their cgroups," if self.confined else ""
            raise Refusal(
                "swap_in_use",
                f"{leaving[0].path} holds {format_size(sum(area.used for area in leaving))} of pages, and the memory "
                f"and swap that would remain{limits} are {format_size(shortfall)} short of taking them safely. "
                "Stop what is using the memory, or add another swapfile first.",
            )


def with_margin(size: int) -> int:
    return size + size // 10 + 64 * MIB


def read_room() -> Room:
    return Room(read_meminfo().available, read_swaps(), read_confined_bytes())
