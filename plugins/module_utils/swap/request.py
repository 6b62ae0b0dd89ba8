"""What the user asked for, checked without looking at the host."""

from __future__ import annotations

import os
import re
from typing import Any, Mapping, NamedTuple, Sequence

from ..errors import Refusal
from ..sizes import GIB, KIB, TIB, format_size, parse_size
from ..system.text import escape

ARGUMENTS: dict[str, dict[str, Any]] = {
    "path": {"type": "str", "default": "/swapfile"},
    "size": {"type": "raw", "default": "auto"},
    "state": {"type": "str", "choices": ["present", "absent"], "default": "present"},
    "persist": {"type": "bool", "default": True},
    "priority": {"type": "int"},
    "options": {"type": "list", "elements": "str"},
    "resize": {"type": "bool", "default": False},
    "adopt": {"type": "bool", "default": False},
    "min_free": {"type": "raw", "default": "512MiB"},
    "method": {"type": "str", "choices": ["dd", "fallocate"], "default": "dd"},
    "purpose": {"type": "str", "choices": ["permanent", "build"], "default": "permanent"},
    "max_auto_size": {"type": "raw", "default": "8GiB"},
    "up_to_total": {"type": "raw"},
    "if_other_swap": {"type": "str", "choices": ["add", "skip"], "default": "add"},
    "if_unsupported": {"type": "str", "choices": ["fail", "skip"], "default": "fail"},
}

_FEWEST_PAGES = 10
_MOST_PAGES = 2**32 - 1
_HIGHEST_PRIORITY = 32767
# systemd names a unit after the path, in 255 characters; a resize makes files with longer names beside it.
_LONGEST_PATH = 230
_OPTION = re.compile(r"nofail|discard(=once|=pages)?|x-[\w.-]+(=[\w./:@-]+)?", re.ASCII)


class Request(NamedTuple):
    path: str
    size: int | None  # whole pages; None is "auto"
    present: bool
    persist: bool
    priority: int | None
    options: tuple[str, ...]
    resize: bool
    adopt: bool
    min_free: int
    method: str
    purpose: str = "permanent"
    options_given: bool = True
    max_auto_size: int = 8 * GIB
    total: int | None = None  # what all the host's swap should come to
    skip_beside_other_swap: bool = False

    @classmethod
    def parse(cls, params: Mapping[str, Any], page_size: int) -> Request:
        return cls(
            path=check_path(params["path"]),
            size=_parse_swap_size(params["size"], page_size),
            present=params["state"] == "present",
            persist=params["persist"],
            priority=check_priority(params["priority"]),
            options=_parse_options(params["options"] or ()),
            resize=params["resize"],
            adopt=params["adopt"],
            min_free=parse_size(params["min_free"]),
            method=params["method"],
            purpose=params["purpose"],
            options_given=params["options"] is not None,
            max_auto_size=_parse_limit(params, "max_auto_size", page_size) or 8 * GIB,
            total=_parse_limit(params, "up_to_total", page_size),
            skip_beside_other_swap=params["if_other_swap"] == "skip",
        )

    @property
    def fstab_line(self) -> str | None:
        if not (self.present and self.persist):
            return None
        return f"{escape(self.path)} none swap {','.join(('sw', *self.line_options))} 0 0"

    @property
    def line_options(self) -> tuple[str, ...]:
        if self.priority is None or f"pri={self.priority}" in self.options:
            return self.options
        return (f"pri={self.priority}", *self.options)

    @property
    def swapon_priority(self) -> int | None:
        """As at the next boot. Only `priority` itself is worth turning an active file off and on for."""
        numbers = (option[4:] for option in self.line_options if re.fullmatch(r"pri=[0-9]{1,5}", option))
        return next(map(int, numbers), None)


def check_path(path: str | None) -> str:
    if not path or not path.startswith("/") or os.path.basename(path) in ("", ".", ".."):
        raise Refusal("invalid_path", f"The path {path!r} must be absolute and name a file, as /swapfile does.")
    if re.search(r"[\x00-\x1f\x7f]", path) or path != path.rstrip():
        raise Refusal("invalid_path", f"The path {path!r} has a control character or ends in a space. Take that out.")
    if len(re.sub(rb"[^\w/.:]", b"\\\\x00", os.fsencode(path))) > _LONGEST_PATH:
        raise Refusal(
            "invalid_path",
            f"The path {path[:40]!r}... is too long for systemd. Keep it within {_LONGEST_PATH} characters, "
            "counting four for each byte that is not a letter, a digit or one of / . : _",
        )
    return path


def _parse_swap_size(value: object, page_size: int) -> int | None:
    if str(value).strip().lower() == "auto":
        return None
    pages = parse_size(value, sensible=range(_FEWEST_PAGES * page_size, _MOST_PAGES * page_size)) // page_size
    if not _FEWEST_PAGES <= pages <= _MOST_PAGES:
        raise Refusal(
            "invalid_size",
            f"The size {value!r} is beyond what a kernel with {format_size(page_size)} pages can swap to. "
            f"Write one from {_FEWEST_PAGES * page_size // KIB}KiB to {_MOST_PAGES * page_size // TIB}TiB, "
            "such as 4GiB; for no swap, use `state: absent`.",
        )
    return pages * page_size


def _parse_limit(params: Mapping[str, Any], name: str, page_size: int) -> int | None:
    if params[name] is None:
        return None
    try:
        return _parse_swap_size(params[name], page_size)
    except Refusal as refusal:
        raise Refusal(refusal.reason, f"`{name}`: {refusal}") from None


def check_priority(priority: int | None) -> int | None:
    if priority is not None and not 0 <= priority <= _HIGHEST_PRIORITY:
        raise Refusal(
            "invalid_priority",
            f"The priority {priority} is not from 0 to {_HIGHEST_PRIORITY}. Leave it out to let the kernel choose.",
        )
    return priority


def _parse_options(values: Sequence[str]) -> tuple[str, ...]:
    words = (word.strip() for value in values for word in value.split(","))
    options = tuple(dict.fromkeys(word for word in words if word not in ("", "sw", "defaults")))
    for option in options:
        if not _OPTION.fullmatch(option):
            raise Refusal(
                "invalid_option",
                f"The fstab option {option!r} is not one of nofail, discard, discard=once, discard=pages or x-*. "
                "For pri= use `priority`, and for noauto use `persist: false`.",
            )
    return options
