"""systemd's files, as the next boot will read them. What is in /run will be gone by then."""

from __future__ import annotations

import os
import re

from ..system.text import read_text

OWN_UNITS = "/etc/systemd/system"
_FOLDERS = (
    f"{OWN_UNITS}.control",
    OWN_UNITS,
    "/usr/local/lib/systemd/system",
    "/usr/lib/systemd/system",
    "/lib/systemd/system",
)


def unit_name(path: str) -> str:
    """As `systemd-escape --path --suffix=swap` spells it."""
    escaped = re.sub(rb"^\.|[^\w/.:]", lambda byte: b"\\x%02x" % byte[0][0], os.fsencode(path.strip("/")))
    return escaped.decode().replace("/", "-") + ".swap"


def unit_file(name: str) -> str | None:
    return next(filter(os.path.lexists, (f"{folder}/{name}" for folder in _FOLDERS)), None)


def is_mask(path: str | None) -> bool:
    """A link to /dev/null, or an empty file."""
    return path is not None and os.path.exists(path) and os.path.getsize(path) == 0


def unit_settings(name: str) -> str:
    """Its file, then its drop-ins and those for all units of its type, without their comments."""
    folders = (f"{folder}/{each}.d" for each in (name.rpartition(".")[2], name) for folder in reversed(_FOLDERS))
    drop_ins = {
        os.path.basename(path): path for folder in folders for path in files_in(folder) if path.endswith(".conf")
    }
    return settings_in(unit_file(name) or os.devnull, *(drop_ins[each] for each in sorted(drop_ins)))


def enabled_units() -> set[str]:
    folders = (path for path in files_in(OWN_UNITS) if path.endswith((".wants", ".requires")))
    return {os.path.basename(link) for folder in folders for link in files_in(folder)}


def settings_in(*paths: str) -> str:
    text = "\n".join(read_text(path) for path in paths if os.path.isfile(path) and os.access(path, os.R_OK))
    return re.sub(r"(?m)^\s*[#;].*", "", text)


def files_in(folder: str) -> list[str]:
    is_readable = os.path.isdir(folder) and os.access(folder, os.R_OK)
    return [f"{folder}/{name}" for name in sorted(os.listdir(folder))] if is_readable else []
