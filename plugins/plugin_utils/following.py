"""Follow a detached build from the controller: launch it, show progress, resume it, and add swap."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from ansible.utils.display import Display

from ansible_collections.headroom.tensorflow.plugins.module_utils.sizes import format_size
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.action import Result
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.host import Host
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.swapping import add_build_swap

MOST_RESUMES = 3
MOST_SWAPFILES = 2
_DETACHED = "Ctrl-C leaves it running, and playbooks/build-attach.yml comes back to it."
_RESIZED = "The host came back with a different amount of RAM. Run the playbook again: it re-plans and resumes."


def announce(host: Host, asked: Result) -> None:
    if asked.get("joined"):
        host.say(f"attached to the running build. {_DETACHED}")
    elif asked["changed"] and asked.get("status") in ("running", "interrupted"):
        for note in asked.get("notes", ()):
            Display().warning(note)
        host.say(f"started the build. {_DETACHED}")


def launched(host: Host, build: Result) -> Result:
    """A build that has been asked for, and has no supervisor yet, counts as interrupted."""
    if build.get("status") != "interrupted" or host.is_check:
        return build
    answer = host.module("tf_supervisor", workspace=build["workspace"], request=build["request"], user=host.user)
    return {**answer, "changed": build["changed"]}


def resumed(host: Host, build: Result, **options: Any) -> Result:
    return launched(
        host, host.call("resume", workspace=build["workspace"], request=build.get("request", ""), **options)
    )


def attach(host: Host, workspace: str, request: str = "") -> Result:
    """Wait for whatever build the workspace has."""
    build = host.call("status", workspace=workspace, request=request)
    if build.get("status") == "interrupted":
        build = resumed(host, build)
    if host.is_check or build.get("failed"):
        return build
    announce(host, {**build, "joined": build["status"] == "running" and not build["changed"]})
    final = follow(host, build, may_be_resized=True)
    return {**final, "changed": build["status"] == "running" and final.get("is_new_wheel", True)}


def follow(host: Host, build: Result, spare_swap_paths: Sequence[str] = (), may_be_resized: bool = False) -> Result:
    """The result for the task, once this very build has ended."""
    planned_for, swap_paths = build["ram"], list(spare_swap_paths)[:MOST_SWAPFILES]
    resumes = told = 0
    while not build.get("failed"):
        ended = _ended_attempts(build)
        for line in ended[told:]:
            host.say(line)
        told = len(ended)
        if build["status"] == "running":
            options = {"workspace": build["workspace"], "request": build.get("request", "")}
            build = host.call_with_reconnect(
                partial(host.call, "status", wait=host.settings.progress_interval, **options)
            )
            if build.get("status") == "running" or build.get("is_new_wheel"):
                host.say(build["progress"])
            continue
        if build["status"] == "interrupted" and resumes < MOST_RESUMES:
            if not may_be_resized and abs(build["ram"] - planned_for) > planned_for / 10:
                return {"failed": True, "reason": "resized", "msg": _RESIZED, **host.moved}
            resumes += 1
            host.say("the build was interrupted; resuming it")
        elif not (build.get("more_swap") and swap_paths and _add_swap(host, swap_paths.pop(0), build["more_swap"])):
            break
        build = host.call_with_reconnect(partial(resumed, host, build))
    return {**_as_task_result(build), **host.moved}


def _add_swap(host: Host, path: str, size: int) -> bool:
    host.say(f"adding {format_size(size)} of swap at {path}")
    outcome = add_build_swap(host, path=path, size=f"{size}B", purpose="build")
    if outcome.get("failed"):
        host.say(f"no swap was added: {outcome.get('msg')}")
    return not outcome.get("failed")


def _ended_attempts(build: Result) -> list[str]:
    return [
        f"attempt {number} ended: {attempt['outcome']}. {attempt['next_step']}".strip()
        for number, attempt in enumerate(build.get("attempts", ()), start=1)
        if attempt["finished"] and attempt["outcome"] != "succeeded"
    ]


def _as_task_result(build: Result) -> Result:
    """A failure is kept short, since Ansible prints all of it."""
    if build.get("failed") or build["status"] == "succeeded":
        return {**build, "changed": build.get("is_new_wheel", False)}
    short = {"failed": True, "status": build["status"], "log": build.get("log"), "workspace": build["workspace"]}
    if build["status"] == "failed":
        cause = build["diagnosis"]["cause"] if build["diagnosis"] else "supervisor_failed"
        return {**short, "summary": build["summary"], "reason": cause, "msg": f"The build failed: {cause}."}
    fact = (
        f"There is no build in {build['workspace']}."
        if build["status"] == "absent"
        else f"The build was {build['status']}."
    )
    return {**short, "reason": build["status"], "msg": f"{fact} {build['next_step']}"}
