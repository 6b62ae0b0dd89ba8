"""The kinds of value that a setting can have. Each turns what people type into one Python type, or refuses it."""

from __future__ import annotations

import json
import re
import shlex
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Callable, Mapping, Sequence

from ansible.module_utils.parsing.convert_bool import boolean

from ..credentials import Secret, Url
from ..errors import Refusal
from ..sizes import MIB, TIB, parse_size

MAX_JOBS = 2048
_SENSIBLE_SIZES = range(16 * MIB, 64 * TIB)
_QUOTED = r"""'[^']*'|"(?:\\.|[^"\\])*"|\\."""
_WORD = re.compile(rf"(?:{_QUOTED}|\S)+")
_PIECE = re.compile(rf"(?:{_QUOTED}|[^,])+")


@dataclass(frozen=True)
class Kind:
    type: str  # for Ansible's validator, which has the first look
    parse: Callable[[Any], Any] = lambda value: value
    split: Callable[[str], list[Any]] | None = None  # for a list that was typed as one text
    spec: Mapping[str, Any] = field(default_factory=dict)  # more for the validator, such as `choices`
    is_secret: bool = False
    may_be_empty: bool = True


def mistake(message: str, reason: str = "invalid_variable") -> Refusal:
    """`message` follows the variable's name."""
    return Refusal(reason, message)


def choice(*words: str) -> Kind:
    return Kind("str", spec={"choices": list(words)})


def number(least: float, most: float = 10**9, kind: str = "int") -> Kind:
    def parse(value: float) -> float:
        if not least <= value <= most:
            raise mistake(
                f"is {value}. Give {least} or more." if most == 10**9 else f"is {value}. Give {least} to {most}."
            )
        return value

    return Kind(kind, parse)


def is_auto(value: object) -> bool:
    return str(value).strip().lower() == "auto"


def _path(value: str) -> str:
    if re.search(r"\$[{A-Za-z_]", value):
        raise mistake(f"is {value}, and no shell expands the $ in it. Write the path in full, or start it with ~.")
    return value


def _size(value: object) -> int:
    try:
        return parse_size(value, sensible=_SENSIBLE_SIZES)
    except Refusal as refusal:
        raise mistake(f"is not usable. {refusal}", refusal.reason) from None


def _size_or_auto(value: object) -> int | None:
    if is_auto(value):
        return None
    if _size(value) < _SENSIBLE_SIZES.start:
        raise mistake(f"is {value}, which is less than 16 MiB. Give a larger size, or auto.", "invalid_size")
    return _size(value)


def _swap(value: object) -> str | int:
    word = str(value).strip().lower()  # YAML reads `no` and `off` as false.
    if word in ("never", "false", "no", "off", "none", "0"):
        return "never"
    return "auto" if word in ("true", "yes", "on") else _size_or_auto(value) or "auto"


def _jobs(value: object) -> int | None:
    text = str(value).strip()
    if is_auto(value):
        return None
    if not (text.isdecimal() and len(text) < 9 and 1 <= int(text) <= MAX_JOBS):
        raise mistake(f"is {text[:40]!r}. Give a whole number from 1 to {MAX_JOBS}, or auto.", "invalid_jobs")
    return int(text)


def _switch_or_auto(value: object) -> bool | None:
    try:
        return None if is_auto(value) else bool(boolean(value))
    except TypeError:
        raise mistake(f"is {value!r}. Give auto, true or false.") from None


def _url(text: str) -> Url:
    url = Url.parse(text.strip())
    if "@" in url.address and (url.credentials or re.match(r"(?i)(https?|grpcs?)://[^/@]*:\d*/", url.address)):
        raise mistake("does not show where its password ends. In a password, write / as %2F and @ as %40.")
    return url


def _variables(given: Mapping[str, Any]) -> dict[str, Secret]:
    for name, value in given.items():
        if not re.fullmatch(r"[A-Za-z_]\w*", str(name)):
            raise mistake(f"has the name {name!r}. Use letters, digits and _.")
        if not isinstance(value, (str, int, type(None))):  # A float has lost something: YAML makes 9.1 of 9.10.
            raise mistake(f"has a value for {name} that YAML did not read as text. Put it in quotes.")
    return {name: Secret(_as_text(value)) for name, value in given.items()}


def _as_text(value: str | int | None) -> str:
    return "" if value is None else str(int(value) if isinstance(value, bool) else value)


def _texts(items: Sequence[Any]) -> list[str]:
    if any(isinstance(item, (dict, list)) for item in items):
        raise mistake("has an item that YAML read as a mapping or a list. Put each item in quotes, after a dash.")
    return [str(item).lower() if isinstance(item, bool) else str(item) for item in items if item is not None]


def _words(text: str, commas_part_items: bool = False) -> list[Any]:
    """A list in brackets, or else words that are quoted as for a shell."""
    try:
        if re.fullmatch(r"(?s)\s*\[.*\]\s*", text):
            with suppress(ValueError):
                return list(json.loads(text))
            return [" ".join(shlex.split(piece)) for piece in _PIECE.findall(text.strip()[1:-1]) if piece.strip()]
        return shlex.split(_WORD.sub(lambda word: _commas_as_spaces(word[0]), text) if commas_part_items else text)
    except ValueError:
        raise mistake(
            "has a quote that is not closed. Write it as a YAML list, with each item in double quotes."
        ) from None


def _items(text: str) -> list[Any]:
    return _words(text, commas_part_items=True)


def _commas_as_spaces(word: str) -> str:
    items: list[str] = []
    for piece in _PIECE.findall(word):
        if items and _continues(items[-1], piece):
            items[-1] += f",{piece}"
        else:
            items.append(piece)
    return " ".join(items)


def _continues(item: str, piece: str) -> bool:
    """A comma belongs to an item in numpy>=1,<2 and in --copt=-Wl,-z,now."""
    if item.startswith("-"):
        return bool(re.search(r"-W[alp](,|$)", item)) or not piece.startswith("--")
    return piece.startswith(("<", ">", "=", "!", "~=")) or item.count("[") > item.count("]")


def _requirements(text: str) -> list[Any]:
    """Spaces may stand around a requirement's operators. One with a marker, after a ;, takes the whole text."""
    if ";" in text and not text.lstrip().startswith(("[", "'", '"')):
        return [text.strip()]
    return _items(re.sub(r"\s*([<>]=?|[=!~]=)\s*|\s+(@)\s+", r"\1\2", text))


SWITCH = Kind("bool")
SWITCH_OR_AUTO = Kind("raw", _switch_or_auto)
TEXT = Kind("str")
NAME = Kind("str", may_be_empty=False)
AS_TYPED = Kind("raw")  # Its user tells a number from text, since YAML makes 2.2 of 2.20.
MAPPING = Kind("dict")
PATH = Kind("str", _path)
NEEDED_PATH = Kind("str", _path, may_be_empty=False)
SIZE = Kind("raw", _size)
SIZE_OR_AUTO = Kind("raw", _size_or_auto)
SWAP = Kind("raw", _swap)
JOBS = Kind("raw", _jobs)
LIST = Kind("list", _texts, _items)
COMMAND = Kind("list", _texts, _words)
REQUIREMENTS = Kind("list", _texts, _requirements)
URL = Kind("str", _url)
SECRET = Kind("str", Secret, is_secret=True)
SECRETS = Kind("dict", lambda given: {name: Secret(str(value)) for name, value in given.items()}, is_secret=True)
VARIABLES = Kind("dict", _variables, is_secret=True)
