"""The memory that each heavy file needed to compile. It is kept from one build to the next."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Mapping

from ..stored import read_json, write_json

FORMAT = 1
_MOST_FILES = 500


def read_peaks(path: Path) -> dict[str, int]:
    """Bytes, by the file's name. Without them a build is only a little slower, so a damaged list counts as empty."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        return {name: int(peak) for name, peak in read_json(path, FORMAT)["peaks"].items()}
    return {}


def write_peaks(path: Path, peaks: Mapping[str, int]) -> None:
    heaviest = sorted(peaks.items(), key=lambda item: -item[1])[:_MOST_FILES]
    with suppress(OSError):  # A full disk is the build's to notice.
        path.parent.mkdir(parents=True, exist_ok=True)
        write_json(path, {"format": FORMAT, "peaks": dict(heaviest)})
