"""The outputs of a build travel as one archive. The same files always give the same archive."""

from __future__ import annotations

import gzip
import os
import shutil
import tarfile
from pathlib import Path
from typing import Any, Mapping, NamedTuple, Union

from ..errors import Refusal
from ..hashes import sha256_of

SUFFIX = ".tar.gz"


class Link(NamedTuple):
    target: str  # a name in the same folder


Member = Union[Path, Link]


def list_members(members: Mapping[str, Member]) -> list[dict[str, Any]]:
    """As the manifest has them."""
    return [
        {"path": name, "link": member.target}
        if isinstance(member, Link)
        else {"path": name, "sha256": sha256_of(member), "size": member.stat().st_size, "program": _is_program(member)}
        for name, member in sorted(members.items())
    ]


def _is_program(path: Path) -> bool:
    return os.access(path, os.X_OK)


def pack(members: Mapping[str, Member], path: Path) -> None:
    with gzip.GzipFile(path, "wb", compresslevel=3, mtime=0) as packed, tarfile.TarFile(
        mode="w", fileobj=packed
    ) as tar:
        for name, member in sorted(members.items()):
            entry = tarfile.TarInfo(name)
            if isinstance(member, Link):
                entry.type, entry.linkname = tarfile.SYMTYPE, member.target
                tar.addfile(entry)
                continue
            entry.size, entry.mode = member.stat().st_size, 0o755 if _is_program(member) else 0o644
            with member.open("rb") as file:
                tar.addfile(entry, file)


def unpack(path: Path, folder: Path) -> None:
    """Only what `pack` writes is accepted, so nothing can land outside the folder."""
    with tarfile.open(path) as tar:
        for entry in tar:
            target, content = folder / entry.name, tar.extractfile(entry) if entry.isfile() else None
            is_plain_link = entry.issym() and "/" not in entry.linkname and entry.linkname not in (".", "..")
            if os.path.isabs(entry.name) or ".." in target.parts[len(folder.parts) :] or not (content or is_plain_link):
                raise Refusal("invalid_archive", f"{path} holds {entry.name!r}, which no build packs. Fetch it again.")
            target.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                target.symlink_to(entry.linkname)
                continue
            with target.open("wb") as file:
                shutil.copyfileobj(content, file)
            target.chmod(entry.mode & 0o755)


def unpacked_name(archive: Path) -> str:
    return archive.name[: -len(SUFFIX)]
