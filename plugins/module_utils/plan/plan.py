"""The plan: one pure function from a host's facts and the user's options."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Iterator

from ..errors import Refusal
from ..host import cross
from ..host.facts import Facts
from ..sizes import GIB, format_rounded, whole_gib
from ..tensorflow.official import choose_requirement
from ..tensorflow.releases import TENSORFLOW_RECIPES
from . import blockers
from .gpu import gpu_blockers, gpu_notes
from .hours import Duration, estimate_duration
from .memory import Figure, Memory, share_memory
from .options import PlanOptions
from .swap import SwapPlan, plan_swap

# Types that keep their speed for hours, by GiB of RAM. The letter is the processor: i for x86_64, g for aarch64.
_INSTANCES = {4: "c7{}.large", 8: "m7{}.large", 16: "m7{}.xlarge", 32: "m7{}.2xlarge", 64: "m7{}.4xlarge"}
_KERNEL_SHARE = 0.06  # of an instance's advertised RAM, which MemTotal leaves out


@dataclass(frozen=True)
class BuildPlan:
    memory: Memory
    swap: SwapPlan
    disk_needed: Figure
    remote_jobs: int
    verdict: str  # build_here, build_with_swap or resize
    advice: str
    official_wheel: str | None  # a pip requirement
    notes: tuple[str, ...]
    blockers: tuple[str, ...]
    apt_packages: tuple[str, ...] = ()  # beside the usual ones
    product: str = ""
    duration: Duration | None = None
    installs_packages: bool = True


def make_plan(facts: Facts, options: PlanOptions) -> BuildPlan:
    memory = share_memory(usable_ram(facts), facts.cpus, options)
    swap = plan_swap(facts, options, memory)
    disk = Figure(options.estimates.disk_needed, "set by tf_disk_needed" if options.disk_needed else "estimate")
    larger_host = _larger_host(facts, options)
    remedy = _higher_limit(facts, options) or f"Resize to {larger_host}"
    verdict, advice = _verdict(options, memory, swap, remedy)
    return BuildPlan(
        memory=memory,
        swap=swap,
        disk_needed=disk,
        remote_jobs=options.remote_jobs,
        verdict=verdict,
        advice=advice,
        official_wheel=official_wheel(facts, options),
        notes=(*_notes(facts, options), *gpu_notes(facts, options)),
        blockers=(
            *blockers.platform_blockers(facts, options),
            *blockers.prerequisite_blockers(facts, options),
            *gpu_blockers(facts, options),
            *blockers.folder_blockers(facts),
            *blockers.disk_blockers(facts, disk.value, swap),
            *blockers.memory_blockers(options, memory, swap, remedy),
        ),
        apt_packages=_apt_packages(facts, options),
        product=options.product,
        duration=estimate_duration(options, min(memory.jobs.value, facts.cpus), verdict),
        installs_packages=options.root and facts.has_apt,
    )


def usable_ram(facts: Facts) -> int:
    return min(facts.ram, facts.cgroup_memory_limit or facts.ram)


def official_wheel(facts: Facts, options: PlanOptions) -> str | None:
    """Whatever official-wheel.yml would install. `tensorflow` fits wherever `tensorflow-cpu` does."""
    is_release_tag = re.fullmatch(r"v\d+\.\d+\.\d+", options.ref) and not options.from_folder
    if not (options.recipe == "tensorflow" and options.release and is_release_tag):
        return None
    try:
        return choose_requirement(facts, options.ref, gpu=options.cuda is not None).replace("-cpu==", "==")
    except Refusal:
        return None


def _apt_packages(facts: Facts, options: PlanOptions) -> tuple[str, ...]:
    packages = ["make", "ccache"] if options.command else []
    if other := cross.other_architecture(options.target_arch, facts.architecture):
        packages += cross.packages(other)
    if options.has_hermetic_compiler and facts.architecture == "aarch64":
        packages.append("libxml2")  # The LLVM that Bazel downloads is linked against it.
    return tuple(packages)


def _verdict(options: PlanOptions, memory: Memory, swap: SwapPlan, remedy: str) -> tuple[str, str]:
    limit, peak = memory.limit.value, memory.peak.value
    if options.slurm:
        return (
            "build_here",
            "Build as a Slurm job. These figures are this node's; the job sizes itself to its allocation.",
        )
    if peak <= limit:
        return "build_here", "Build here: the estimated peak fits in RAM."
    if memory.server + options.estimates.job_memory > limit:
        return "resize", f"{remedy}. Here even one ordinary compile would live in swap."
    if peak > limit + swap.total:
        return "resize", f"{remedy}. The estimated peak is more than the memory limit and swap together."
    return "build_with_swap", f"Build slowly, with swap for the heaviest steps. {remedy} to need none."


def _higher_limit(facts: Facts, options: PlanOptions) -> str | None:
    """Where it is the user's limit, and not the host, that is too small."""
    if not options.memory_limit:
        return None
    usable = share_memory(usable_ram(facts), facts.cpus, replace(options, memory_limit=None)).limit.value
    for limit in range(whole_gib(options.memory_limit + 1), usable + 1, GIB):
        if share_memory(usable_ram(facts), facts.cpus, replace(options, memory_limit=limit)).peak.value <= limit:
            return f"Raise tf_memory_limit to {limit // GIB} GiB"
    return None


def _larger_host(facts: Facts, options: PlanOptions) -> str:
    """The smallest host on which the build needs no swap, whatever was chosen to squeeze it into this one."""
    unsqueezed = replace(options, jobs=None, memory_limit=None, ram_budget=None)
    gib = 2
    while True:
        memory = share_memory(int(gib * GIB * (1 - _KERNEL_SHARE)), max(2, min(gib // 4, 16)), unsqueezed)
        if memory.peak.value <= memory.limit.value and gib * GIB * (1 - _KERNEL_SHARE) > usable_ram(facts):
            break
        gib *= 2
    return describe_host(gib, facts.architecture)


def describe_host(gib: int, architecture: str) -> str:
    letter = {"x86_64": "i", "aarch64": "g"}.get(architecture)
    example = f" (on EC2, {_INSTANCES[gib].format(letter)})" if letter and gib in _INSTANCES else ""
    return f"a host with {gib} GiB{example}"


def _notes(facts: Facts, options: PlanOptions) -> Iterator[str]:
    if re.match(r"t\d", facts.instance_type or ""):
        yield f"{facts.instance_type} is burstable: hours at full load are throttled, or else billed extra."
    if facts.work.filesystem.startswith("nfs"):
        yield f"{facts.work.path} is on NFS, where Bazel is slow and unreliable. Prefer a local tf_work_dir."
    if options.recipe in TENSORFLOW_RECIPES and not options.release:
        yield "The release is read from the source once it is fetched. Python, compiler and tools are decided then."
    if options.memory_limit and options.memory_limit > usable_ram(facts):
        yield f"tf_memory_limit is above the host's {format_rounded(usable_ram(facts))}, so it protects nothing."
