"""The single files that we put in the work folder, such as Bazelisk. Each is listed before it is written."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from ..errors import Refusal
from ..hashes import sha256_of
from ..stored import read_json, write_json
from .earlier import is_from_first_release, unlisted_wheels
from .store import Store

FORMAT = 1
RECEIVED_WHEELS = "received-wheels"


class Claims:
    """For each file, by its path in the work folder, the hashes that it may have. A folder has none."""

    def __init__(self, work: Path) -> None:
        self.work, self.path = work, work / ".headroom-files.json"
        self.hashes: dict[str, list[str]] = {}
        with suppress(FileNotFoundError, ValueError, KeyError):
            self.hashes = read_json(self.path, FORMAT)["files"]
        if RECEIVED_WHEELS not in self.hashes:
            self.hashes.update(unlisted_wheels(work / RECEIVED_WHEELS))

    def owns(self, name: str) -> bool:
        path = self.work / name
        return path.is_file() and not path.is_symlink() and sha256_of(path) in self.hashes.get(name, ())

    def adopt_from_first_release(self, name: str, sha256: str, store: Store) -> None:
        """Release 0.1.0's Bazelisk is known by its pinned hash, beside a checkout or a build of that release."""
        if name not in self.hashes and is_from_first_release(store) and _has_hash(self.work / name, sha256):
            self.hashes.update({os.path.dirname(name): [], name: [sha256]})

    def save(self) -> None:
        write_json(self.path, {"format": FORMAT, "files": self.hashes})


def claim(work: Path, name: str, sha256: str, store: Store, dry_run: bool) -> bool:
    """Make ready to write a file. False if the user has this very file there already, which then stays theirs."""
    path = work / name
    claims = Claims(work)
    claims.adopt_from_first_release(name, sha256, store)
    if os.path.lexists(path) and not claims.owns(name):
        if _has_hash(path, sha256):
            return False
        raise Refusal(
            "name_taken",
            f"{path} exists, and headroom did not put it there. It was left alone. Choose another tf_work_dir, or "
            "move it away. If it is a Bazel that you want to use, name it in tf_bazel.",
        )
    if not dry_run:
        work.mkdir(parents=True, exist_ok=True)
        if not path.parent.exists():
            claims.hashes[os.path.dirname(name)] = []
        claims.hashes[name] = sorted({*claims.hashes.get(name, ()), sha256})
        if claims.hashes != Claims(work).hashes or not claims.path.exists():
            claims.save()
        path.parent.mkdir(exist_ok=True)
    return True


def _has_hash(path: Path, sha256: str) -> bool:
    return path.is_file() and sha256_of(path) == sha256
