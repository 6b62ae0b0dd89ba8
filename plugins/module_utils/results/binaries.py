"""What the binaries of a result say that they need."""

from __future__ import annotations

import io
import shutil
import tempfile
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Iterator, Mapping, Sequence

from ..sizes import MIB
from ..versions import version_tuple
from .archive import Link, Member

ELF, STATIC_LIBRARY = b"\x7fELF", b"!<ar"
_FIRST_OBJECT_LIES_WITHIN = 64 * MIB
# Other kinds, such as the code for a GPU, say nothing of the host.
_ARCHITECTURES = {
    "EM_X86_64": "x86_64",
    "EM_AARCH64": "aarch64",
    "EM_PPC64": "ppc64le",
    "EM_S390": "s390x",
    "EM_RISCV": "riscv64",
    "EM_ARM": "armv7l",
}


@dataclass(frozen=True)
class Binary:
    name: str
    architecture: str
    provides: frozenset[str]  # the names by which others ask for it
    libraries: frozenset[str]
    versions: frozenset[str]  # such as GLIBC_2.34


def binaries_of_wheel(wheel: Path, scratch: Path) -> Iterator[Binary]:
    """Each is unpacked first, since a jump back in a compressed file means reading it again from its start."""
    with zipfile.ZipFile(wheel) as archive:
        for name in archive.namelist():
            with archive.open(name) as member:
                if member.read(len(ELF)) == ELF:
                    with tempfile.TemporaryFile(dir=scratch) as file:
                        file.write(ELF)
                        shutil.copyfileobj(member, file)
                        yield from _read(name, file)


def binaries_of_outputs(members: Mapping[str, Member]) -> Iterator[Binary]:
    for name, member in members.items():
        if not isinstance(member, Link):
            with member.open("rb") as file:
                magic = file.read(len(ELF))
                if magic == ELF:
                    yield from _read(name, file)
                elif magic == STATIC_LIBRARY:
                    yield from _read(name, io.BytesIO(ELF + file.read(_FIRST_OBJECT_LIES_WITHIN).partition(ELF)[2]))


def _read(name: str, file: IO[bytes]) -> Iterator[Binary]:
    # Imported here, since only the supervisor has it.
    from elftools.common.exceptions import ELFError
    from elftools.elf.elffile import ELFFile

    with suppress(ELFError, KeyError):  # A project may ship damaged binaries, as data for its tests.
        elf: Any = ELFFile(file)
        tags = [tag for section in elf.iter_sections("SHT_DYNAMIC") for tag in section.iter_tags()]
        asked = (
            versions for section in elf.iter_sections("SHT_GNU_verneed") for _, versions in section.iter_versions()
        )
        yield Binary(
            name,
            _ARCHITECTURES[elf["e_machine"]],
            provides=frozenset([Path(name).name, *(tag.soname for tag in tags if tag["d_tag"] == "DT_SONAME")]),
            libraries=frozenset(tag.needed for tag in tags if tag["d_tag"] == "DT_NEEDED"),
            versions=frozenset(version.name for versions in asked for version in versions),
        )


def needs_of(binaries: Sequence[Binary], intended: str) -> dict[str, Any]:
    """A wheel may also carry helpers for other architectures, which are passed over."""
    found = [binary.architecture for binary in binaries]
    architecture = intended if intended in found or not found else max(found, key=found.count)
    own = [binary for binary in binaries if binary.architecture == architecture]
    provided = {name for binary in own for name in binary.provides}
    return {
        "architecture": architecture,
        "glibc": _newest(own, "GLIBC_"),
        "libstdcxx": _newest(own, "GLIBCXX_"),
        "libraries": sorted({name for binary in own for name in binary.libraries} - provided),
    }


def _newest(binaries: Sequence[Binary], prefix: str) -> str | None:
    versions = (name[len(prefix) :] for binary in binaries for name in binary.versions if name.startswith(prefix))
    return max(filter(version_tuple, versions), key=version_tuple, default=None)
