"""The role tf_swapfile: zram, each file, and the kernel's settings, in an order that never leaves the host short."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ansible_collections.headroom.tensorflow.plugins.plugin_utils.action import Result
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.host import Host


def provision_swap(host: Host) -> Result:
    settings, results = host.settings, []
    is_present = settings.swapfile_state == "present"

    def run(module: str, **options: Any) -> None:
        given = {name: value for name, value in options.items() if value is not None}
        results.append(host.module(module, if_unsupported=settings.swapfile_if_unsupported, **given))

    if not is_present or settings.swapfile_zram is False:  # First, while the swapfiles can still take its pages.
        run("tf_zram", state="absent")
    if any(result.get("failed") for result in results):
        return together(results)
    shared = {
        "max_auto_size": settings.swapfile_max_auto_size,
        "up_to_total": settings.swapfile_up_to_total,
        "if_other_swap": settings.swapfile_if_other_swap,
    }
    for file in [{"size": settings.swapfile_size}] if settings.swapfile_files is None else settings.swapfile_files:
        own = {name: value for name, value in file.items() if value is not None}
        run("tf_swapfile", **{**shared, **own, **({} if is_present else {"state": "absent"})})
    if any(result.get("failed") for result in results):
        return together(results)
    if is_present and settings.swapfile_zram:
        run(
            "tf_zram",
            size=settings.swapfile_zram_size,
            algorithm=settings.swapfile_zram_algorithm,
            priority=settings.swapfile_zram_priority,
        )
    if not is_present or settings.swapfile_swappiness is not None or settings.swapfile_zswap is not None:
        run(
            "tf_swap_tuning",
            swappiness=settings.swapfile_swappiness,
            zswap=settings.swapfile_zswap,
            state=settings.swapfile_state,
        )
    return together(results)


def together(results: Sequence[Result]) -> Result:
    """One task's result from several modules'. Every failure and every warning is told."""
    merged: Result = {"changed": any(result.get("changed") for result in results), "results": list(results)}
    merged["warnings"] = [warning for result in results for warning in result.pop("warnings", ())]
    merged["diff"] = [result["diff"] for result in results if "diff" in result]
    if failed := [result for result in results if result.get("failed")]:
        merged.update(failed=True, msg="\n".join(str(result.get("msg", "")) for result in failed))
        merged["reason"] = failed[0].get("reason", "step_failed")
    return merged
