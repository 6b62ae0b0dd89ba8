"""From a request and a host to a list of steps, or a refusal. Pure: check mode shows this same plan."""

from __future__ import annotations

from typing import Sequence

from ..errors import Refusal
from ..sizes import GIB, MIB, format_size, whole_gib
from ..system.swaps import SwapArea
from . import checks
from .fstab import FSTAB, edit_fstab
from .observe import Found, Host, bridge_path, previous_path
from .request import Request
from .room import with_margin
from .steps import Action, Plan, Step, creation

_SMALLEST_AUTO = 64 * MIB


def make_plan(request: Request, host: Host) -> Plan:
    checks.require_visible(request.path, host)
    if why := _reason_to_skip(request, host):
        return Plan(0, host.fstab.content, (), (), (), skipped_because=why)
    checks.require_mounted(host.folder)
    if request.present:
        checks.require_swap_can_live_in(host.folder)
        checks.require_no_objection(request.path, host.managers)
    if request.fstab_line and host.boot_obstacle:
        raise checks.off_after_boot(host.boot_obstacle, ", or set `persist: false` for swap that lasts until then")
    if request.present or host.file:
        checks.require_no_users(request.path, host)
    if host.file:
        checks.require_ours(host.file, request.adopt, host.managers)
    request = _within_total(request, host)

    fstab = edit_fstab(host.fstab.content, host.fstab.sources, request.fstab_line)
    warnings = list(checks.find_warnings(request, host, fstab))
    steps = [Step(Action.DELETE, leftover.path) for leftover in _idle_leftovers(host)]
    if request.present:
        size, swap_steps, notes = _provide(request, host)
        steps += [*swap_steps, *_persist(host, fstab)]
        warnings += notes
    else:
        size = 0
        steps += _remove(host, _persist(host, fstab))
    if any(step.path != FSTAB for step in steps):
        checks.require_writable(host.folder)
    return Plan(size, fstab, tuple(steps), tuple(_clean_up(request, host, steps)), tuple(warnings))


