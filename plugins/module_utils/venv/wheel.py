"""A wheel file: its name, its contents, and whether a venv holds exactly those."""

from __future__ import annotations

import re
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..errors import Refusal
from ..hashes import sha256_of, sha256_of_stream

# pip rewrites RECORD, and may compile bytecode anew.
_GOES_TO_SITE_PACKAGES = re.compile(
    r"(?![^/]+\.data/(scripts|headers|data)/|[^/]+\.dist-info/RECORD|(.*/)?__pycache__/).*[^/]"
)


@dataclass(frozen=True)
class Wheel:
    path: Path
    name: str
    version: str

    @classmethod
    def read(cls, path: Path) -> Wheel:
        try:
            name, version, *_ = path.name.split("-")
            with zipfile.ZipFile(path) as archive:
                if not any(map(re.compile(r"[^/]+\.dist-info/RECORD").fullmatch, archive.namelist())):
                    raise ValueError("it has no RECORD")
        except (OSError, ValueError, zipfile.BadZipFile) as error:
            raise Refusal("invalid_wheel", f"{path} is not a readable wheel ({error}). Check tf_wheel_glob.") from None
        return cls(path, canonical_name(name), version)

    @cached_property
    def files(self) -> dict[str, str]:
        """The sha256 of each, by its path below site-packages. Its RECORD could be wrong, so the files are read."""
        hashes = {}
        try:
            with zipfile.ZipFile(self.path) as archive:
                for member in filter(_GOES_TO_SITE_PACKAGES.fullmatch, archive.namelist()):
                    with archive.open(member) as file:
                        hashes[re.sub(r"^[^/]+\.data/(pure|plat)lib/", "", member)] = sha256_of_stream(file)
        except (zipfile.BadZipFile, zlib.error) as error:
            raise Refusal("invalid_wheel", f"{self.path} is damaged ({error}). Build or fetch it again.") from None
        return hashes

    def has_files_elsewhere(self) -> bool:
        """Whether any is installed outside site-packages."""
        with zipfile.ZipFile(self.path) as archive:
            return any(re.match(r"[^/]+\.data/(scripts|headers|data)/", member) for member in archive.namelist())

    def has_same_contents(self, other: Path) -> bool:
        """A package step stamps each wheel with the time, so the same files need not make the same bytes."""
        with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(self.path) as one, zipfile.ZipFile(other) as two:
            ours, theirs = (
                {(info.filename, info.CRC, info.external_attr) for info in z.infolist()} for z in (one, two)
            )
            return ours == theirs and all(
                sha256_of_stream(one.open(name)) == sha256_of_stream(two.open(name)) for name in one.namelist()
            )
        return False

    def has_requirements(self) -> bool:
        with zipfile.ZipFile(self.path) as archive:
            names = filter(re.compile(r"[^/]+\.dist-info/METADATA").fullmatch, archive.namelist())
            return any(b"requires-dist:" in archive.read(name).lower() for name in names)

    def differences(self, site_packages: Path) -> list[str]:
        """The files that are missing from a venv, or are other than the wheel's."""
        return [
            name
            for name, digest in self.files.items()
            if not (site_packages / name).is_file() or sha256_of(site_packages / name) != digest
        ]

    def main_package(self) -> str:
        """What to import: the package that has most of the wheel's files."""
        tops = [name.split("/")[0] for name in self.files if not name.split("/")[0].endswith(".dist-info")]
        return max(sorted(set(tops)), key=tops.count, default=self.name).split(".")[0]


def canonical_name(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
