"""JSON files that later releases must be able to open. Each carries the version of its format."""

from __future__ import annotations

import json
from dataclasses import fields
from pathlib import Path
from typing import Any, Mapping, TypeVar

from .errors import Refusal
from .system.durable import replace_file

_Record = TypeVar("_Record")


def read_json(path: Path, newest_format: int) -> dict[str, Any]:
    """Raises ValueError for a damaged file, and refuses one from a later release."""
    stored = json.loads(path.read_bytes())
    if not isinstance(stored, dict):
        raise ValueError("it is not a JSON object")
    if stored.get("format", 1) > newest_format:
        raise newer_format(str(path))
    return stored


def from_stored(kind: type[_Record], stored: Mapping[str, Any]) -> _Record:
    """A dataclass, without the fields that it no longer has."""
    names = {field.name for field in fields(kind)}  # type: ignore[arg-type]
    return kind(**{name: value for name, value in stored.items() if name in names})


def write_json(path: Path, content: Any, mode: int = 0o644) -> None:
    replace_file(str(path), json.dumps(content, indent=1).encode() + b"\n", mode)


def newer_format(what: str) -> Refusal:
    return Refusal("newer_format", f"{what} was made by a newer headroom. Upgrade the collection.")
