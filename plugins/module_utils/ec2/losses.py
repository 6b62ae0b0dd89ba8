"""The controller's half of the question what would be lost: which of the host's files are not here yet."""

from __future__ import annotations

import glob
import os
from pathlib import Path
from typing import Any, Iterator, Mapping, Sequence

from ..hashes import sha256_of


def not_at_home(files: Mapping[str, str], artifacts: Path) -> list[str]:
    """A file is at home if those very bytes lie under that name in the artifacts folder."""
    return [
        path
        for path, digest in files.items()
        if not any(
            copy.is_file() and sha256_of(copy) == digest
            for copy in artifacts.glob(f"*/**/{glob.escape(os.path.basename(path))}")
        )
    ]


def losses(builds: Sequence[Mapping[str, Any]], artifacts: str) -> Iterator[str]:
    folder = Path(artifacts).expanduser().absolute()
    for build in builds:
        yield from build["losses"]
        for path in not_at_home(build["files"], folder):
            yield f"{os.path.basename(path)}, from {build['workspace']}, has not been fetched to {folder}."
