"""SELinux lets the boot turn a file on only if it has the type swapfile_t."""

from __future__ import annotations

import os
from contextlib import suppress

_ATTRIBUTE, _TYPE = "security.selinux", b"swapfile_t"


def has_label(path: str) -> bool:
    return _relabelled(path) is None


def set_label(descriptor: int) -> None:
    if label := _relabelled(descriptor):
        os.setxattr(descriptor, _ATTRIBUTE, label)


def _relabelled(file: str | int) -> bytes | None:
    """None if the file needs no other label, or can have none."""
    if os.path.exists("/sys/fs/selinux/enforce"):
        with suppress(OSError, ValueError):
            user, role, kind, *level = os.getxattr(file, _ATTRIBUTE).rstrip(b"\0").split(b":")
            return None if kind == _TYPE else b":".join([user, role, _TYPE, *level]) + b"\0"
    return None
