"""The plan's options, from the settings."""

from __future__ import annotations

import re
from typing import Any, Iterable

from ..settings.reading import remote_of
from ..settings.schema import Settings
from ..tensorflow.cuda import Cuda
from .options import PlanOptions

_DEBUG_FLAG = re.compile(r"(^| )((-c|--compilation_mode|--config)[= ]dbg|--(cxx|c)opt[= ]-g(gdb)?[23]?)( |$)")


def plan_options(settings: Settings, gpu_capabilities: Iterable[str] = ()) -> PlanOptions:
    return PlanOptions(
        recipe=settings.recipe,
        ref=settings.source_ref,
        from_folder=bool(settings.source_folder),
        python=settings.python,
        root=settings.become,
        own_bazel=bool(settings.bazel),
        own_compiler="CC" in settings.build_env,
        slurm=settings.build_runner == "slurm",
        cuda=cuda_of(settings, gpu_capabilities),
        remote_jobs=remote_of(settings).jobs,
        targets=tuple(settings.build_targets),
        debug=bool(_DEBUG_FLAG.search(" ".join(settings.build_flags))),
        command=tuple(settings.build_command),
        target_arch=settings.target_arch,
        swap=settings.swap,
        link_memory=settings.link_memory,
        disk_needed=settings.disk_needed,
        **memory_settings(settings),
    )


def memory_settings(settings: Settings) -> dict[str, Any]:
    """Those that decide how memory is shared out, which a build may have to do again on another machine."""
    return {
        "jobs": settings.jobs,
        "memory_limit": settings.memory_limit,
        "ram_budget": settings.ram_budget,
        "heap": settings.bazel_heap,
        "job_memory": settings.job_memory,
        "compile_memory": settings.compile_memory,
    }


def cuda_of(settings: Settings, gpu_capabilities: Iterable[str]) -> Cuda | None:
    given = {
        "capabilities": settings.cuda_capabilities,
        "version": settings.cuda_version,
        "cudnn_version": settings.cudnn_version,
        "toolkit": settings.cuda_path,
        "cudnn": settings.cudnn_path,
    }
    return Cuda.parse(given, gpu_capabilities) if settings.cuda else None
