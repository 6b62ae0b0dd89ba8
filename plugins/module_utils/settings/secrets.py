"""Where the secrets are among the settings, and which of them could not be kept secret."""

from __future__ import annotations

import json
import re
from base64 import b64encode
from typing import Any, Iterator, Mapping, Sequence

from ..credentials import Secret, is_cleartext, urls_in, user_and_password
from ..errors import Refusal
from ..redaction import mask
from .kinds import COMMAND
from .schema import Settings

_SECRET_NAME = re.compile(r"(?i)token|secret|passw|_pass$|_pwd$|(^|[_-]|api)key$|key_id$|credential|auth(orization)?$")
_SECRET_IN_WORDS = re.compile(
    r"(?i)(?:header=[\w-]+=|(?:token|secret|passw(?:or)?d|(?:api|access|secret)[_-]?key)=|--(?:token|password) )"
    r"(?:bearer |basic )?([^\s\"'$][^\s\"']*)"
)
_SHORTEST_MASKED = 4  # A shorter text occurs in any log by chance.
_ON_COMMAND_LINES = (
    *(name for name, declared in Settings.declarations().items() if declared.kind is COMMAND),
    "tf_slurm_options",
)


def revealed(values: Mapping[str, Secret]) -> dict[str, str]:
    return {name: value.reveal() for name, value in values.items()}


def known_secrets(settings: Settings) -> list[str]:
    """Every text to mask in a log or a message, in each form in which a tool might print it."""
    found = {settings.remote_password.reveal(), *_secrets_in(" ".join(settings.build_flags))}
    for header in map(str.strip, header_lines(settings)):
        found.add(header.partition("=")[2].rpartition(" ")[2])
    for variables in (settings.build_env, settings.configure_answers):
        found.update(
            value for name, value in revealed(variables).items() if _SECRET_NAME.search(name) and value[:1] != "/"
        )
        found.update(_secrets_in(" ".join(revealed(variables).values())))
    for url in urls_in(_as_text(settings.given)):
        written = url.credentials.reveal()
        user, password = user_and_password(written)
        found.update([written.partition(":")[2] or written, password or user])
    return sorted(text for text in found if len(text) >= _SHORTEST_MASKED)


def holds_secret(words: str) -> bool:
    return bool(urls_in(words) or _secrets_in(words))


def header_lines(settings: Settings) -> list[str]:
    """For the remote cache or executor, each as NAME=VALUE."""
    headers = revealed(settings.remote_headers)
    if settings.remote_user or settings.remote_password:
        login = f"{settings.remote_user}:{settings.remote_password.reveal()}"
        headers["Authorization"] = f"Basic {b64encode(login.encode()).decode()}"
    return [f"{name}={value}" for name, value in headers.items()]


def without_secrets(settings: Settings) -> dict[str, Any]:
    """The variables that the user set, fit to be shown."""
    secrets, declared = known_secrets(settings), Settings.declarations()

    def masked(value: Any) -> Any:
        if isinstance(value, list):
            return [masked(item) for item in value]
        return mask(value, secrets) if isinstance(value, str) and holds_secret(value) else value

    def hidden(name: str) -> Any:
        value = getattr(settings, name[3:])
        return dict.fromkeys(value, "***") if isinstance(value, dict) else "***"

    return {
        name: hidden(name) if declared[name].kind.is_secret else masked(value) for name, value in settings.given.items()
    }


def masked_result(result: Mapping[str, Any], secrets: Sequence[str]) -> dict[str, Any]:
    """Every text in it that is meant for people. A path stays whole, since the controller goes on to use it."""

    def masked(name: str, value: Any) -> Any:
        if name in ("delivered", "failure"):
            return masked_result(value, secrets)
        if name == "told":
            return [mask(line, secrets) for line in value]
        return mask(value, secrets) if name in ("msg", "stderr", "output", "table") else value

    return {name: masked(name, value) for name, value in result.items()}


def unsafe_secrets(settings: Settings) -> Iterator[Refusal]:
    if "@" in settings.proxy:
        yield _unsafe(
            "tf_proxy holds a password. Leave it unset, and set http_proxy and https_proxy in the host's "
            "/etc/environment."
        )
    for name in _ON_COMMAND_LINES:
        if holds_secret(" ".join(getattr(settings, name[3:]))):
            yield _unsafe(f"{name} holds a secret, which every process list would show. Pass it in tf_build_env.")
    recorded = {"tf_verify_code": settings.verify_code or "", "tf_verify_command": " ".join(settings.verify_command)}
    for name, code in recorded.items():
        if urls_in(code) or any(secret in code for secret in known_secrets(settings) if len(secret) >= 8):
            yield _unsafe(f"{name} holds a secret, and the manifest records the check. Read it from a file.")
    if settings.allow_cleartext:
        return
    addresses = {name: [url.address for url in urls_in(_as_text(value))] for name, value in settings.given.items()}
    if header_lines(settings):
        addresses.update(tf_remote_cache=[settings.remote_cache], tf_remote_executor=[settings.remote_executor])
    for name in sorted(addresses.keys() - {"tf_proxy"}):
        if any(map(is_cleartext, addresses[name])):
            yield Refusal(
                "cleartext_password",
                f"{name} would send a password to another machine without encryption. Use https or grpcs, or set "
                "tf_allow_cleartext to true if you trust the network.",
            )


def _unsafe(message: str) -> Refusal:
    return Refusal("unsafe_secret", message)


def _secrets_in(words: str) -> list[str]:
    return _SECRET_IN_WORDS.findall(words)


def _as_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False).replace("\\", " ")
