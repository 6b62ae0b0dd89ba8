"""Read the host. Nothing here writes, and nothing asks the network."""

from __future__ import annotations

import os
import platform
import pwd
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Iterator

from ..commands import run
from ..host.cpu import count_cpus, read_cpu_flags
from ..host.facts import Facts, Place, Python, SwapPath, swap_path_choices
from ..host.gpu import read_gpus
from ..swap.header import is_ours
from ..swap.purpose import is_for_a_build
from ..system.cgroup import read_cgroup_limits
from ..system.container import detect_container
from ..system.meminfo import read_meminfo
from ..system.mounts import mount_holding, read_mounts
from ..system.swaps import read_swaps
from ..system.text import read_text
from ..versions import dotted, version_tuple
from ..workspace.earlier import is_from_first_release
from ..workspace.marks import venv_mark
from ..workspace.note import note_path
from ..workspace.store import Store

_TIMEOUT_SECONDS = 20
_FIND_ENSUREPIP = "from importlib.machinery import PathFinder; assert PathFinder.find_spec('ensurepip')"


def observe(
    work_dir: str,
    swap_path: str,
    python: str,
    checkout_dir: str | None = None,
    venv_dir: str | None = None,
    count_usage: bool = True,
) -> Facts:
    limits = read_cgroup_limits()
    os_release = dict(re.findall(r'^(\w+)="?(.*?)"?$', read_text("/etc/os-release"), re.MULTILINE))
    work = _place(os.path.expanduser(work_dir))
    store = Store(Path(checkout_dir or f"{work.path}/source").expanduser().resolve())
    taken = [path for path in swap_path_choices(swap_path) if os.path.lexists(path)]
    asked_for = shutil.which(os.path.expanduser(python))
    others = (path for path in _programs(r"python3(\.\d+)?") if not _is_script(path))
    pythons = {path: _python(path) for path in {*others, *filter(None, [asked_for])}}
    return Facts(
        user=pwd.getpwuid(os.getuid()).pw_name,
        kernel=platform.release(),
        architecture=platform.machine(),
        os_id=os_release.get("ID", "linux"),
        os_name=os_release.get("PRETTY_NAME", "Linux"),
        glibc=read_glibc(),
        python=pythons.get(asked_for or ""),
        pythons=tuple(found for _, found in sorted(pythons.items()) if found),
        cpus=count_cpus(),
        cpu_flags=read_cpu_flags(),
        ram=read_meminfo().total,
        cgroup_memory_limit=limits.memory,
        cgroup_swap_limit=limits.swap,
        swap_areas=read_swaps(),
        swap_path=swap_path,
        swap_paths_taken=tuple(_swap_path(path, store) for path in taken),
        work=work,
        work_used=disk_used(store, Path(venv_dir or f"{work.path}/venv").expanduser()) if count_usage else None,
        temporary=_place(os.environ.get("TMPDIR") or "/tmp"),
        swap_folder=_place(os.path.dirname(swap_path)),
        compilers={os.path.basename(path): _version(path) for path in _programs(r"(gcc|clang|nvcc)(-\d+)?")},
        gpus=read_gpus(),
        container=detect_container(),
        instance_type=instance_type(Path("/sys/class/dmi/id")),
        gpu_driver=next(iter(re.findall(r" (\d+\.[\d.]+) ", read_text("/proc/driver/nvidia/version"))), None),
        gpu_devices=tuple(sorted(map(str, Path("/dev").glob("nvidia*")))),
        lacking=tuple(_lacking(asked_for)),
        build=_place(str(store.folder)),
        has_apt=shutil.which("apt-get") is not None,
    )


def read_glibc() -> str:
    """Empty on another C library."""
    with suppress(ValueError, OSError):
        return (os.confstr("CS_GNU_LIBC_VERSION") or "").replace("glibc ", "")
    return ""


def instance_type(dmi: Path) -> str | None:
    """Nitro instances name their type in DMI. Xen ones (t2, m4, c4) do not."""
    product = read_text(dmi / "product_name").strip()
    return product if read_text(dmi / "sys_vendor").strip() == "Amazon EC2" and "." in product else None


def _place(path: str) -> Place:
    resolved = Path(os.path.realpath(path))
    existing = next(folder for folder in (resolved, *resolved.parents) if os.path.exists(folder))
    mount = mount_holding(str(resolved), read_mounts())
    return Place(
        path=str(resolved),
        filesystem=mount.fstype if mount else "unknown",
        device=existing.stat().st_dev,
        free=shutil.disk_usage(existing).free,
        writable=existing.is_dir() and os.access(existing, os.W_OK),
    )


def disk_used(store: Store, venv: Path) -> int | None:
    """Of what the build has made so far on its disk. The user's other files are no progress."""
    evidence = {
        store.folder: store.is_ours,
        store.tree: store.tree_mark.exists(),
        store.workspace: note_path(store.workspace).exists(),
        venv: venv_mark(venv).exists(),
    }
    device = _place(str(store.folder)).device
    folders = [str(folder) for folder, is_ours in evidence.items() if is_ours and folder.stat().st_dev == device]
    if not folders:
        return 0
    sizes = re.findall(
        r"^(\d+)\ttotal$",
        run(["du", "-sxc", "--block-size=1", *folders], timeout=_TIMEOUT_SECONDS).stdout,
        re.MULTILINE,
    )
    return int(sizes[-1]) if sizes else None


def _lacking(python: str | None) -> Iterator[str]:
    yield from (name for name in ("git", "patchelf", "rsync") if not shutil.which(name))
    if not (shutil.which("g++") or shutil.which("clang++")):
        yield "g++"
    if python and run([python, "-I", "-S", "-c", _FIND_ENSUREPIP]).returncode != 0:
        yield "python3-venv"


def _swap_path(path: str, store: Store) -> SwapPath:
    ours = os.geteuid() == 0 and is_ours(path)
    permanent = ours and not is_for_a_build(path, is_from_first_release(store))
    return SwapPath(path, os.lstat(path).st_size, ours, permanent)


def _programs(pattern: str) -> list[str]:
    """The first program on PATH for each name that matches."""
    found: dict[str, str] = {}
    for folder in [*os.get_exec_path(), "/usr/local/cuda/bin"]:
        with suppress(OSError):
            for name in filter(re.compile(pattern).fullmatch, os.listdir(folder)):
                found.setdefault(name, os.path.join(folder, name))
    return sorted(found.values())


def _is_script(program: str) -> bool:
    """A version manager puts one on the PATH for every Python that it has. Each is slow, and most only fail."""
    with suppress(OSError), open(program, "rb") as file:
        return file.read(2) == b"#!"
    return False


def _version(program: str) -> str:
    done = run([program, "--version"], timeout=_TIMEOUT_SECONDS)
    return dotted(version_tuple(re.sub(r"\(.*?\)", "", done.stdout))) if done.returncode == 0 else ""


def _python(path: str) -> Python | None:
    version = _version(path)
    return Python(path, version) if version else None
