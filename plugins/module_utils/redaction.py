"""Make a line of someone's log safe and short enough to show."""

from __future__ import annotations

import re
from typing import Iterable

MAX_QUOTE = 240

_SECRETS = re.compile(
    r"""(://)(?:[^/\s:\[]{0,200}:(?!\d*/)\S{1,2000}|[^/\s]{1,2000})(?=@)   # a URL's user and password
      | (\b(?:bearer\ |authorization["']?[:=]\ ?["']?(?:\w+\ )?))[^\s"']+
      | ((?:token|secret|passw(?:or)?d|[_-]key|apikey|signature|[?&]sig|[?&]key|credentials?)
            (?:=|["']:\ ?))(?:"[^"]*"|'[^']*'|[^\s&"']+)
      | (--(?:password|token)\ )\S+
      | \b(?:gh[pousr]_|github_pat_|glpat-|hf_|AKIA|ASIA)[\w-]{16,}""",
    re.VERBOSE | re.IGNORECASE,
)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def redact(text: str) -> str:
    return _SECRETS.sub(lambda secret: "".join(secret.groups("")) + "***", text)


def mask(text: str, secrets: Iterable[str]) -> str:
    """Hide the secrets that are known, in whatever words they stand, and then those that look like secrets."""
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, "***")
    return "".join(map(redact, text.splitlines(keepends=True)))


def quote(line: str) -> str:
    line = _CONTROL.sub(" ", redact(line))
    # Tools put the place first and the reason last.
    half = MAX_QUOTE // 2
    return line if len(line) <= MAX_QUOTE else f"{line[: half - 5]} ... {line[-half:]}"
