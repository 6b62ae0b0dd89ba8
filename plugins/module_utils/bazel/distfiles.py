"""Archives that Bazel's own URLs no longer serve as pinned. Run as a step of the build, so that it is watched."""

from __future__ import annotations

import shutil
import urllib.request
from http.client import HTTPException
from pathlib import Path
from typing import Sequence

from ..hashes import sha256_of
from ..workspace.spec import Download


def fetch_all(downloads: Sequence[Download], distdir: Path) -> None:
    """A miss is no failure here. The caller sees what has arrived."""
    distdir.mkdir(exist_ok=True)
    for download in downloads:
        target = distdir / download.name
        if not target.exists() and not any(_fetch(url, download.sha256, target) for url in download.urls):
            print(f"No URL gave {download.name}.")


def _fetch(url: str, sha256: str, target: Path) -> bool:
    partial = target.with_name(target.name + ".partial")
    try:
        with urllib.request.urlopen(url, timeout=60) as response, partial.open("wb") as file:
            shutil.copyfileobj(response, file)
        if sha256_of(partial) == sha256:
            partial.rename(target)
    except (OSError, HTTPException):
        pass
    finally:
        partial.unlink(missing_ok=True)
    print(f"{url}: {'has' if target.exists() else 'did not give'} the pinned bytes.")
    return target.exists()