def auto_size(memory: int, spare_disk: int, largest: int = 8 * GIB) -> int:
    """Twice the RAM, rounded up to a GiB, but no more than half of the disk that can be spared."""
    return min(max(min(whole_gib(2 * memory), spare_disk // 2 // MIB * MIB), _SMALLEST_AUTO), largest)


def _reason_to_skip(request: Request, host: Host) -> str | None:
    """A file that is ours, or is to be adopted, is looked after whatever other swap has come since."""
    if not request.present or (host.file and (host.file.ours or (request.adopt and host.file.header))):
        return None
    areas = host.room.areas
    if request.skip_beside_other_swap and areas:
        return "other_swap"
    if request.total is not None and request.total - _total_size(areas) < MIB:
        return "total_reached"
    return None


def _within_total(request: Request, host: Host) -> Request:
    if request.total is None:
        return request
    missing = request.total - _total_size(host.other_areas)
    if missing < MIB or (host.file and host.file.header and not request.resize):
        return request._replace(size=None)
    return request._replace(size=min(missing, request.size or missing))


def _total_size(areas: Sequence[SwapArea]) -> int:
    return sum(checks.whole_mib(area.size) for area in areas)


def _provide(request: Request, host: Host) -> tuple[int, list[Step], list[str]]:
    """The size, the steps that leave a file of that size turned on, and any warnings."""
    file, path = host.file, request.path
    reclaimed = sum(leftover.allocated for leftover in _idle_leftovers(host))
    spare_disk = host.folder.free + reclaimed - request.min_free
    new_size = request.size or auto_size(host.memory, spare_disk, request.max_auto_size)
    if not (file and file.header):
        checks.require_space(host.folder, new_size - reclaimed, request.min_free)
        return new_size, [*creation(path, new_size), Step(Action.ACTIVATE, path)], []

    damage = checks.find_damage(file, host.page_size)
    if damage and (file.header.adopted or not file.ours):
        raise Refusal(
            "unusable_swapfile",
            f"{path} {damage}, and a file made elsewhere is never reformatted. "
            "Remove it with `state: absent` and `adopt: true`, then run again.",
        )
    if damage:
        return new_size, _replace(request, host, file, new_size, reclaimed), [f"{path} {damage}, so it is made anew."]

    size = file.header.size
    claim = [] if file.ours else [Step(Action.ADOPT, path)]
    if request.size in (None, size):
        return size, [*claim, *_keep(request, host, file)], []
    if not request.resize:
        raise Refusal(
            "size_mismatch",
            f"{path} is {format_size(size)} ({size} bytes), not the {format_size(new_size)} ({new_size} bytes) "
            "asked for. Set `resize: true` to replace it, or `size: auto` to keep it.",
        )
    return new_size, [*claim, *_replace(request, host, file, new_size, reclaimed)], []


def _keep(request: Request, host: Host, file: Found) -> list[Step]:
    steps = [] if file.private else [Step(Action.SECURE, file.path)]
    if file.header and (file.header.purpose, request.purpose) == ("build", "permanent"):
        steps.append(Step(Action.MAKE_PERMANENT, file.path))
    if not file.area:
        return [*steps, Step(Action.ACTIVATE, file.path)]
    if request.priority in (None, file.area.priority):
        return steps
    host.room.require_fit([file.area])  # The kernel takes a priority only at swapon.
    return [*steps, Step(Action.DEACTIVATE, file.path), Step(Action.ACTIVATE, file.path)]


def _replace(request: Request, host: Host, file: Found, size: int, reclaimed: int) -> list[Step]:
    checks.require_no_resume(host, file)
    checks.require_vacant(host.previous)
    host.room.require_fit([old.area for old in (file, *_active_leftovers(host)) if old.area], new_swap=size)
    bridge = _raise_bridge(host, file, size)
    needed = size + sum(step.size for step in bridge) - reclaimed
    turn_off = [*bridge, Step(Action.DEACTIVATE, file.path)] if file.area else []
    fill, format_, link = creation(file.path, size)
    turn_on = Step(Action.ACTIVATE, file.path)
    if needed + request.min_free <= host.folder.free:
        return [fill, format_, *turn_off, Step(Action.SET_ASIDE, file.path), link, turn_on]
    # The disk cannot hold both files, so the old one goes first. A bridge has to fit beside either.
    checks.require_space(host.folder, needed - min(file.allocated, size), request.min_free)
    return [*turn_off, Step(Action.MAKE_ROOM, file.path, file.length), fill, format_, link, turn_on]


def _raise_bridge(host: Host, file: Found, size: int) -> list[Step]:
    """Temporary swap for pages that fit nowhere else. The new file cannot serve: active swap cannot be renamed."""
    if not (file.area and host.room.shortfall([file.area])):
        return []
    checks.require_vacant(host.bridge)
    if host.bridge and host.bridge.area:  # A killed run left one, and it is not enough.
        host.room.require_fit([file.area])
    path = bridge_path(file.path)
    bridge_size = min(size, with_margin(file.length) // MIB * MIB)
    host.room.require_fit([file.area], new_swap=bridge_size)
    return [*creation(path, bridge_size), Step(Action.ACTIVATE, path)]


def _remove(host: Host, forget: list[Step]) -> list[Step]:
    if host.file:
        checks.require_no_resume(host, host.file)
    files = [*([host.file] if host.file else []), *_active_leftovers(host)]
    host.room.require_fit([file.area for file in files if file.area])
    return [
        *(Step(Action.DEACTIVATE, file.path) for file in files if file.area),
        *forget,
        *(Step(Action.DELETE, file.path) for file in files),
    ]


def _persist(host: Host, fstab: str) -> list[Step]:
    changed = fstab != host.fstab.content
    if changed and not host.fstab.writable:
        raise Refusal(
            "fstab_unusable",
            f"{FSTAB} is read-only, immutable or a mount point, so it cannot be replaced. Make it writable first.",
        )
    write = [Step(Action.WRITE_FSTAB, FSTAB)] if changed else []
    reload = [Step(Action.RELOAD_SYSTEMD, FSTAB)] if host.systemd and (changed or host.fstab.reload_pending) else []
    return [*write, *reload]


def _clean_up(request: Request, host: Host, steps: list[Step]) -> list[Step]:
    cleanup = []
    if host.fstab.staged and Step(Action.WRITE_FSTAB, FSTAB) not in steps:
        cleanup.append(Step(Action.DELETE, host.fstab.staged))
    if Step(Action.SET_ASIDE, request.path) in steps:
        cleanup.append(Step(Action.DELETE, previous_path(request.path)))
    bridge = bridge_path(request.path)
    if request.present and (_active_leftovers(host) or Step(Action.ACTIVATE, bridge) in steps):
        cleanup += [Step(Action.DEACTIVATE, bridge), Step(Action.DELETE, bridge)]
    return cleanup


def _idle_leftovers(host: Host) -> list[Found]:
    return [found for found in (host.bridge, host.previous) if found and found.ours and not found.area]


def _active_leftovers(host: Host) -> list[Found]:
    return [host.bridge] if host.bridge and host.bridge.ours and host.bridge.area else []
