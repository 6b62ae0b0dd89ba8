"""How this host reaches the network: its proxy, certificates and pip index."""

from __future__ import annotations

import os
import re
from typing import Mapping

from .text import read_text

_OF_PIPS_SOURCES = r"(extra.)?index.url|find.links|no.index|trusted.host|(client.)?cert|config.file"
_SETTING = re.compile(rf"(?i)(https?|no|all)_proxy|SSL_CERT_(FILE|DIR)|REQUESTS_CA_BUNDLE|PIP_({_OF_PIPS_SOURCES})")
_PIPS_FILES = ("/etc/pip.conf", "/etc/xdg/pip/pip.conf", "~/.pip/pip.conf", "~/.config/pip/pip.conf")
_ASSIGNMENT = re.compile(r"""(?m)^[ \t]*(?:export )?(\w+)=(["']?)(.*?)\2[ \t\r]*$""")


def read_network_settings() -> dict[str, str]:
    # A login gets /etc/environment from PAM, but Debian's sudo drops it again.
    return network_settings(read_text("/etc/environment"), os.environ)


def network_settings(etc_environment: str, session: Mapping[str, str]) -> dict[str, str]:
    system = {name: value for name, _, value in _ASSIGNMENT.findall(etc_environment)}
    return {name: value for name, value in {**system, **session}.items() if _SETTING.fullmatch(name)}


def has_own_pip_sources(environment: Mapping[str, str]) -> bool:
    files = "".join(read_text(os.path.expanduser(path)) for path in _PIPS_FILES)
    return bool(re.search(rf"(?im)^[ \t]*(PIP_)?({_OF_PIPS_SOURCES})\b", "\n".join([*environment, files])))
