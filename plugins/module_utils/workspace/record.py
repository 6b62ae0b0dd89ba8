"""The durable account of a build. It alone says whether the build succeeded."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any, Mapping

from ..stored import from_stored
from ..system.text import printable
from .spec import Resources

FORMAT = 3
EXIT_UNSETTLED = 75  # The supervisor's exit status when it leaves a build that can be resumed.


@dataclass(frozen=True)
class Fingerprint:
    recipe: str  # a digest of the settings that decide the wheel
    commit: str
    edits: str  # git's hash of all the files that are built


@dataclass
class Attempt:
    started: float
    resources: Resources
    finished: float | None = None
    outcome: str = "interrupted"  # until it ends: then "succeeded", or a cause of tf_triage
    next_step: str = ""


@dataclass
class Record:
    fingerprint: Fingerprint
    started: float
    state: str = "running"  # succeeded, failed, cancelled
    finished: float | None = None
    runner: str = ""
    attempts: list[Attempt] = field(default_factory=list)
    peak_memory: int = 0
    peak_swap: int = 0
    heaviest: dict[str, int] = field(default_factory=dict)
    diagnosis: dict[str, Any] | None = None
    summary: str = ""
    more_swap: int = 0  # bytes that might let a failed build finish
    wheel: str = ""  # or, where there is none, the archive of outputs
    sha256: str = ""
    starts: int = 0  # of a supervisor, since a controller last started or resumed the build
    since: float = 0  # when a controller last started or resumed the build
    request: str = ""  # the identity of what was asked for: a digest of the fingerprint
    is_same_wheel: bool = False  # as the one that was here before
    from_nothing: bool = False  # no cache had any of its work
    earlier_seconds: float = 0  # that unfinished builds before it have worked on the same cache
    format: int = FORMAT

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Record:
        attempts = [Attempt(**{**row, "resources": Resources(**row["resources"])}) for row in data["attempts"]]
        return cls(**{**data, "fingerprint": Fingerprint(**data["fingerprint"]), "attempts": attempts})


def describe_build(record: Record) -> dict[str, Any]:
    heaviest = sorted(record.heaviest.items(), key=lambda item: -item[1])
    return {
        "started": record.started,
        "finished": record.finished,
        "attempts": [asdict(attempt) for attempt in record.attempts],
        "from_nothing": record.from_nothing,
        "peak_memory": record.peak_memory,
        "peak_swap": record.peak_swap,
        "heaviest": [{"name": printable(name), "memory": memory} for name, memory in heaviest],
    }


@dataclass(frozen=True)
class Sample:
    """One moment of a build. Sizes are bytes."""

    time: float
    step: str
    done: int = 0
    total: int = 0
    memory: int = 0
    swap: int = 0
    running: int = 0
    held: int = 0
    extra_work_left: float = 0  # what the actions still to do weigh, beyond 1 each; negative if they are light
    is_counted: bool = False  # the whole work was counted and weighed beforehand


def parse_samples(text: str) -> list[Sample]:
    """One JSON object a line. A line that a power cut tore is passed over."""
    samples = []
    for line in text.split("\n"):
        with suppress(ValueError, TypeError):
            samples.append(from_stored(Sample, dict(json.loads(line))))
    return samples
