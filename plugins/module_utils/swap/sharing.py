"""How the role's files and zram share one total, and whether other swap makes them needless. It is decided once."""

from __future__ import annotations

import os
from typing import Any, Mapping, NamedTuple, Sequence

from ..sizes import GIB, MIB, parse_size
from ..system.meminfo import read_meminfo
from ..system.swaps import read_swaps
from .checks import whole_mib
from .header import read_header
from .tuning import ZRAM_CONFIG

_LARGEST_AUTO_ZRAM = 4 * GIB  # the generator's own


class Wanted(NamedTuple):
    size: int | None  # None takes whatever is missing
    existing: int = 0
    may_change: bool = True


def share(wanted: Sequence[Wanted], others: int, total: int | None, skip: bool) -> list[int | None]:
    """The size of each in turn. 0 is not made, and None stays as it was asked for or as it is."""
    if skip and others:
        return [None if each.existing else 0 for each in wanted]
    if total is None:
        return [None] * len(wanted)
    left = total - others - sum(each.existing for each in wanted if not each.may_change)
    sizes: list[int | None] = []
    for each in wanted:
        size = min(each.size or left, left) // MIB * MIB
        if each.may_change and size >= MIB:
            sizes.append(size)
            left -= size
        else:
            sizes.append(None if each.existing else 0)
    return sizes


def share_on_host(files: Sequence[Mapping[str, Any]], zram_size: object, total: object, skip: bool) -> list[int | None]:
    """For zram first, if its size is given, and then for each file. What is asked for never counts as other swap."""
    areas = {area.path: whole_mib(area.size) for area in read_swaps()}
    wanted = []
    if zram_size is not None:
        usual = whole_mib(min(read_meminfo().total // 2, _LARGEST_AUTO_ZRAM))
        wanted.append(
            Wanted(_size(zram_size) or usual, areas.pop("/dev/zram0", 0) if os.path.exists(ZRAM_CONFIG) else 0)
        )
    for file in files:
        path = os.path.realpath(file.get("path") or "/swapfile")
        header = read_header(path)
        existing = header.size if header and (header.ours or file.get("adopt")) else 0
        if existing or file.get("state") == "absent":
            areas.pop(path, None)
        if file.get("state") != "absent":
            wanted.append(Wanted(_size(file.get("size")), existing, not existing or bool(file.get("resize"))))
    return share(wanted, sum(areas.values()), _size(total), skip)


def _size(value: object) -> int | None:
    return None if value is None or str(value).strip().lower() == "auto" else parse_size(value)
