"""Archives that Bazel's own URLs no longer serve as pinned. Run as a step of the build, so that it is watched."""

from __future__ import annotations

import shutil
import urllib.request
from http import HTTPStatus
from http.client import HTTPException, IncompleteRead
from pathlib import Path
from urllib.error import HTTPError

from ..hashes import sha256_of
from ..workspace.spec import Download

NOWHERE = 3  # The exit status when every address has clearly said that it lacks the pinned bytes.
_TRY_AGAIN = 1


def fetch(download: Download, distdir: Path) -> int:
    """The exit status."""
    distdir.mkdir(exist_ok=True)
    target, status = distdir / download.name, NOWHERE
    partial = target.with_name(target.name + ".partial")
    for url in download.urls:
        try:
            _save(url, partial)
            if (sha256 := sha256_of(partial)) == download.sha256:
                partial.rename(target)
                print(f"{url} has the pinned bytes.")
                return 0
            print(f"{url} has other bytes, with the sha256 {sha256}.")
        except (OSError, HTTPException) as error:
            print(f"Error downloading {url}: {error}")
            if not (isinstance(error, HTTPError) and error.code in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)):
                status = _TRY_AGAIN
        finally:
            partial.unlink(missing_ok=True)
    return status


def _save(url: str, path: Path) -> None:
    with urllib.request.urlopen(url, timeout=60) as response, path.open("wb") as file:
        shutil.copyfileobj(response, file)
        if response.length:
            raise IncompleteRead(b"", response.length)
