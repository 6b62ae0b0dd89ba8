"""Secrets, and the user and password that were written into a URL. They travel apart from it."""

from __future__ import annotations

import ipaddress
import re
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from os import getpid
from typing import Iterator
from urllib.parse import unquote, urlsplit

# A password may hold a /. What follows the colon is then no port.
_IN_URL = re.compile(r"(?is)((?:\w+\+)?(?:https?|grpcs?)://)([^/]*|[^/:\[]*:(?!\d*/)\S*?)@(.*)")


class Secret:
    """Text that does not print. Whoever needs it says `reveal`."""

    def __init__(self, text: str = "") -> None:
        self._text = text

    def reveal(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return "***" if self._text else ""

    def __bool__(self) -> bool:
        return bool(self._text)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Secret) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)


@dataclass(frozen=True)
class Url:
    address: str = ""  # without the credentials
    credentials: Secret = Secret()  # noqa: RUF009 (it cannot change)

    @classmethod
    def parse(cls, text: str) -> Url:
        address, credentials = split_credentials(text)
        return cls(address, Secret(credentials))


def split_credentials(url: str) -> tuple[str, str]:
    """The URL without them, and USER:PASSWORD or TOKEN as it was written. In an SSH address the user is no secret."""
    match = _IN_URL.fullmatch(url)
    return (match[1] + match[3], match[2]) if match else (url, "")


def urls_in(text: str) -> list[Url]:
    """Those with credentials, in a flag, a requirement or any other text."""
    found = (Url.parse(word) for word in re.findall(r"(?i)(?:https?|grpcs?)://[^\s\"']+", text))
    return [url for url in found if url.credentials]


def user_and_password(credentials: str) -> tuple[str, str]:
    user, _, password = credentials.partition(":")
    return unquote(user), unquote(password)


def is_cleartext(address: str) -> bool:
    """Whether what is sent there crosses a network without encryption."""
    scheme, _, rest = address.lower().partition("://")
    if scheme not in ("http", "grpc"):
        return False
    try:
        host = urlsplit(f"//{rest}").hostname or ""
        return host != "localhost" and not ipaddress.ip_address(host).is_loopback
    except ValueError:
        return True


@contextmanager
def nameless_file(text: str) -> Iterator[str]:
    """A path at which our child processes can read `text`. The file has no name on any disk, so it dies with us."""
    with tempfile.TemporaryFile("w") as file:
        file.write(text)
        file.flush()
        yield f"/proc/{getpid()}/fd/{file.fileno()}"
