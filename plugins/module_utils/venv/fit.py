"""A fetched wheel with its manifest, and whether a host can run it."""

from __future__ import annotations

import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterator

from ..errors import Refusal
from ..hashes import sha256_of
from ..host.facts import Facts
from ..sizes import MIB, format_rounded
from ..stored import read_json
from ..versions import version_tuple
from ..workspace.store import MANIFEST_FORMAT
from .verdict import failed_check
from .wheel import Wheel

LARGEST_MANIFEST = 4 * MIB


@dataclass(frozen=True)
class Needs:
    architecture: str
    python: str
    glibc: str | None
    cpu_flags: tuple[str, ...]
    disk: int  # the wheel, and its files unpacked
    check: dict[str, Any] = field(default_factory=dict)  # with which the wheel was verified, if that is recorded


def find_wheel(given: str, artifacts: Path) -> Path:
    if given:
        return Path(given).expanduser().absolute()
    wheels = sorted(artifacts.glob("*/*.whl"))
    if len(wheels) != 1:
        listed = "".join(f" {wheel}" for wheel in wheels[:5])
        raise Refusal("which_wheel", f"Name the wheel with tf_wheel_file; {artifacts} holds {len(wheels)}.{listed}")
    return wheels[0]


def read_needs(wheel: Path) -> Needs:
    """From the manifest beside the wheel, once the wheel has proved to be the one that it describes."""
    path = wheel.with_name(f"{wheel.name}.json")
    for file in (wheel, path):
        if not file.is_file():
            raise Refusal("not_found", f"There is no {file} on the controller. Keep a wheel and its manifest together.")
    try:
        if path.stat().st_size > LARGEST_MANIFEST:
            raise ValueError("it is over 4 MiB")
        manifest = read_json(path, MANIFEST_FORMAT)
        if sha256_of(wheel) != manifest["wheel"]["sha256"]:
            raise Refusal("wrong_hash", f"{wheel} does not have the sha256 in its manifest. Fetch both again.")
        with zipfile.ZipFile(wheel) as archive:
            disk = wheel.stat().st_size + sum(member.file_size for member in archive.infolist())
        if failed := failed_check(manifest):
            raise Refusal(
                "check_failed",
                f"{wheel} failed its check when it was built, so it was not installed. The check ended with: "
                f"{failed['output'].splitlines()[-1]} Fix the cause and build again, or name an earlier wheel with "
                "tf_wheel_file.",
            )
        needs, check = manifest["needs"], manifest.get("check", {})
        return Needs(needs["architecture"], needs["python"], needs["glibc"], tuple(needs["cpu_flags"]), disk, check)
    except (ValueError, KeyError, TypeError, zipfile.BadZipFile) as error:
        raise Refusal("invalid_manifest", f"{path} is not a wheel's manifest ({error!r}). Fetch it again.") from None


def incompatibilities(needs: Needs, facts: Facts) -> Iterator[str]:
    if needs.architecture != facts.architecture:
        yield f"The wheel is for {needs.architecture}, and this host is {facts.architecture}. Build on such a host."
    elif lacking := [flag for flag in needs.cpu_flags if flag not in facts.cpu_flags]:
        yield (
            f'This CPU lacks {", ".join(lacking)}, so the wheel would die of "Illegal instruction". '
            "Rebuild with tf_cpu_flags that the oldest host has."
        )
    suitable = [python for python in facts.pythons if python.version.startswith(f"{needs.python}.")]
    if facts.python not in suitable:
        yield (
            f"The wheel is for Python {needs.python}, and tf_python is "
            f"{facts.python.version if facts.python else 'missing'}. "
            f"Set tf_python to {suitable[0].path if suitable else 'one that you install'}."
        )
    if needs.glibc and version_tuple(facts.glibc) < version_tuple(needs.glibc):
        yield f"The wheel needs glibc {needs.glibc}, and this host has {facts.glibc or 'none'}. Build on the oldest OS."
    if needs.disk > facts.work.free:
        free = format_rounded(facts.work.free)
        yield f"The wheel takes {format_rounded(needs.disk)}, and {facts.work.path} has {free} free."


def main_package(wheel: Wheel) -> str:
    """What to import: the package that has most of the wheel's files."""
    tops = [name.split("/")[0] for name in wheel.files if not name.split("/")[0].endswith(".dist-info")]
    return max(sorted(set(tops)), key=tops.count, default=wheel.name).split(".")[0]
