"""The plan as people read it, and as playbooks do."""

from __future__ import annotations

import textwrap
from dataclasses import asdict
from typing import Any, Mapping

from ..host.facts import Facts
from ..sizes import format_rounded
from ..tensorflow.releases import nearest_release
from ..tensorflow.workarounds import last_resort_compilers
from .hours import format_hours
from .memory import Figure
from .options import PlanOptions
from .plan import BuildPlan, usable_ram

_LABELS = {
    "jobs": "Jobs",
    "memory_limit": "Memory limit",
    "heap": "Bazel heap",
    "ram_budget": "RAM budget",
    "peak_memory": "Peak memory",
    "swap": "Swap to add",
    "disk_needed": "Disk needed",
    "remote_jobs": "Remote jobs",
}


def figures(plan: BuildPlan) -> dict[str, Figure]:
    named = {
        "jobs": plan.memory.jobs,
        "memory_limit": plan.memory.limit,
        "heap": plan.memory.heap,
        "ram_budget": plan.memory.ram_budget,
        "peak_memory": plan.memory.peak,
        "swap": plan.swap.added,
        "disk_needed": plan.disk_needed,
    }
    if plan.remote_jobs:
        reason = "on the executor, beside the jobs here; they take none of this host's memory"
        named["remote_jobs"] = Figure(plan.remote_jobs, reason)
    return named


def render(plan: BuildPlan, facts: Facts, rows: Mapping[str, str] | None = None) -> str:
    """`rows` are the details of what will be built."""
    host = [
        f"{facts.cpus} CPU {facts.architecture}",
        f"{format_rounded(usable_ram(facts))} RAM",
        f"{format_rounded(sum(area.size for area in facts.swap_areas))} swap",
        f"{format_rounded(facts.work.free)} free",
    ]
    if facts.instance_type:
        host.insert(0, facts.instance_type)
    if facts.python:
        host.append(f"Python {facts.python.version}")
    rows = {"Build": plan.product, **(rows or {}), "Host": ", ".join(host)}
    lines = [_paragraph(label, text) for label, text in rows.items()]
    for name, figure in figures(plan).items():
        value = format_rounded(figure.value) if figure.value else "none"
        if name.endswith("jobs"):
            value = str(figure.value)
        lines.append(f"{_LABELS[name]:<14}{value:<10}{figure.reason}")
    if plan.duration:
        lines.append(_paragraph("Time", f"{format_hours(plan.duration.hours)}, estimated from {plan.duration.grounds}"))
    lines.append(_paragraph("Verdict", "The build cannot work here as it is." if plan.blockers else plan.advice))
    if plan.official_wheel:
        command = f"pip install {plan.official_wheel} '{nearest_release(plan.official_wheel).numpy_requirement}'"
        advice = f"An official wheel fits: {command}. Build only to change it."
        lines.append(_paragraph("No need?", advice))
    lines += [_paragraph("Note", note) for note in plan.notes]
    lines += [_paragraph("Blocked", blocker) for blocker in plan.blockers]
    return "\n".join(lines)


def as_result(plan: BuildPlan, options: PlanOptions) -> dict[str, Any]:
    release = options.release
    return {
        **{name: figure.value for name, figure in figures(plan).items()},
        "reasons": {name: figure.reason for name, figure in figures(plan).items()},
        "swap_files": [
            {"path": path, "size": f"{size}B", "resize": isinstance(options.swap, int), "purpose": "build"}
            for path, size in plan.swap.files.items()
        ],
        "spare_swap_paths": plan.swap.spare_paths,
        "hours": list(plan.duration.hours) if plan.duration else None,
        "installs_packages": plan.installs_packages,
        "verdict": plan.verdict,
        "advice": plan.advice,
        "official_wheel": plan.official_wheel,
        "notes": list(plan.notes),
        "blockers": list(plan.blockers),
        "ref": options.ref,
        "compilers": list(release.compilers) if release else [],
        "last_resort_compilers": last_resort_compilers(release) if release else [],
        "release": release.name if release else "",
        "apt_packages": list(plan.apt_packages),
        "build_packages": build_packages(options),
        "sizing": {name: _spelled(name, value) for name, value in fixed_sizes(plan, options).items()},
        "cuda_library_folders": options.cuda.library_folders if options.cuda else [],
    }


def build_packages(options: PlanOptions) -> list[str]:
    release = options.release
    packages = list(release.build_packages if release else ())
    if options.recipe == "tflite":
        packages = ["setuptools", "wheel"]
        if release:  # The wheel asks for any NumPy, also for one that it cannot load.
            packages.append(release.numpy_requirement)
    return [*packages, "psutil"]  # The supervisor runs on the venv's Python.


def _spelled(name: str, value: int | None) -> str:
    return "auto" if value is None else f"{value}{'' if name == 'jobs' else 'B'}"


def fixed_sizes(plan: BuildPlan, options: PlanOptions) -> dict[str, Any]:
    """What the build is given. A Slurm job gets only those that the user fixed, and sizes the rest itself."""
    values = asdict(options.estimates)
    if not options.slurm:
        values.update({name: figure.value for name, figure in figures(plan).items()})
    names = ("jobs", "memory_limit", "ram_budget", "heap", "job_memory", "compile_memory")
    return {name: getattr(options, name) or values.get(name) or None for name in names}


def _paragraph(label: str, text: str) -> str:
    return textwrap.fill(
        text,
        110,
        initial_indent=f"{label:<14}",
        subsequent_indent=" " * 14,
        break_long_words=False,
        break_on_hyphens=False,
    )
