"""The controller's half of each step. A step that is not here only runs on the host.

Ansible compiles this file and its imports anew for every task, so what few steps need is imported in them.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, ClassVar

from ansible.utils.display import Display

from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.hashes import sha256_of
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.schema import Settings
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.secrets import without_secrets
from ansible_collections.headroom.tensorflow.plugins.plugin_utils import following
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.action import Action, Result
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.artifacts import artifacts_folder, earlier_work
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.host import Host, code_identity
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.swapping import (
    add_build_swap,
    joined_results,
    provision_swap,
)
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.variables import settings_of

_SECONDS_BETWEEN_PIECES_OF_LOG = 2
_AS_THE_USER = ("launch", "wait", "attach", "cancel")  # These may run with root.
_ONLY_FOR_THE_ROLES = ("facts", "plan", "table", "delivered", "carried", "needs", "joined", "user")


class ActionModule(Action):
    ARGUMENTS: ClassVar = {
        "step": {"type": "str", "required": True},
        "after": {"type": "dict", "default": {}},  # the result of the step before
        "options": {"type": "dict", "default": {}},
    }

    def act(self, args: dict[str, Any]) -> Result:
        step, self._after = args["step"], args["after"]
        settings = settings_of(self._templar, self.variables, checks_typing=step == "settings")
        if step == "settings":
            return _for_tasks(settings)
        # What a step has learnt goes with it when it is called again, after root has done its part.
        self._options = {**self._after.get("carried", {}), **args["options"]}
        with Host(self, settings, self._after["user"] if step in _AS_THE_USER else None) as host:
            half: Callable[[Host], Result] = getattr(self, f"_{step}", lambda host: self._call(host, step))
            result = half(host)
        return {"carried": {**self._options, "step": step}, **result} if result.get("needs") else result

    def _call(self, host: Host, step: str, **options: Any) -> Result:
        if host.settings.bazelisk_file:
            host.offer("bazelisk", lambda: host.locate(host.settings.bazelisk_file, Path.is_file, "Bazelisk"))
        return host.call(step, **{name: value for name, value in self._options.items() if name != "step"}, **options)

    def _shown(self, host: Host, result: Result) -> Result:
        """The plan is shown once, and again if the source turns out to be another release."""
        if "table" in result and self._options.get("shown") != result["plan"]["release"]:
            self._options["shown"] = result["plan"]["release"]
            host.show(result["table"])
        return {
            name: value for name, value in result.items() if not (result.get("failed") and name in _ONLY_FOR_THE_ROLES)
        }

    def _plan(self, host: Host) -> Result:
        return self._shown(host, self._call(host, "plan", **_read_for_plan(host, with_source=False)))

    def _prerequisites(self, host: Host) -> Result:
        return self._call(host, "prerequisites", **_read_for_plan(host, with_source=False))

    def _venv(self, host: Host) -> Result:
        return self._call(host, "venv", **_read_for_plan(host, with_source=False))

    def _source(self, host: Host) -> Result:
        return self._call(host, "source", **_read_for_plan(host, with_source=True))

    def _run(self, host: Host) -> Result:
        read = {**_read_for_plan(host, with_source=self._options.get("whole", False)), "code": code_identity()}
        changed, result = False, {"goes_on": True}
        while result.get("goes_on"):
            result = self._shown(host, self._call(host, "run", **read))
            changed = changed or result.get("changed", False)
        if not host.is_check and "status" in result:
            following.announce(host, {**result, "changed": changed})
        return {**result, "changed": changed}

    def _as_root(self, host: Host) -> Result:
        needs, carried = self._after["needs"], self._after["carried"]
        # Swap comes first, since apt itself can run out of memory.
        results = [add_build_swap(host, **file) for file in needs.get("swap", ())]
        if needs.keys() - {"swap"} and not any(result.get("failed") for result in results):
            results.append(host.call("as_root", needs=needs, workspace=self._after["workspace"]))
        our_swap = [
            *results[-1].get("our_swap", carried.get("our_swap", ())),
            *(file["path"] for file in needs.get("swap", ())),
        ]
        carried = {**carried, "met": {**carried.get("met", {}), **needs}, "our_swap": our_swap}
        return {**joined_results(results), "carried": carried}

    def _launch(self, host: Host) -> Result:
        return {**following.launched(host, self._after), "changed": False}

    def _wait(self, host: Host) -> Result:
        build = {name: value for name, value in self._after.items() if name not in _ONLY_FOR_THE_ROLES}
        if host.is_check:
            return {**build, "changed": False}
        if build["status"] == "interrupted":  # It has been launched since.
            build["status"] = "running"
        if not host.settings.build_wait:
            return {**build, "changed": False}
        return _with_failure_fetched(host, following.follow(host, build, self._after["plan"]["spare_swap_paths"]))

    def _attach(self, host: Host) -> Result:
        result = _with_failure_fetched(host, following.attach(host, self._after["workspace"]))
        if result.get("reason") == "absent" and self._after["other_builds"]:
            result["msg"] += f" There are builds in {', '.join(self._after['other_builds'])}."
        return result

    def _deliver(self, host: Host) -> Result:
        from ansible_collections.headroom.tensorflow.plugins.plugin_utils.receiving import receive

        built, is_attached = self._options["built"], "plan" not in self._after
        # Another controller's inventory says nothing of this build. What was typed after -e does.
        typed = self._task.get_variable_manager().extra_vars
        overrides = {name: value for name, value in host.settings.given.items() if name in typed}
        options = {
            "workspace": built["workspace"],
            "request": built["request"],
            "as_stored": is_attached,
            "overrides": overrides,
        }
        result = self._after if "delivered" in self._after else host.call("deliver", **options)
        if result.get("failed"):
            return result
        delivered = result["delivered"]
        _verified(host, delivered)
        received = {"changed": False} if host.is_check else receive(host, built, delivered["manifest"])
        outcome = {"failed": True, **delivered["failure"]} if "failure" in delivered else received
        return {**outcome, "changed": delivered["changed"] or received["changed"]}

    def _verify(self, host: Host) -> Result:
        return _verified(host, self._call(host, "verify"))

    def _official(self, host: Host) -> Result:
        return _verified(host, self._call(host, "official"))

    def _install(self, host: Host) -> Result:
        from ansible_collections.headroom.tensorflow.plugins.module_utils.results.fit import find_wheel, read_needs
        from ansible_collections.headroom.tensorflow.plugins.module_utils.venv.wheel import Wheel

        wheel = find_wheel(host.settings.wheel_file, artifacts_folder(host.settings))
        needs = read_needs(wheel)
        described = {"needs": asdict(needs), "package": needs.python and Wheel.read(wheel).main_package()}
        host.offer("wheel", lambda: wheel)
        return _verified(
            host, self._call(host, "install", wheel={**described, "name": wheel.name, "sha256": sha256_of(wheel)})
        )

    def _find(self, host: Host) -> Result:
        own = self.variables["hostvars"][host.name]  # The inventory's variables and those of -e, and no defaults.
        is_named = any(name in own or name in host.settings.given for name in ("tf_work_dir", "tf_checkout_dir"))
        return host.call("find", is_named=is_named)

    def _status(self, host: Host, step: str = "status") -> Result:
        build = host.call(step, workspace=self._after["workspace"])
        if not build.get("failed"):
            others = self._after["other_builds"]
            lines = [
                f"Build {build['outcome']}: {build.get('progress', 'none has been started in ' + build['workspace'])}",
                build.get("summary") or build.get("wheel") or build.get("outputs") or build.get("log"),
                build["next_step"],
                others and f"There are other builds in {', '.join(others)}.",
            ]
            host.show("\n".join(filter(None, lines)))
        return build

    def _cancel(self, host: Host) -> Result:
        return self._status(host, "cancel")

    def _log(self, host: Host) -> Result:
        position: dict[str, Any] = {}
        while not (piece := host.call("log", workspace=self._after["workspace"], **position)).get("failed"):
            if piece["text"]:
                Display().display(piece["text"].rstrip("\n"))
            if not (piece["more_to_come"] and host.settings.log_follow):
                return {}
            position = {"attempt": piece["attempt"], "offset": piece["offset"]}
            time.sleep(_SECONDS_BETWEEN_PIECES_OF_LOG)
        return piece

    def _survey(self, host: Host, **options: Any) -> Result:
        from ansible_collections.headroom.tensorflow.plugins.plugin_utils.rescuing import survey_and_rescue

        return survey_and_rescue(host, **options)

    def _clean(self, host: Host) -> Result:
        from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.losses import not_at_home

        surveyed = self._survey(host, only_this=True)
        idle = (build for build in surveyed.get("builds", ()) if build["status"] != "running")
        missing = [path for build in idle for path in not_at_home(build["files"], artifacts_folder(host.settings))]
        if missing and host.settings.cleanup_wheel and not (host.settings.cleanup_force or host.is_check):
            raise Refusal(
                "would_lose_work",
                f"{missing[0]} could not be fetched. Nothing was removed. To give it up, set tf_cleanup_force=true.",
            )
        result = host.call("clean")
        if not result.get("failed"):
            _show_cleaned(host, result["removed"], result["kept"])
        return result

    def _clean_as_root(self, host: Host) -> Result:
        result = host.call("clean_as_root", needs=self._after["needs"], workspace=self._after["workspace"])
        if result.get("failed"):
            return result
        removals = {path: host.module("tf_swapfile", path=path, state="absent") for path in result["swapfiles"]}
        _show_cleaned(host, [path for path in removals if not removals[path].get("failed")], result["kept"])
        return joined_results([result, *removals.values()])

    def _swap(self, host: Host) -> Result:
        return provision_swap(host)


def _for_tasks(settings: Settings) -> Result:
    """The typed values, for the conditions and the options of tasks. Those that may hold a secret are left out."""
    shown = without_secrets(settings)
    hidden = {name[3:] for name, value in settings.given.items() if shown[name] != value} | {"given"}
    return {name: value for name, value in vars(settings).items() if name not in hidden and isinstance(value, _PLAIN)}


_PLAIN = (str, int, float, list, dict, type(None))


def _read_for_plan(host: Host, with_source: bool) -> dict[str, Any]:
    from ansible_collections.headroom.tensorflow.plugins.module_utils.tensorflow.version import read_version
    from ansible_collections.headroom.tensorflow.plugins.plugin_utils.source import read_source

    settings, read = host.settings, {"earlier_cpu_hours": earlier_work(host.settings)}
    if with_source:
        return {**read, **read_source(host)}
    if settings.source_folder:
        return {**read, "version": read_version(host.locate(settings.source_folder, Path.is_dir, "folder"))}
    return read


def _with_failure_fetched(host: Host, result: Result) -> Result:
    if result.get("failed") and result.get("status") == "failed":
        from ansible_collections.headroom.tensorflow.plugins.plugin_utils.receiving import receive_failure

        receive_failure(host, result["workspace"])
    return result


def _verified(host: Host, result: Result) -> Result:
    if told := list(filter(None, result.pop("told", ()))):
        host.show("\n".join(told))
    return result


def _show_cleaned(host: Host, removed: list[str], kept: dict[str, str]) -> None:
    lines = [f"{'Would remove' if host.is_check else 'Removed'} {path}" for path in removed]
    if lines := [*lines, *(f"Kept {path}: {reason}" for path, reason in kept.items())]:
        host.show("\n".join(lines))
