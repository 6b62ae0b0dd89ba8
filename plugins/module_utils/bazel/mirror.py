"""A password for Bazel's mirror. In the URL, Bazelisk would print it, and name a folder after it."""

from __future__ import annotations

import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator, Mapping
from urllib.parse import urlsplit

from ..credentials import user_and_password
from ..errors import Refusal
from ..workspace.spec import Spec
from ..workspace.store import Store


def netrc_line(url: str, credentials: str) -> str:
    user, password = user_and_password(credentials)
    if any(character.isspace() for character in user + password):
        raise Refusal(
            "invalid_variable",
            "The user or password in tf_bazel_mirror has a space, and Bazelisk could be given that only in a way that "
            "shows it in its log. Use a token without one.",
        )
    line = f"machine {urlsplit(url).netloc} login {user}"
    return f"{line} password {password}\n" if password else f"{line}\n"


@contextmanager
def login_environment(spec: Spec, store: Store, environment: Mapping[str, str]) -> Iterator[Mapping[str, str]]:
    """Bazelisk reads ~/.netrc, so for its download it gets a home of its own."""
    if not spec.mirror_credentials:
        yield environment
        return
    with tempfile.TemporaryDirectory(dir=store.temporary) as home:
        Path(home, ".netrc").write_text(netrc_line(spec.access["BAZELISK_BASE_URL"], spec.mirror_credentials))
        Path(home, ".bazeliskrc").symlink_to(Path(environment["HOME"], ".bazeliskrc"))
        yield {**environment, "HOME": home}
