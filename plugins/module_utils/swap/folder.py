"""The folder that a swapfile is in, and the storage under it."""

from __future__ import annotations

import fcntl
import os
import sys
from pathlib import Path
from typing import NamedTuple, Sequence

from ..system.durable import open_folder
from ..system.mounts import Mount, is_within, mount_holding, read_mounts
from ..system.text import read_text
from .fstab import Line
from .managers import waagent_folder

SUPPORTED_FILESYSTEMS = ("ext2", "ext3", "ext4", "xfs")

_ERASED_MODELS = ("Amazon EC2 NVMe Instance Storage", "Microsoft NVMe Direct Disk")
_AZURES_RESOURCE_DISK = ("/dev/disk/azure/resource", "/dev/disk/cloud/azure_resource")
_FS_ENCRYPT_FL = 0x800


class Folder(NamedTuple):
    path: str
    exists: bool = True
    unmounted: str | None = None  # a mount point above it that is in fstab and has nothing on it
    fstype: str = "unknown"
    free: int = 0
    writable: bool = True
    encrypted: bool = False
    mounted_at_boot: bool = True
    needs_network: bool = False
    instance_store: bool = False


def observe_folder(path: str, fstab: Sequence[Line]) -> Folder:
    exists = os.path.isdir(os.path.join(path, "."))  # The dot wakes an automount, so it comes before the mounts.
    mounts = read_mounts()
    above = _entries_above(path, fstab, mounts)
    unmounted = next((target for target in above if not _is_mounted(target, mounts)), None)
    mount = mount_holding(path, mounts)
    if not exists or not mount:
        return Folder(path, exists, unmounted)
    space, device, line = os.statvfs(path), os.stat(path).st_dev, above.get(mount.mount_point)
    return Folder(
        path=path,
        unmounted=unmounted,
        fstype=mount.fstype,
        free=space.f_bavail * space.f_frsize,
        writable=os.access(path, os.W_OK),
        encrypted=mount.fstype == "ext4" and _is_encrypted(path),
        mounted_at_boot=mount.mount_point == "/" or (line is not None and "noauto" not in line.options),
        needs_network=any("_netdev" in entry.options for entry in above.values()),
        instance_store=is_instance_store(Path(f"/sys/dev/block/{os.major(device)}:{os.minor(device)}"))
        or (mount.mount_point != "/" and _is_marked_by_azure(mount.mount_point)),
    )


def is_instance_store(device: Path) -> bool:
    """Follow a block device's folder in sysfs through partitions, LVM and RAID down to its disks."""
    disk = device.resolve().parent if (device / "partition").exists() else device
    model = read_text(disk / "device/model").strip()
    is_azures = any(os.path.basename(os.path.realpath(link)) == disk.resolve().name for link in _AZURES_RESOURCE_DISK)
    return (
        model.startswith(_ERASED_MODELS) or is_azures or any(is_instance_store(part) for part in disk.glob("slaves/*"))
    )


def _is_marked_by_azure(mount_point: str) -> bool:
    return mount_point == waagent_folder() or os.path.exists(f"{mount_point}/DATALOSS_WARNING_README.txt")


def _entries_above(path: str, fstab: Sequence[Line], mounts: Sequence[Mount]) -> dict[str, Line]:
    """The lines for filesystems that the path is under, by their resolved mount points."""
    in_use = {mount.mount_point for mount in mounts}
    entries = {}
    for line in fstab:
        if not line.is_swap and line.target.startswith("/") and "\0" not in line.target:
            target = os.path.normpath(line.target)
            # A mount point in use needs no resolving, and looking at a dead network mount would hang.
            entries[target if target in in_use else os.path.realpath(target)] = line
    return {target: line for target, line in entries.items() if is_within(path, target)}


def _is_mounted(target: str, mounts: Sequence[Mount]) -> bool:
    return target == "/" or any(mount.mount_point == target and mount.fstype != "autofs" for mount in mounts)


def _is_encrypted(path: str) -> bool:
    reading = 0x40000000 if os.uname().machine.startswith(("ppc", "mips", "sparc")) else 0x80000000
    long_size = 8 if sys.maxsize > 2**32 else 4
    get_flags = reading | long_size << 16 | ord("f") << 8 | 1  # FS_IOC_GETFLAGS
    with open_folder(path) as descriptor:
        flags = fcntl.ioctl(descriptor, get_flags, bytes(long_size))
    return bool(int.from_bytes(flags[:4], sys.byteorder) & _FS_ENCRYPT_FL)
