"""How long a build will take. Every figure here is an estimate; docs/plan.md gives the model and its grounds."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Mapping, NamedTuple, Sequence

from ..tensorflow.libraries import LIBRARIES
from .options import PlanOptions


class Range(NamedTuple):
    low: float
    high: float

    def times(self, factor: float) -> Range:
        return Range(self.low * factor, self.high * factor)


@dataclass(frozen=True)
class Duration:
    hours: Range
    grounds: str


_CPU_HOURS = {"tensorflow": Range(23, 60), "tflite": Range(0.3, 1.2)}
# Installing, fetching, analysis, the last link and packaging, which more CPUs do not shorten.
_SERIAL_HOURS = {"tensorflow": Range(0.3, 0.7), "tflite": Range(0.1, 0.2)}
_SLOWDOWN_BY_SWAP = {"build_here": Range(1, 1), "build_with_swap": Range(1.05, 1.4), "resize": Range(1.5, 4)}
_WITH_CUDA, _FOR_EACH_CAPABILITY = 1.25, 0.25
_WHEEL_NAMES = {"tensorflow": ("tensorflow", "tf-nightly"), "tflite": ("tflite",)}


def estimate_duration(options: PlanOptions, busy_cpus: float, verdict: str) -> Duration | None:
    """None where nothing is known: a custom recipe that was never built, or work that is done elsewhere."""
    if options.slurm or options.remote_jobs:
        return None
    if options.earlier_cpu_hours and not options.cuda:  # That build may have been for the CPU alone.
        # That time has its own analysis and packaging in it.
        work, serial_hours, grounds = (
            Range(0.8, 1.3).times(options.earlier_cpu_hours),
            Range(0, 0),
            "your earlier build",
        )
    elif options.kind_of_work in _CPU_HOURS:
        work, serial_hours = _CPU_HOURS[options.kind_of_work], _SERIAL_HOURS[options.kind_of_work]
        if options.cuda:
            work = work.times(_WITH_CUDA + _FOR_EACH_CAPABILITY * len(options.cuda.capabilities))
        grounds = f"{work.low:g} to {work.high:g} CPU hours of work"
    else:
        return None
    ends = zip(work, _SLOWDOWN_BY_SWAP[verdict], serial_hours)
    return Duration(Range(*(hours / busy_cpus * slowdown + serial for hours, slowdown, serial in ends)), grounds)


def earlier_cpu_hours(artifacts: Path, recipe: str, targets: Sequence[str]) -> float | None:
    """The longest build of this recipe that was fetched. Where there is an estimate, a rebuild does not count."""
    found = [0.0]
    for path in artifacts.glob("*/**/*.*.json"):
        with suppress(OSError, ValueError, KeyError, TypeError):
            manifest = json.loads(path.read_bytes())
            if _is_of(manifest, recipe, targets) and (recipe == "custom" or manifest["build"]["from_nothing"]):
                attempts = manifest["build"]["attempts"]
                found.append(sum((row["finished"] - row["started"]) * row["resources"]["jobs"] for row in attempts))
    return max(found) / 3600 or None


def _is_of(manifest: Mapping[str, Any], recipe: str, targets: Sequence[str]) -> bool:
    if recipe in _WHEEL_NAMES:
        return str(manifest["wheel"]["name"]).startswith(_WHEEL_NAMES[recipe])
    wanted = LIBRARIES[recipe].targets if recipe in LIBRARIES else targets
    return bool(wanted) and set(wanted) <= set(manifest["recipe"]["targets"])


def format_hours(hours: Range) -> str:
    if round(hours.high * 60) <= 1:
        return "about a minute"
    if hours.high < 1.5:
        return f"{max(1, round(hours.low * 60))} to {max(2, round(hours.high * 60))} min"
    low, high = (f"{end:.0f}" if end >= 5 else f"{round(end, 1):g}" for end in hours)
    return f"{low} to {high} h"
