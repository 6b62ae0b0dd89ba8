"""A fetched wheel or archive with its manifest, and whether a host can run it."""

from __future__ import annotations

import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterator, Mapping, Sequence

from ..errors import Refusal
from ..hashes import sha256_of
from ..host.facts import Facts
from ..sizes import MIB, format_rounded
from ..stored import from_stored, read_json
from ..venv.verdict import failed_check
from ..versions import version_tuple
from ..workspace.store import MANIFEST_FORMAT, kept_beside, main_file
from .archive import SUFFIX
from .loader import LIBSTDCXX, has_version

LARGEST_MANIFEST = 16 * MIB


@dataclass(frozen=True)
class Needs:
    architecture: str
    python: str | None  # None for an archive
    glibc: str | None
    cpu_flags: Sequence[str]
    disk: int  # the file, and its contents unpacked
    check: dict[str, Any] = field(default_factory=dict)  # with which it was verified, if that is recorded
    libstdcxx: str | None = None
    system_libraries: Sequence[str] = ()
    cuda: bool = False


def find_wheel(given: str, artifacts: Path) -> Path:
    if given:
        return Path(given).expanduser().absolute()
    archives = (path for path in artifacts.glob(f"*/*{SUFFIX}") if kept_beside(path, "json").exists())
    found = sorted([*artifacts.glob("*/*.whl"), *archives])
    if len(found) != 1:
        listed = "".join(f" {path}" for path in found[:5])
        raise Refusal(
            "which_wheel", f"{artifacts} holds {len(found)} wheels and archives. Name one with tf_wheel_file.{listed}"
        )
    return found[0]


def read_needs(result: Path) -> Needs:
    """From the manifest beside the file, once the file has proved to be the one that it describes."""
    path = kept_beside(result, "json")
    for file in (result, path):
        if not file.is_file():
            raise Refusal("not_found", f"There is no {file} on the controller. Keep a file and its manifest together.")
    try:
        if path.stat().st_size > LARGEST_MANIFEST:
            raise ValueError("it is over 16 MiB")
        manifest = read_json(path, MANIFEST_FORMAT)
        if sha256_of(result) != main_file(manifest)["sha256"]:
            raise Refusal("wrong_hash", f"{result} does not have the sha256 in its manifest. Fetch both again.")
        if failed := failed_check(manifest):
            raise Refusal(
                "check_failed",
                f"{result} failed its check when it was built, so it was not installed. The check ended with: "
                f"{failed['output'].splitlines()[-1]} Fix the cause and build again, or name an earlier file with "
                "tf_wheel_file.",
            )
        besides = {
            "disk": result.stat().st_size + _unpacked_size(result, manifest),
            "check": manifest.get("check" if manifest["wheel"] else "outputs_check", {}),
            "cuda": manifest.get("recipe", {}).get("configure_answers", {}).get("TF_NEED_CUDA") == "1",
            "cpu_flags": tuple(manifest["needs"]["cpu_flags"]),
        }
        return from_stored(Needs, {**manifest["needs"], **besides})
    except (ValueError, KeyError, TypeError, zipfile.BadZipFile) as error:
        raise Refusal("invalid_manifest", f"{path} is not a build's manifest ({error!r}). Fetch it again.") from None


def _unpacked_size(result: Path, manifest: Mapping[str, Any]) -> int:
    if not manifest["wheel"]:
        return sum(file.get("size", 0) for file in manifest["outputs"]["files"])
    with zipfile.ZipFile(result) as archive:
        return sum(member.file_size for member in archive.infolist())


def incompatibilities(needs: Needs, facts: Facts, libraries: Mapping[str, str]) -> Iterator[str]:
    """`libraries` has the path of each of the needed ones that the host can load."""
    it = "wheel" if needs.python else "archive"
    if needs.architecture != facts.architecture:
        yield f"The {it} is for {needs.architecture}, and this host is {facts.architecture}. Build for such a host."
        return
    if lacking := [flag for flag in needs.cpu_flags if flag not in facts.cpu_flags]:
        yield (
            f'This CPU lacks {", ".join(lacking)}, so the {it} would die of "Illegal instruction". '
            "Rebuild with tf_cpu_flags that the oldest host has."
        )
    suitable = [python for python in facts.pythons if python.version.startswith(f"{needs.python}.")]
    if needs.python and facts.python not in suitable:
        yield (
            f"The wheel is for Python {needs.python}, and tf_python is "
            f"{facts.python.version if facts.python else 'missing'}. "
            f"Set tf_python to {suitable[0].path if suitable else 'one that you install'}."
        )
    if needs.glibc and version_tuple(facts.glibc) < version_tuple(needs.glibc):
        yield f"The {it} needs glibc {needs.glibc}, and this host has {facts.glibc or 'none'}. Build on the oldest OS."
    if facts.python and (lacking := [name for name in needs.system_libraries if name not in libraries]):
        yield f"The {it} needs {', '.join(lacking)}, which this host lacks. Install the packages that hold them."
    if needs.libstdcxx and libraries.get(LIBSTDCXX) and not has_version(libraries[LIBSTDCXX], needs.libstdcxx):
        yield (
            f"The {it} needs GLIBCXX_{needs.libstdcxx}, which {libraries[LIBSTDCXX]} is too old for. Build with an "
            "older compiler, or on the oldest OS."
        )
    if needs.disk > facts.work.free:
        free = format_rounded(facts.work.free)
        yield f"The {it} takes {format_rounded(needs.disk)}, and {facts.work.path} has {free} free."
