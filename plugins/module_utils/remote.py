"""Bazel's remote cache and remote execution: the settings, their flags, and the credentials that stay apart."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any, Mapping, Sequence

from .errors import Refusal

_SCHEMES = {"cache": ("http", "https", "grpc", "grpcs"), "executor": ("grpc", "grpcs")}


@dataclass(frozen=True)
class Remote:
    cache: str = ""
    executor: str = ""
    instance: str = ""
    upload: bool = True
    properties: Mapping[str, Any] = field(default_factory=dict)
    jobs: int = 0  # actions at once on other machines

    @classmethod
    def checked(cls, **given: Any) -> Remote:
        for name in _SCHEMES:
            _check_url(name, given[name])
        if given["executor"] and given["cache"].startswith("http"):
            raise Refusal("invalid_remote", "Bazel cannot join an HTTP cache to an executor. Drop tf_remote_cache.")
        return cls(**{**given, "jobs": given["jobs"] if given["executor"] else 0})

    def flags(self) -> list[str]:
        places = {"cache": self.cache, "executor": self.executor, "instance_name": self.instance}
        flags = [f"--remote_{name}={value}" for name, value in places.items() if value]
        flags += [f"--remote_default_exec_properties={name}={value}" for name, value in self.properties.items()]
        if not self.upload:
            flags.append("--noremote_upload_local_results")
        if self.executor:  # TensorFlow's .bazelrc asks for local execution, and would leave the executor idle.
            flags.append("--spawn_strategy=remote,local")
        return flags


def credentials_rc(headers: Sequence[str], flags: Sequence[str] = ()) -> str:
    """The rc file with these flags, which sends each NAME=VALUE as a header. Only its owner can read it."""
    if not all(re.fullmatch(r"[A-Za-z0-9_.-]+=[ -~]+", header) for header in headers):
        raise Refusal(
            "invalid_remote", "Each of tf_remote_headers needs a plain name, and one line of ASCII for its value."
        )
    # Unlike a shell, Bazel heeds a backslash inside any quotes.
    lines = (re.sub(r'["\\]', r"\\\g<0>", flag) for flag in (*(f"--remote_header={line}" for line in headers), *flags))
    return "".join(f'build "{line}"\n' for line in lines)


def _check_url(name: str, url: str) -> None:
    """The messages do not repeat the URL, which may hold a password."""
    if "@" in url or "?" in url:
        raise Refusal(
            "invalid_remote",
            f"tf_remote_{name} holds credentials, which every process list would show. Take them out of the URL, "
            "and set tf_remote_user and tf_remote_password, or tf_remote_headers.",
        )
    if url and not re.fullmatch(rf"({'|'.join(_SCHEMES[name])})://\S+", url):
        starts = ", ".join(f"{scheme}://" for scheme in _SCHEMES[name])
        raise Refusal("invalid_remote", f"tf_remote_{name} is not a URL that starts with one of {starts}.")
