"""What Bazel did, from its build events. No setting in an rc file changes their form, as many do the console's."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, Iterator, Mapping
from urllib.parse import unquote, urlsplit

from ..sizes import KIB
from ..triage.reading import plain_blocks
from ..workspace.store import Store

_MOST_ERRORS = 5
_LONGEST_OUTPUT = 256 * KIB


def events_path(store: Store) -> Path:
    """The events repeat the options of rc files, so the file is removed after each step."""
    return store.temporary / "headroom-events.json"


def event_options(store: Store) -> list[str]:
    # With the conversion, Bazel would upload what the events name to a remote cache.
    return [f"--build_event_json_file={events_path(store)}", "--nobuild_event_json_file_path_conversion"]


def requested_targets(store: Store) -> list[str]:
    """Only Bazel knows which words of a command are targets, and which are the values of options."""
    return next((list(event["id"]["pattern"]["pattern"]) for event in _events(store) if "pattern" in event["id"]), [])


def requested_files(store: Store) -> set[str]:
    """The outputs of the targets themselves, as paths that start with bazel-out. A folder stands for its files."""
    files = (file for event in _events(store) for file in event.get("namedSetOfFiles", {}).get("files", ()))
    return {"/".join([*file.get("pathPrefix", ()), file["name"]]) for file in files}


def actions_created(store: Store) -> int:
    """By the analysis. A build runs only those that its targets need."""
    summaries = (event.get("buildMetrics", {}).get("actionSummary", {}) for event in _events(store))
    return max((int(summary.get("actionsCreated", 0)) for summary in summaries), default=0)


def failed_tests(store: Store) -> list[str]:
    summaries = (event for event in _events(store) if "testSummary" in event)
    return [
        event["id"]["testSummary"]["label"]
        for event in summaries
        if event["testSummary"].get("overallStatus") not in ("PASSED", "FLAKY")
    ]


def read_errors(store: Store) -> list[str]:
    """Why the last build failed: each of Bazel's messages, followed by what its action printed."""
    errors = []
    for event in _events(store):
        action, aborted = event.get("action", {}), event.get("aborted", {})
        if "failureDetail" in action:
            errors.append(f"{action['failureDetail'].get('message', '')}\n{_output_of(action)}".strip())
        elif aborted.get("description") and aborted.get("reason", "").endswith("_FAILURE"):
            errors.append(aborted["description"])
        elif "failureDetail" in event.get("finished", {}) and not errors:
            errors.append(event["finished"]["failureDetail"].get("message", ""))
    return list(dict.fromkeys(filter(None, errors)))[:_MOST_ERRORS]


def _output_of(action: Mapping[str, Any]) -> str:
    printed = b""
    for stream in ("stdout", "stderr"):
        with suppress(OSError, KeyError), open(unquote(urlsplit(action[stream]["uri"]).path), "rb") as file:
            printed += file.read(_LONGEST_OUTPUT)
    return b"".join(plain_blocks([printed])).decode(errors="replace")  # without colours, as on the console


def _events(store: Store) -> Iterator[dict[str, Any]]:
    """A server that is killed leaves its last line cut off."""
    with suppress(FileNotFoundError, ValueError), events_path(store).open("rb") as lines:
        yield from map(json.loads, lines)
