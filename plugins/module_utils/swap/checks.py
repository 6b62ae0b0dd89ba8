"""The reasons to refuse before anything is written, and the things worth a warning."""

from __future__ import annotations

from typing import Iterator, Sequence

from ..errors import Refusal
from ..sizes import MIB, format_size
from ..system.swaps import SwapArea
from .folder import SUPPORTED_FILESYSTEMS, Folder
from .fstab import FSTAB, parse_fstab
from .managers import Manager
from .observe import Found, Host
from .options import dropped_options
from .request import Request


def require_mounted(folder: Folder) -> None:
    if folder.unmounted:
        raise Refusal(
            "parent_not_mounted",
            f"{folder.unmounted} is in {FSTAB} but is not mounted, so {folder.path} is on the disk underneath. "
            "Mount it, or choose another `path`.",
        )


def require_visible(path: str, host: Host) -> None:
    if mount := host.hidden_by:
        raise Refusal(
            "hidden_swapfile",
            f"The kernel swaps to a file {path} that is now hidden by the mount of {mount.source} on "
            f"{mount.mount_point}. Unmount that to reach the file, or choose another `path`.",
        )


def require_no_users(path: str, host: Host) -> None:
    if host.users:
        raise Refusal(
            "file_in_use",
            f"{path} is the storage behind {' and '.join(host.users)}, so it must not be turned on as swap, replaced "
            "or deleted. Choose another `path`, or close that device and remove its entry first.",
        )


def require_swap_can_live_in(folder: Folder) -> None:
    if not folder.exists:
        raise Refusal("parent_missing", f"There is no folder {folder.path}. Create it, or choose another `path`.")
    if folder.fstype == "btrfs":
        raise Refusal(
            "btrfs",
            f"{folder.path} is on Btrfs, where a swapfile needs its own subvolume and no copy-on-write. Use "
            "`btrfs filesystem mkswapfile` (see SWAPFILE SUPPORT in `man 5 btrfs`), or a `path` on ext4 or XFS.",
        )
    if folder.fstype not in SUPPORTED_FILESYSTEMS:
        raise Refusal(
            "unsupported_filesystem",
            f"{folder.path} is on {folder.fstype}. Choose a `path` on one of {', '.join(SUPPORTED_FILESYSTEMS)}.",
        )
    if folder.encrypted:
        raise Refusal(
            "encrypted_folder",
            f"{folder.path} is encrypted with fscrypt, and the kernel cannot swap to such files. "
            "Choose a `path` outside it; a filesystem on dm-crypt is fine.",
        )


def require_no_objection(path: str, managers: Sequence[Manager]) -> None:
    for manager in managers:
        if manager.reason:
            raise Refusal(manager.reason, manager.objection.format(path=path))


def off_after_boot(obstacle: str, alternative: str = "") -> Refusal:
    return Refusal("off_after_boot", f"The swap would be off after the next boot, because {obstacle}{alternative}.")


def require_writable(folder: Folder) -> None:
    if not folder.writable:
        raise Refusal("read_only", f"{folder.path} is read-only or immutable. Make it writable and run again.")


def require_space(folder: Folder, needed: int, min_free: int) -> None:
    if needed > 0 and needed + min_free > folder.free:
        raise Refusal(
            "insufficient_space",
            f"{folder.path} has {format_size(folder.free)} free; this needs {format_size(needed)} and a reserve of "
            f"{format_size(min_free)}. Free some space, or lower `size` or `min_free`.",
        )


def require_ours(file: Found, adopt: bool, managers: Sequence[Manager]) -> None:
    if not (file.ours or (adopt and file.header)):
        advice = "Take it over with `adopt: true`" if file.header else "Inspect it"
        owner = "".join(f" It belongs to {manager.name}." for manager in managers if manager.reason != "kubelet")
        raise Refusal(
            "foreign_path",
            f"{file.path} is a {file.kind} that tf_swapfile did not make.{owner} {advice}, or choose another `path`.",
        )
    if file.header and file.header.holds_hibernation_image:
        raise Refusal(
            "hibernation",
            f"{file.path} holds a hibernation image. Resume from it, or discard it by hand with swapon.",
        )


