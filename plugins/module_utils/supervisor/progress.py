"""The line that tells a person how far the build is, and how long it may still take."""

from __future__ import annotations

from typing import Sequence

from ..sizes import format_rounded
from ..workspace.record import Sample

_LONGEST_WINDOW_SECONDS = 1800
_SHORTEST_WINDOW_SECONDS = 10
_FEWEST_ACTIONS_IN_WINDOW = 10
_LONGEST_GAP_SECONDS = 120


def seconds_left(samples: Sequence[Sample]) -> float | None:
    """From the rate in the last third of this run of Bazel. Cached actions fly by at its start."""
    run = _latest_run(samples)
    if not (run and run[-1].is_counted):  # Taking all actions as alike can be wrong by a factor of four.
        return None
    latest = run[-1]
    window = _window(latest.time - run[0].time)
    earlier = (sample for sample in reversed(run) if latest.time - sample.time >= window)
    first = next(
        (sample for sample in earlier if _work_done(latest) - _work_done(sample) >= _FEWEST_ACTIONS_IN_WINDOW), None
    )
    if first is None:
        return None
    rate = (_work_done(latest) - _work_done(first)) / (latest.time - first.time)
    return max(0, latest.total - latest.done + latest.extra_work_left) / rate or None


def _window(elapsed: float) -> float:
    """Bazel reports every few seconds, so a short run needs more than its last third for a steady rate."""
    steady = max(_SHORTEST_WINDOW_SECONDS, min(elapsed / 2, 60))
    return min(max(elapsed / 3, steady), _LONGEST_WINDOW_SECONDS)


def _latest_run(samples: Sequence[Sample]) -> list[Sample]:
    run: list[Sample] = []
    for sample in reversed(samples):
        if not _is_building(sample) or (run and run[-1].time - sample.time > _LONGEST_GAP_SECONDS):
            break
        run.append(sample)
    return run[::-1]


def _work_done(sample: Sample) -> float:
    """Good for differences only: it grows by the weight of each action that is done."""
    return sample.done - sample.extra_work_left


def describe(samples: Sequence[Sample], started: float, has_ended: bool = False) -> str:
    samples = [sample for sample in samples if sample.time >= started - 1]
    if not samples:
        return "starting"
    latest, left = samples[-1], seconds_left(samples)
    parts = [
        f"{latest.step} {latest.done:,}/{latest.total:,}" if _is_building(latest) else latest.step,
        f"{duration(latest.time - started)} elapsed",
    ]
    if left and not has_ended:
        parts.append(f"about {duration(left)} left")
    parts += [f"RAM {format_rounded(latest.memory)}", f"swap {format_rounded(latest.swap)}"]
    if latest.running or latest.held:
        parts.append(f"{latest.running} running, {latest.held} held")
    return " | ".join(parts)


def _is_building(sample: Sample) -> bool:
    """A package step may call Bazel itself."""
    return (sample.step == "build" and sample.total > 0) or (sample.step == "package" and sample.done < sample.total)


def duration(seconds: float) -> str:
    minutes, rest = divmod(max(0, round(seconds)), 60)
    return f"{minutes // 60}h{minutes % 60:02}m" if minutes >= 60 else f"{minutes}m{rest:02}s"
