"""What tf_swap_info reports. Nothing here writes, and only a file's owner takes root to read."""

from __future__ import annotations

import os
from typing import Any, Sequence

from ..system.swaps import SwapArea, read_swaps
from ..system.text import read_text
from .boot import boot_obstacle
from .fstab import Line, parse_fstab
from .header import Header, read_header
from .identity import names_file
from .managers import managing_program
from .observe import read_fstab
from .tuning import SWAPPINESS, ZRAM_CONFIG, ZSWAP
from .units import unit_file, unit_name

_TAG_FOLDERS = {"UUID": "by-uuid", "LABEL": "by-label", "PARTUUID": "by-partuuid", "PARTLABEL": "by-partlabel"}


def describe_swap() -> dict[str, Any]:
    areas, lines = read_swaps(), parse_fstab(read_fstab())
    swappiness = read_text(SWAPPINESS.live).strip()
    return {
        "areas": [_describe_area(area, lines) for area in areas],
        "total_bytes": sum(area.size for area in areas),
        "used_bytes": sum(area.used for area in areas),
        "swappiness": int(swappiness) if swappiness else None,
        "zswap": _describe_zswap(),
    }


def _describe_area(area: SwapArea, lines: Sequence[Line]) -> dict[str, Any]:
    try:
        header, is_readable = read_header(area.path), True
    except PermissionError:
        header, is_readable = None, False
    own_lines = [line for line in lines if line.is_swap and _names_area(line.source, area, header)]
    persisted_by = _persisted_by(area, own_lines)
    return {
        "path": area.path,
        "kind": "zram" if area.in_memory else area.kind,
        "size_bytes": area.size,
        "used_bytes": area.used,
        "priority": area.priority,
        "persistent": persisted_by is not None,
        "persisted_by": persisted_by,
        "owner": _owner(area, header, own_lines, persisted_by) or ("other" if is_readable else "unknown"),
        "purpose": header.purpose if header else None,
    }


def _names_area(source: str, area: SwapArea, header: Header | None) -> bool:
    tag, _, value = source.partition("=")
    value = value.strip("\"'")
    if tag == "UUID" and header:
        return value.replace("-", "").lower() == header.uuid
    return names_file(f"/dev/disk/{_TAG_FOLDERS[tag]}/{value}" if tag in _TAG_FOLDERS else source, area.path)


def _persisted_by(area: SwapArea, own_lines: Sequence[Line]) -> str | None:
    name = unit_name(area.path)
    if boot_obstacle(None if area.in_memory else area.path):
        return None
    if area.in_memory and os.path.exists(f"/run/systemd/generator/{name}") and not own_lines:
        return "zram-generator"
    unit = unit_file(name)
    if any("noauto" not in line.options for line in own_lines):
        return "fstab"
    targets = ("swap.target", "multi-user.target")
    if unit and any(os.path.lexists(f"/etc/systemd/system/{target}.wants/{name}") for target in targets):
        return "unit"
    return managing_program(area.path)


def _owner(area: SwapArea, header: Header | None, own_lines: Sequence[Line], persisted_by: str | None) -> str | None:
    if (header and header.ours) or (area.path == "/dev/zram0" and os.path.exists(ZRAM_CONFIG)):
        return "headroom"
    if any("comment=cloudconfig" in line.options for line in own_lines):
        return "cloud-init"
    return "zram-generator" if persisted_by == "zram-generator" else managing_program(area.path)


def _describe_zswap() -> dict[str, Any] | None:
    def parameter(name: str) -> str:
        return read_text(os.path.join(os.path.dirname(ZSWAP.live), name)).strip()

    if not parameter("enabled"):
        return None
    return {
        "enabled": parameter("enabled") == "Y",
        "compressor": parameter("compressor"),
        "max_pool_percent": int(parameter("max_pool_percent")),
    }
