"""Everything that the plan needs to know about the host. Nothing here writes."""

from __future__ import annotations

import os
import stat
from typing import NamedTuple, Sequence

from ..errors import Refusal
from ..sizes import MIB, format_size
from ..system.cgroup import read_cgroup_limits
from ..system.durable import staging_path
from ..system.meminfo import read_meminfo
from ..system.mounts import Mount, read_mounts
from ..system.swaps import SwapArea, read_swaps
from ..system.text import read_text
from .boot import boot_obstacle
from .folder import Folder, observe_folder
from .fstab import FSTAB, Line, parse_fstab
from .header import Header, is_ours, read_header
from .identity import hiding_mount, names_file, same_file
from .label import has_label
from .managers import Manager, managers_of
from .room import Room, read_room
from .units import unit_file, unit_name

# There from just before fstab is replaced until systemd has been told, so that the next run can finish a killed one.
RELOAD_MARKER = "/run/headroom-swap.reload"

# There from when systemd has been told until it is known to have finished.
RELOADING_MARKER = "/run/headroom-swap.reloading"

_LARGEST_FSTAB = MIB
_KINDS = {
    stat.S_IFDIR: "folder",
    stat.S_IFLNK: "symbolic link",
    stat.S_IFBLK: "block device",
    stat.S_IFCHR: "character device",
    stat.S_IFIFO: "named pipe",
    stat.S_IFSOCK: "socket",
}


class Found(NamedTuple):
    """Whatever is at a path."""

    path: str
    kind: str
    length: int
    allocated: int
    private: bool
    header: Header | None
    area: SwapArea | None  # set while the kernel swaps to it

    @property
    def ours(self) -> bool:
        return self.header is not None and self.header.ours


class Fstab(NamedTuple):
    content: str
    sources: frozenset[str]  # the names that its lines give the swapfile
    writable: bool = True
    staged: str | None = None  # a candidate that a killed run left
    reload_pending: bool = False


class Host(NamedTuple):
    page_size: int
    memory: int
    folder: Folder
    fstab: Fstab
    room: Room
    file: Found | None = None
    bridge: Found | None = None
    previous: Found | None = None
    resumes_from_file: bool = False
    systemd: bool = True
    cgroup_forbids_swap: bool = False
    hidden_by: Mount | None = None  # a mount over the active file that was at this path
    managers: tuple[Manager, ...] = ()  # others that claim the path
    unit_file: str | None = None  # systemd prefers it to the unit that it generates from fstab
    boot_obstacle: str | None = None
    users: tuple[str, ...] = ()  # the devices that the file backs
    our_other_files: frozenset[str] = frozenset()  # that are active

    @property
    def other_areas(self) -> list[SwapArea]:
        own = [found.area.path for found in (self.file, self.bridge) if found and found.area]
        return [area for area in self.room.areas if area.path not in own]


def bridge_path(path: str) -> str:
    """The file that holds the pages while a resize replaces the one that they are in."""
    return _beside(path, "bridge")


def previous_path(path: str) -> str:
    """Where the old file waits until the kernel has accepted the new one."""
    return _beside(path, "old")


def observe(path: str, page_size: int) -> Host:
    # Imported late: Ansible's hosts compile every import on every run, and most runs need only the quick look.
    from .hibernation import resumes_from
    from .users import find_users

    host = observe_quickly(path, page_size)
    room = read_room()
    return host._replace(
        room=room,
        resumes_from_file=bool(host.file and host.file.header) and resumes_from(path, page_size),
        users=tuple(find_users(path, host.fstab.content)),
        our_other_files=frozenset(area.path for area in room.areas if area.path != path and is_ours(area.path)),
    )


def observe_quickly(path: str, page_size: int) -> Host:
    """Enough to tell that there is nothing to do. It leaves out what only a change depends on."""
    content = read_fstab()
    lines = parse_fstab(content)
    folder = observe_folder(os.path.dirname(path), lines)
    file = _find(path)
    header = file.header if file else None
    memory, areas = read_meminfo(), read_swaps()
    return Host(
        page_size=page_size,
        memory=memory.total,
        folder=folder,
        fstab=_observe_fstab(content, _sources(path, header, lines)),
        room=Room(memory.available, areas),
        file=file,
        bridge=_find(bridge_path(path)),
        previous=_find(previous_path(path)),
        systemd=os.path.isdir("/run/systemd/system"),
        cgroup_forbids_swap=read_cgroup_limits().swap == 0,
        hidden_by=hiding_mount(path, header, areas),
        managers=tuple(managers_of(path)),
        unit_file=unit_file(unit_name(path)),
        boot_obstacle=boot_obstacle(path),
    )


def read_fstab() -> str:
    if os.path.exists(FSTAB) and not (os.path.isfile(FSTAB) and os.path.getsize(FSTAB) <= _LARGEST_FSTAB):
        raise Refusal("fstab_unusable", f"{FSTAB} is not a file of {format_size(_LARGEST_FSTAB)} or less. Repair it.")
    return read_text(FSTAB)


def active_area(path: str) -> SwapArea | None:
    """The kernel knows an area by its inode, and lists it under whichever name it was turned on by."""
    return next((area for area in read_swaps() if same_file(area.path, path)), None)


def _find(path: str) -> Found | None:
    try:
        status = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    header = read_header(path)
    regular = f"{format_size(status.st_size)} {'swapfile' if header else 'regular file'}"
    return Found(
        path=path,
        kind=_KINDS.get(stat.S_IFMT(status.st_mode), regular),
        length=status.st_size,
        allocated=status.st_blocks * 512,
        private=status.st_uid == 0 and stat.S_IMODE(status.st_mode) == 0o600 and has_label(path),
        header=header,
        area=active_area(path),
    )


def _observe_fstab(content: str, sources: frozenset[str]) -> Fstab:
    real = os.path.realpath(FSTAB)
    needs_writing = (name for name in (real, os.path.dirname(real)) if os.path.exists(name))
    bind_mounted = any(mount.mount_point == real for mount in read_mounts())
    return Fstab(
        content=content,
        sources=sources,
        writable=all(os.access(name, os.W_OK) for name in needs_writing) and not bind_mounted,
        staged=staging_path(real) if os.path.isfile(staging_path(real)) else None,
        reload_pending=os.path.exists(RELOAD_MARKER),
    )


def _sources(path: str, header: Header | None, lines: Sequence[Line]) -> frozenset[str]:
    def names_the_file(source: str) -> bool:
        if source.startswith("UUID="):
            return header is not None and source[5:].strip("\"'").replace("-", "").lower() == header.uuid
        return names_file(source, path)

    swap_sources = (line.source for line in lines if line.is_swap)
    return frozenset({path, *filter(names_the_file, swap_sources)})


def _beside(path: str, role: str) -> str:
    folder, name = os.path.split(path)
    return os.path.join(folder, f".{name}.headroom-{role}")