def require_vacant(found: Found | None) -> None:
    if found and not found.ours:
        raise Refusal(
            "foreign_path",
            f"{found.path} is a {found.kind} that tf_swapfile did not make, and a resize needs that name. Move it.",
        )


def require_no_resume(host: Host, file: Found) -> None:
    if host.resumes_from_file:
        raise Refusal(
            "hibernation",
            f"resume_offset points into {file.path}, so hibernation depends on it staying where it is. Take that out "
            "of the boot settings and /sys/power/resume_offset first, or add a second swapfile at another `path`.",
        )


def find_damage(file: Found, page_size: int) -> str | None:
    """Why the kernel would not accept a file that once was swap."""
    if file.area:
        return None
    if not (file.header and file.header.page_size):
        return "has lost its swap signature"
    if file.header.page_size != page_size:
        return (
            f"was made for {format_size(file.header.page_size)} pages, and this kernel's are {format_size(page_size)}"
        )
    if file.length < file.header.size:
        return f"is shorter than the {format_size(file.header.size)} that its header says"
    return "has holes" if file.allocated < file.length else None


def find_warnings(request: Request, host: Host, new_fstab: str) -> Iterator[str]:
    yield from _about_the_place(request, host)
    yield from _about_other_swap(request, host)
    if request.fstab_line and (dropped := dropped_options(request, host)):
        yield f"The fstab line of {request.path} no longer has {', '.join(dropped)}."
    for line in parse_fstab(new_fstab):
        if line.malformed:
            yield f"Line {line.number} of {FSTAB} is malformed, and is left alone: {line.source[:60]!r} ..."


def _about_the_place(request: Request, host: Host) -> Iterator[str]:
    folder = host.folder
    if request.present and folder.instance_store:
        yield (
            f"{folder.path} is on EC2's instance store or Azure's resource disk, which is erased when the machine "
            "stops. Run again after a start, or choose another `path`."
        )
    if request.present and host.cgroup_forbids_swap:
        yield "This session's cgroup has a swap limit of 0 (MemorySwapMax), so what runs in it will not use the swap."
    if request.fstab_line and folder.needs_network:
        yield (
            f"{folder.path} is on a _netdev mount. Swap there can form an ordering cycle at boot, which systemd breaks "
            "by dropping some other service; nofail does not help. Use `persist: false`, or another `path`."
        )
    if request.fstab_line and not folder.mounted_at_boot:
        yield f"{FSTAB} does not mount the filesystem of {folder.path} at boot. Unless something does, swap stays off."


def _about_other_swap(request: Request, host: Host) -> Iterator[str]:
    for line in parse_fstab(host.fstab.content):
        if line.swaps_to(host.fstab.sources) and "comment=cloudconfig" in line.options:
            yield f"cloud-init wrote the line for {request.path}. Take `swap` out of its settings, or it may again."
    for manager in filter(None, [*(each.name for each in host.managers if not each.reason), host.unit_file]):
        yield f"{manager} also manages {request.path}, and may undo this at the next boot. Disable or remove it."
    strangers = [area for area in host.other_areas if area.path not in host.our_other_files]
    if strangers and request.present and not host.file and request.purpose != "build" and request.total is None:
        yield (
            f"{request.path} is added beside swap that is already active: {describe_areas(strangers)}. "
            "To avoid that, set `if_other_swap: skip` or `up_to_total`."
        )


def describe_areas(areas: Sequence[SwapArea]) -> str:
    return ", ".join(f"{area.path} ({format_size(whole_mib(area.size))})" for area in areas)


def whole_mib(size: int) -> int:
    """The kernel leaves an area's header out of its size."""
    return -(-size // MIB) * MIB
