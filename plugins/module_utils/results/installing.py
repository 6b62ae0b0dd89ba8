"""An archive is unpacked into a folder that is named after its hash, and a link leads to the latest."""

from __future__ import annotations

import os
import re
import tempfile
from pathlib import Path

from ..errors import Refusal
from .archive import unpack


def is_installed_at(link: Path, sha256: str) -> bool:
    is_ours = link.is_symlink() and re.fullmatch(rf"{re.escape(link.name)}-[0-9a-f]{{12}}", os.readlink(link))
    if os.path.lexists(link) and not is_ours:
        raise Refusal(
            "name_taken",
            f"{link} exists, and headroom did not make it. It was left alone. Move it, or choose another tf_work_dir.",
        )
    return link.is_dir() and os.readlink(link) == _folder(link, sha256).name


def install_at(link: Path, archive: Path, sha256: str) -> None:
    folder = _folder(link, sha256)
    link.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".arriving-", dir=link.parent) as scratch:
        if not folder.exists():
            unpack(archive, Path(scratch, "files"))
            os.sync()
            Path(scratch, "files").rename(folder)
        Path(scratch, "link").symlink_to(folder.name)
        Path(scratch, "link").replace(link)


def _folder(link: Path, sha256: str) -> Path:
    return link.with_name(f"{link.name}-{sha256[:12]}")
