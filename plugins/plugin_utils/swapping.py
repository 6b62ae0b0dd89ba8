"""The role tf_swapfile: zram, each file, and the kernel's settings, in an order that never leaves the host short."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ansible_collections.headroom.tensorflow.plugins.plugin_utils.action import Result
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.host import Host

Options = dict[str, Any]
# What a user sets in place of each of the modules' options. Any other goes in an item of tf_swapfile_files.
_OF_THE_ROLE = {name: f"tf_swapfile_{name}" for name in ("state", "if_other_swap", "up_to_total", "max_auto_size")}
_OF_ZRAM = {name: f"tf_swapfile_zram_{name}" for name in ("size", "algorithm", "priority")}
_OF_A_BUILD = {"path": "tf_swap_path", "size": "tf_swap"}
_FILE_OPTION = re.compile(
    r"`(path|size|state|persist|priority|resize|adopt|min_free|algorithm|if_other_swap|up_to_total)(: \w+)?`"
)


def provision_swap(host: Host) -> Result:
    settings = host.settings
    is_present, listed = settings.swapfile_state == "present", settings.swapfile_files
    files = [{"size": settings.swapfile_size}] if listed is None else [_given(file) for file in listed]
    zram: Options | None = {
        "size": settings.swapfile_zram_size,
        "algorithm": settings.swapfile_zram_algorithm,
        "priority": settings.swapfile_zram_priority,
    }
    zram = zram if settings.swapfile_zram else None
    file_variables = {**_OF_THE_ROLE, **({"size": "tf_swapfile_size"} if listed is None else {})}
    results: list[Result] = []

    def run(module: str, variables: Mapping[str, str], options: Mapping[str, Any]) -> None:
        result = host.module(module, if_unsupported=settings.swapfile_if_unsupported, **_given(options))
        results.append(_reworded(result, variables, "{} in an item of `tf_swapfile_files`"))

    def has_failed() -> bool:
        return any(result.get("failed") for result in results)

    if not is_present or settings.swapfile_zram is False:  # First, while the swapfiles can still take its pages.
        run("tf_zram", _OF_ZRAM, {"state": "absent"})
    if is_present and not has_failed():
        zram, files, skipped = _shared_out(host, zram, files)
        results += skipped
    for file in () if has_failed() else files:
        state = {} if is_present else {"state": "absent"}
        run("tf_swapfile", file_variables, {"max_auto_size": settings.swapfile_max_auto_size, **file, **state})
    if is_present and zram and not has_failed():
        run("tf_zram", _OF_ZRAM, zram)
    tuning = _given({"swappiness": settings.swapfile_swappiness, "zswap": settings.swapfile_zswap})
    if (tuning or not is_present) and not has_failed():
        run("tf_swap_tuning", _OF_THE_ROLE, {**tuning, "state": settings.swapfile_state})
    return joined_results(results)


def add_build_swap(host: Host, **file: Any) -> Result:
    result = _reworded(
        host.module("tf_swapfile", **file), _OF_A_BUILD, "{} with the module headroom.tensorflow.tf_swapfile"
    )
    return (
        {**result, "msg": f"{result.get('msg')} To build without swap, set tf_swap=never."}
        if result.get("failed")
        else result
    )


def _shared_out(
    host: Host, zram: Options | None, files: list[Options]
) -> tuple[Options | None, list[Options], list[Result]]:
    """zram and the files, with the sizes that the whole request leaves them, and a result for each that is left out."""
    settings = host.settings
    if settings.swapfile_up_to_total is None and settings.swapfile_if_other_swap != "skip":
        return zram, files, []
    decided = host.call("share_swap", files=files)
    if decided.get("failed"):
        return None, [], [decided]
    why = "other_swap" if settings.swapfile_up_to_total is None else "total_reached"
    sizes, kept, skipped = iter(decided["sizes"]), [], []
    if zram:
        size = next(sizes)
        keeps_its_size = size is None and settings.swapfile_up_to_total is not None
        zram = None if size == 0 or keeps_its_size else {**zram, "size": f"{size}B" if size else zram["size"]}
    for file in files:
        size = None if file.get("state") == "absent" else next(sizes)
        if size == 0:
            skipped.append({"changed": False, "path": file.get("path", "/swapfile"), "skipped_because": why})
        elif settings.swapfile_up_to_total is None:
            kept.append(file)
        else:
            kept.append({**file, "size": f"{size}B" if size else "auto"})
    return zram, kept, skipped


def _given(options: Mapping[str, Any]) -> Options:
    return {name: value for name, value in options.items() if value is not None}


def _reworded(result: Result, variables: Mapping[str, str], otherwise: str) -> Result:
    """A module's advice names its options, which the user of a role does not set."""

    def name(option: re.Match[str]) -> str:
        return f"`{variables[option[1]]}{option[2] or ''}`" if option[1] in variables else otherwise.format(option[0])

    result["warnings"] = [_FILE_OPTION.sub(name, str(warning)) for warning in result.get("warnings", ())]
    return {**result, "msg": _FILE_OPTION.sub(name, result["msg"])} if "msg" in result else result


def joined_results(results: Sequence[Result]) -> Result:
    """One task's result from several modules'. Every failure and every warning is told."""
    merged: Result = {"changed": any(result.get("changed") for result in results), "results": list(results)}
    merged["warnings"] = [warning for result in results for warning in result.pop("warnings", ())]
    merged["diff"] = [result["diff"] for result in results if "diff" in result]
    if failed := [result for result in results if result.get("failed")]:
        merged.update(failed=True, msg="\n".join(str(result.get("msg", "")) for result in failed))
        merged["reason"] = failed[0].get("reason", "step_failed")
        merged["stderr"] = "".join(result.get("stderr", "") for result in failed)
    return merged
