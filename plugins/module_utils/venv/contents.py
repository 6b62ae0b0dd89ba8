"""Who put each file of a venv there, by pip's own records."""

from __future__ import annotations

import csv
import os
import re
from pathlib import Path

from ..hashes import sha256_of
from ..system.text import read_text
from ..tensorflow.cuda_libraries import is_our_link
from ..workspace.files import files_below
from .wheel import Wheel, canonical_name

_MADE_WITH_THE_VENV = re.compile(
    r"pyvenv\.cfg|lib64|\.gitignore|headroom-[\w.-]+|\.pip-\w+/.*|bin/(python[\d.]*t?|.thon|[Aa]ctivate(\.\w+)?)"
)
_ADDED_BY_PIP = re.compile(r"\.\./.*|[^/]+\.dist-info/.*|.*\.pyc")


def holds_exactly(site_packages: Path, wheel: Wheel) -> bool:
    """Whether pip installed this wheel here: none of its files differs, and none is left from an earlier one."""
    infos = [
        info for info in site_packages.glob("*.dist-info") if canonical_name(info.stem.partition("-")[0]) == wheel.name
    ]
    if len(infos) != 1 or wheel.differences(site_packages):
        return False
    recorded = _recorded_files(infos[0])
    if not recorded or any(name not in wheel.files and not _ADDED_BY_PIP.fullmatch(name) for name in recorded):
        return False
    # pip rewrites scripts, so those are judged by the hash of the whole wheel, which it notes.
    return not wheel.has_files_elsewhere() or sha256_of(wheel.path) in read_text(infos[0] / "direct_url.json")


def users_files(venv: Path, our_links: list[Path]) -> list[str]:
    """Those that came neither with the venv nor from pip."""
    known = {os.path.relpath(link, venv) for link in our_links}
    for info in venv.glob("lib/python*/site-packages/*.dist-info"):
        known.update(os.path.relpath(info.parent / name, venv) for name in _recorded_files(info))
    for info in venv.glob("lib/python*/site-packages/*.egg-info"):
        names = ["installed-files.txt", *read_text(info / "installed-files.txt").splitlines()]
        known.update(os.path.relpath(info / name, venv) for name in names)
    unknown = (name for name in files_below(venv) if name not in known and not _MADE_WITH_THE_VENV.fullmatch(name))
    return sorted(name for name in unknown if not is_our_link(venv / name))


def _recorded_files(info: Path) -> list[str]:
    return [row[0] for row in csv.reader(read_text(info / "RECORD").splitlines()) if row]
