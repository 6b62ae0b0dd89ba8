"""The one-file HTML report of a build."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

import jinja2

from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.plan import describe_host
from ansible_collections.headroom.tensorflow.plugins.module_utils.sizes import GIB, MIB, format_rounded
from ansible_collections.headroom.tensorflow.plugins.module_utils.supervisor.progress import duration
from ansible_collections.headroom.tensorflow.plugins.module_utils.venv.verdict import failed_check, is_verified
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.record import Sample

WIDTH, HEIGHT = 800, 240
_MOST_POINTS = 800
_LONGEST_GAP_SECONDS = 120  # A longer one is a build that stood still, and is drawn no wider than this.
_USABLE_SHARE_OF_RAM = 0.8  # what the kernel and the plan's reserve leave to a build


@dataclass(frozen=True)
class Chart:
    """SVG point lists in a box of WIDTH by HEIGHT. A series that has nothing to show is empty."""

    ram: str
    ram_and_swap: str
    progress: str
    held: list[tuple[float, float]]  # x and width
    limit: float  # y
    limit_is_above: bool  # so far above the build's memory that it is drawn at the top edge
    size_ticks: list[tuple[float, str, str]]  # y, size and percentage
    time_ticks: list[tuple[float, str]]


def working_seconds(samples: Sequence[Sample]) -> list[float]:
    """The time of each sample, counting only while the build ran."""
    seconds = [0.0]
    for earlier, later in zip(samples, samples[1:]):
        seconds.append(seconds[-1] + min(max(later.time - earlier.time, 0), _LONGEST_GAP_SECONDS))
    return seconds


def make_chart(samples: Sequence[Sample], limit: int) -> Chart | None:
    if len(samples) < 2:
        return None
    seconds = working_seconds(samples)
    span = max(seconds[-1], 1)
    highest = max(MIB, *(sample.memory + sample.swap for sample in samples))
    shows_limit = limit <= highest * 4
    tick = 2 ** math.ceil(math.log2(max(highest, limit if shows_limit else 0) / 4))
    points = _thinned([(round(second / span * WIDTH, 1), sample) for second, sample in zip(seconds, samples)])

    def y(fraction: float) -> float:
        return round(HEIGHT * (1 - fraction), 1)

    def area(sizes: Sequence[int]) -> str:
        outline = " ".join(f"{x},{y(size / tick / 4)}" for (x, _), size in zip(points, sizes))
        return f"0,{HEIGHT} {outline} {points[-1][0]},{HEIGHT}"

    total, has_swap = max(sample.total for sample in samples), any(sample.swap for sample in samples)
    return Chart(
        ram=area([sample.memory for _, sample in points]),
        ram_and_swap=area([sample.memory + sample.swap for _, sample in points]) if has_swap else "",
        progress=" ".join(f"{x},{y(sample.done / total)}" for x, sample in points if total),
        held=[(x, round(end - x, 1)) for (x, sample), (end, _) in zip(points, points[1:]) if sample.held],
        limit=y(min(limit / tick / 4, 1)),
        limit_is_above=limit > tick * 4,
        size_ticks=[(y(step / 4), format_rounded(tick * step) if step else "0", f"{step * 25}%") for step in range(5)],
        time_ticks=[(WIDTH * step / 3, duration(span * step / 3)) for step in range(4)],
    )


def _thinned(points: Sequence[tuple[float, Sample]]) -> list[tuple[float, Sample]]:
    """Keep the highest of each stretch, so that no peak is lost."""
    stride = math.ceil(len(points) / _MOST_POINTS)
    stretches = (points[start : start + stride] for start in range(0, len(points), stride))
    return [max(stretch, key=lambda point: point[1].memory + point[1].swap) for stretch in stretches]


def advice_for_next_time(build: Mapping[str, Any], architecture: str) -> tuple[str, list[str]]:
    """The host that this build would have fitted, and the variables that tell the plan what it measured."""
    resources = build["attempts"][-1]["resources"]
    peak = build["peak_memory"] + build["peak_swap"]
    gib = 2 ** max(0, math.ceil(math.log2(max(peak, 1) * 1.1 / _USABLE_SHARE_OF_RAM / GIB)))
    jobs = f"{resources['jobs']} job{'s' if resources['jobs'] > 1 else ''}"
    sentence = f"With {jobs}, this build needed {format_rounded(peak)}. It fits {describe_host(gib, architecture)}."
    variables = []
    if build["heaviest"]:
        with_margin = math.ceil(build["heaviest"][0]["memory"] * 1.2 / (64 * MIB)) * 64
        variables.append(f"tf_compile_memory: {with_margin}MiB")
    first = build["attempts"][0]["resources"]
    if resources["jobs"] != first["jobs"]:
        variables.append(f"tf_jobs: {resources['jobs']}")
    if resources["heap"] != first["heap"]:
        variables.append(f"tf_bazel_heap: {resources['heap'] // MIB}MiB")
    return sentence, variables


def render(manifest: Mapping[str, Any], samples: Sequence[Sample], host: str) -> str:
    advice, variables = advice_for_next_time(manifest["build"], manifest["needs"]["architecture"])
    return _render(
        samples,
        host,
        {"outputs": None, **manifest, **_verdict(manifest), "failure": "", "advice": advice, "variables": variables},
    )


def _verdict(manifest: Mapping[str, Any]) -> dict[str, str]:
    it, failed = "wheel" if manifest["wheel"] else "result", failed_check(manifest)
    if failed:
        verdict = f"The {it} was built, but it failed its check. Do not use it."
    elif is_verified(manifest):
        is_emulated = manifest.get("outputs_check", {}).get("emulated")
        verdict = f"The {it} passed its check{', under emulation' if is_emulated else ''}."
    else:
        verdict = f"The {it} was built, and has not been checked."
    return {"verdict": verdict, "check_output": failed["output"] if failed else ""}


def render_failure(status: Mapping[str, Any], samples: Sequence[Sample], host: str) -> str:
    """`status` is what tf_build returns for a failed build."""
    advice = (status["diagnosis"] or {}).get("remedy", "Read the log.")
    content = {
        "build": status["build"],
        "wheel": None,
        "outputs": None,
        "failure": status["summary"],
        "advice": advice,
        "variables": [],
    }
    return _render(samples, host, content)


def _render(samples: Sequence[Sample], host: str, content: Mapping[str, Any]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.filters.update(
        size=format_rounded,
        duration=duration,
        utc=lambda seconds: f"{datetime.fromtimestamp(seconds or 0, timezone.utc):%Y-%m-%d %H:%M} UTC",
    )
    attempts = content["build"]["attempts"]
    limit = attempts[-1]["resources"]["memory_limit"] if attempts else 0
    figures = {"seconds": working_seconds(samples)[-1], "limit": limit, "width": WIDTH, "height": HEIGHT}
    template = environment.get_template("report.html.j2")
    return template.render(**content, **figures, host=host, chart=make_chart(samples, limit))
