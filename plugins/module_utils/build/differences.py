"""The settings that decide a wheel, by the names of their variables, and how those of two runs differ."""

from __future__ import annotations

import os
from typing import Any, Mapping

from ..redaction import redact
from ..settings.reading import DECLARED
from ..settings.schema import Source
from ..settings.secrets import revealed
from ..workspace.note import read_note
from .request import Job


def settings_asked(job: Job) -> dict[str, Any]:
    """The patches and the submodules count through the files that they give."""
    named, of_source = job.wanted or read_note(job.store.workspace), Source.declarations()
    asked: dict[str, Any] = {
        "tf_source_folder" if named.repo.startswith("folder:") else "tf_source_ref": named.ref,
        "tf_source_repo": named.repo,
    }
    for name, declared in DECLARED.items():
        if declared.affects_result and name not in of_source:
            value = getattr(job.settings, name[3:])
            asked[name] = revealed(value) if declared.kind.is_secret else value
    return {**asked, "tf_bazel": os.path.expanduser(job.bazel), "The venv's Python": os.path.expanduser(job.python)}


def describe_differences(running: Mapping[str, Any], wanted: Mapping[str, Any]) -> str:
    """Sentences, each followed by a space."""
    changed = [name for name in wanted if running.get(name, wanted[name]) != wanted[name]]
    return "".join(f"{name} {redact(_change(name, running[name], wanted[name]))}. " for name in changed)


def _change(name: str, before: Any, now: Any) -> str:
    if name == "tf_source_folder":
        return "has changed"
    if isinstance(now, dict):  # A value may be a secret.
        return f"differs in {', '.join(sorted({key for key, _ in before.items() ^ now.items()}))}"
    if not (isinstance(before, list) and isinstance(now, list)):
        return f"was {before or 'not set'}, and is now {now or 'not set'}"
    changes = []
    if added := [item for item in now if item not in before]:
        changes.append(f"now has {' '.join(map(str, added))}")
    if removed := [item for item in before if item not in now]:
        changes.append(f"no longer has {' '.join(map(str, removed))}")
    return " and ".join(changes) or "has another order"
