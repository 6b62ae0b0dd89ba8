"""A password in a requirement's URL. On pip's command line, and on git's, every process list would show it."""

from __future__ import annotations

from base64 import b64encode
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator, Sequence
from urllib.parse import urlsplit

from ..credentials import Url, nameless_file, user_and_password
from ..system.text import read_text


def without_logins(requirement: str, logins: Sequence[Url]) -> str:
    for url in logins:
        requirement = requirement.replace(f"://{url.credentials.reveal()}@", "://")
    return requirement


@contextmanager
def pip_login(logins: Sequence[Url]) -> Iterator[dict[str, str]]:
    """The environment in which pip finds them in a netrc file, and git in its settings."""
    if not logins:
        yield {}
        return
    netrc, environment = "", {"GIT_CONFIG_COUNT": str(len(logins))}
    for number, url in enumerate(logins):
        place, (user, password) = urlsplit(url.address), user_and_password(url.credentials.reveal())
        netrc += f"machine {place.hostname} login {user} password " + (f"{password}\n" if password else '""\n')
        environment[f"GIT_CONFIG_KEY_{number}"] = f"http.{place.scheme}://{place.netloc}.extraHeader"
        environment[f"GIT_CONFIG_VALUE_{number}"] = (
            f"Authorization: Basic {b64encode(f'{user}:{password}'.encode()).decode()}"
        )
    with nameless_file(netrc + read_text(Path.home() / ".netrc")) as path:
        yield {**environment, "NETRC": path}
