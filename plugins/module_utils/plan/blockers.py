"""The reasons for which a build cannot work on a host, each with its way forward."""

from __future__ import annotations

import re
from typing import Iterator

from ..host.facts import Facts, Place
from ..sizes import GIB, format_rounded
from ..tensorflow.releases import OFFICIAL_ARCHITECTURES, RELEASES
from .memory import Memory
from .options import PlanOptions
from .swap import SwapPlan

_VENV_SHARE = 0.04  # TensorFlow's venv takes about 2 GiB of the 50.


def platform_blockers(facts: Facts, options: PlanOptions) -> Iterator[str]:
    needs_no_download = options.command or (options.own_bazel and options.own_compiler)
    if facts.architecture not in OFFICIAL_ARCHITECTURES and not needs_no_download:
        yield (
            f"Bazelisk and Bazel are published for x86_64 and aarch64, and this host is {facts.architecture}. "
            "Use such a host, or bring a Bazel built for this one (tf_bazel) and a compiler (CC in tf_build_env)."
        )
    release = options.release
    if facts.python is None:
        found = ", ".join(python.path for python in facts.pythons) or "none"
        yield f"There is no working Python at {options.python!r}. Set tf_python to one (found: {found})."
    elif release and not release.supports_python(facts.python.version):
        suitable = [python.path for python in facts.pythons if release.supports_python(python.version)]
        others = [other for other in RELEASES.values() if other.supports_python(facts.python.version)]
        yield (
            f"TensorFlow {release.name} takes Python {release.python_range}, and {facts.python.path} is "
            f"{facts.python.version}. Set tf_python to {suitable[-1] if suitable else 'one that you install'}"
            + (f", or tf_source_ref to v{others[-1].name}.{others[-1].last_patch}." if others else ".")
        )


def prerequisite_blockers(facts: Facts, options: PlanOptions) -> Iterator[str]:
    """With root and apt, the playbook installs these."""
    needed = {"git", "python3-venv"}
    if not options.own_compiler:
        needed.add("g++")
    if options.release and options.recipe == "tensorflow":
        needed.update(options.release.packaging_tools)
    missing = [name for name in facts.lacking if name in needed]
    if missing and not options.root:
        yield (
            f"Missing, and there is no root to install them: {', '.join(missing)}. Load them with `module load`, or "
            "ask your administrator to install them."
        )
    elif missing and not facts.has_apt:
        yield (
            f"{facts.os_name} has no apt, so headroom cannot install what is missing: {', '.join(missing)}. Install "
            "them and Python's headers with its own package manager (with dnf, g++ is gcc-c++), and run again."
        )


def folder_blockers(facts: Facts) -> Iterator[str]:
    yield from _place_blockers(facts, facts.work, "tf_work_dir")
    if facts.build and not _is_in_work_folder(facts):
        yield from _place_blockers(facts, facts.build, "tf_checkout_dir")


def _is_in_work_folder(facts: Facts) -> bool:
    return facts.build is None or (facts.build.path, facts.build.device) == (
        f"{facts.work.path}/source.build",
        facts.work.device,
    )


def _place_blockers(facts: Facts, place: Place, variable: str) -> Iterator[str]:
    if re.search(r"[\s:]", place.path):
        yield f"Bazel cannot build in {place.path!r}, which has a space or a colon. Set {variable} to a path without."
    elif not place.path.isascii():
        yield f"Bazel crashes in {place.path!r}, which has a non-ASCII letter. Set {variable} to a path without."
    if not place.writable:
        yield f"{facts.user} cannot write to {place.path}. Make it theirs, or set {variable}."
    if place.filesystem in ("tmpfs", "ramfs"):
        yield f"{place.path} is on {place.filesystem}, which takes its space from RAM. Set {variable} to a disk."


def disk_blockers(facts: Facts, needed: int, swap: SwapPlan) -> Iterator[str]:
    place, variable = facts.work, "tf_work_dir"
    if facts.build and not _is_in_work_folder(facts):
        place, variable = facts.build, "tf_checkout_dir"
    shared = place.device == facts.swap_folder.device
    # A folder too large to count holds a build that is well under way.
    to_come = 0 if facts.work_used is None else max(0, needed - facts.work_used)
    to_come += swap.added.value if shared else 0
    if to_come > place.free:
        yield (
            f"{place.path} has {format_rounded(place.free)} free, and the build needs an estimated "
            f"{format_rounded(to_come)}"
            f"{', swap included' if shared and swap.added.value else ''}. Grow the volume, point {variable} at a "
            "larger one, or lower tf_disk_needed if you know better."
        )
    for_venv = int(needed * _VENV_SHARE)
    if place.device != facts.work.device and for_venv > facts.work.free:
        yield (
            f"{facts.work.path} has {format_rounded(facts.work.free)} free, and the venv needs an estimated "
            f"{format_rounded(for_venv)}. Grow the volume, or point tf_work_dir at a larger one."
        )
    if swap.added.value and not shared and swap.added.value + GIB > facts.swap_folder.free:
        yield (
            f"{facts.swap_folder.path} has {format_rounded(facts.swap_folder.free)} free, too little for "
            f"{format_rounded(swap.added.value)} of swap and a reserve. Point tf_swap_path at a larger disk."
        )


def memory_blockers(options: PlanOptions, memory: Memory, swap: SwapPlan, remedy: str) -> Iterator[str]:
    if isinstance(options.swap, int) and swap.obstacle:
        yield f"tf_swap asks for {format_rounded(options.swap)}, but {swap.obstacle}. Set tf_swap to auto."
    least, room = memory.server + options.estimates.compile_memory, memory.limit.value + swap.total
    if least > room and not options.slurm:
        yield (
            f"{'One heavy compile needs' if options.command else 'Bazel and one heavy compile need'} an estimated "
            f"{format_rounded(least)}, and RAM and swap give "
            f"{format_rounded(room)} ({swap.added.reason}). {remedy}, allow more swap, or lower "
            "tf_compile_memory if you know better."
        )
