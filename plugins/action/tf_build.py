"""tf_build's options are settings, and its states are steps."""

from __future__ import annotations

from typing import Any, ClassVar

from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.options import as_variables
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.reading import read_settings
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.schema import Sizing
from ansible_collections.headroom.tensorflow.plugins.plugin_utils import following
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.action import Action, Result
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.host import Host, code_identity

_SETTINGS = (
    *("runner", "slurm_options", "recipe", "targets", "tools", "flags", "wheel_glob"),
    *("command", "outputs", "test_targets", "target_arch"),
    *("configure", "configure_answers", "package", "probe", "environment", "inputs", "cpu_flags"),
    *("bazel_mirror", "distdir", "repository_cache", "disk_cache", "governor", "max_attempts", "min_free_disk"),
    *("progress_interval", "keep_warm", "allow_cleartext", "jobs", "memory_limit", "ram_budget", "heap"),
    *("job_memory", "compile_memory"),
)


class ActionModule(Action):
    ARGUMENTS: ClassVar = {
        "workspace": {"type": "str", "required": True},
        "state": {
            "choices": ["finished", "started", "resumed", "attached", "status", "cancelled"],
            "default": "finished",
        },
        "request": {"type": "str", "default": ""},
        "user": {"type": "str"},
        "python": {"type": "str", "default": "python3"},
        "bazel": {"type": "str", "default": "bazel"},
        "bazel_mirror_credentials": {"type": "str"},
        "remote_headers": {"type": "list", "elements": "str", "default": []},
        "delivery": {"type": "dict", "default": {}},
        "spare_swap_paths": {"type": "list", "elements": "str", "default": []},
        "reconnect_timeout": {"type": "int", "default": 900},
        "wait": {"type": "int", "default": 0},
        **{name: {"type": "dict"} for name in ("cuda", "remote", "settings")},
        **{name: {"type": "raw"} for name in _SETTINGS},
    }

    def act(self, args: dict[str, Any]) -> Result:
        state, place = args["state"], {"workspace": args["workspace"], "request": args["request"]}
        with Host(self, read_settings(_variables(args)), args["user"]) as host:
            host.reconnect_timeout = args["reconnect_timeout"]
            if state == "status":
                return host.call("status", wait=args["wait"], **place)
            if state == "cancelled":
                return host.call("cancel", **place)
            if state == "resumed":
                return following.resumed(host, place, resize=not args["request"])
            if state == "attached":
                return _attach(host, place)
            options = {"python": args["python"], "delivery": args["delivery"], "code": code_identity()}
            asked = host.call("start", **place, **options)
            build = following.launched(host, asked)
            if state == "started" or host.is_check or build.get("failed"):
                return {**build, "notes": asked.get("notes", [])}
            following.announce(host, asked)
            final = following.follow(host, build, args["spare_swap_paths"])
            return {**final, "changed": asked["changed"] or final.get("changed", False)}


def _attach(host: Host, place: Result) -> Result:
    build = following.attach(host, **place)
    if build.get("status") != "succeeded":
        return build
    stored = host.call("status", workspace=build["workspace"], request=build["request"], with_delivery=True)
    return {**build, **stored, "changed": build["changed"]}


def _variables(args: dict[str, Any]) -> dict[str, Any]:
    # From `settings`, only the sizes are taken: the lookup has masked the secrets in the rest.
    given = as_variables(args["settings"] or {})
    sizes = {name: value for name, value in given.items() if name in Sizing.declarations()}
    headers = dict(header.partition("=")[::2] for header in args["remote_headers"])
    variables = as_variables({**args, "settings": sizes, "remote_headers": headers, "python": None})
    if args["bazel_mirror_credentials"]:
        variables["tf_bazel_mirror"] = args["bazel_mirror"].replace("://", f"://{args['bazel_mirror_credentials']}@", 1)
    return variables
