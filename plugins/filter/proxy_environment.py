"""One proxy address, in every spelling that apt, pip, git, Bazelisk and Bazel read between them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

DOCUMENTATION = r"""
name: proxy_environment
short_description: The environment variables for a proxy
description: An empty address gives none, which leaves the host's own settings in force.
author: The headroom maintainers
positional: direct
options:
  _input:
    description: The proxy's address. Without a scheme it is HTTP.
    type: str
    required: true
  direct:
    description: The hosts to reach without it.
    type: list
    elements: str
    required: true
"""

RETURN = r"""
_value:
  description: The variables, for a task's C(environment).
  type: dict
"""


def proxy_environment(address: str | None, direct: Sequence[str]) -> dict[str, str]:
    if not address:
        return {}
    url = address if "://" in address else f"http://{address}"
    settings = {"http_proxy": url, "https_proxy": url, "no_proxy": ",".join(direct)}
    return {**settings, **{name.upper(): value for name, value in settings.items()}}


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"proxy_environment": proxy_environment}
