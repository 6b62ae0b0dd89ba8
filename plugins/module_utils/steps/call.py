"""One call of a step. All that the controller sends travels as one sealed text, which Ansible never logs."""

from __future__ import annotations

import base64
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Dict, Mapping

from ..settings.reading import read_settings
from ..settings.schema import Settings
from ..workspace.store import Store

Result = Dict[str, Any]


@dataclass(frozen=True)
class Call:
    settings: Settings
    options: Mapping[str, Any]  # what the controller knows besides, such as the text of the patches
    dry_run: bool

    @classmethod
    def unseal(cls, sealed: str, dry_run: bool) -> Call:
        variables, options = json.loads(base64.b64decode(sealed))
        return cls(read_settings(variables), options, dry_run)

    @property
    def store(self) -> Store:
        return Store(Path(self.options.get("workspace") or self.settings.checkout_dir).expanduser().resolve())

    @property
    def work(self) -> Path:
        return Path(self.settings.work_dir).expanduser().resolve()

    def sent(self, kind: str) -> str:
        """The path on the host of a file from the controller."""
        if kind not in self.options.get("sent", {}):
            raise NotSent(kind)
        return str(self.options["sent"][kind])


class NotSent(Exception):
    """The step needs a large file of the controller's, which then sends it and calls again."""


def seal(settings: Settings, options: Mapping[str, Any]) -> str:
    return base64.b64encode(json.dumps([settings.given, options]).encode()).decode()


def proxy_environment(settings: Settings) -> dict[str, str]:
    """In every spelling that apt, pip, git, Bazelisk and Bazel read between them."""
    if not settings.proxy:
        return {}
    url = settings.proxy if "://" in settings.proxy else f"http://{settings.proxy}"
    variables = {"http_proxy": url, "https_proxy": url, "no_proxy": ",".join(settings.no_proxy)}
    return {**variables, **{name.upper(): value for name, value in variables.items()}}
