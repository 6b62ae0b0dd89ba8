"""tf_source's options are settings, and its work is the step `source`."""

from __future__ import annotations

from typing import Any, ClassVar

from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.reading import read_settings
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.action import Action, Result
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.host import Host
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.source import read_source

_SETTINGS = ("repo", "ref", "folder", "patches", "update", "submodules", "key_file", "host_key")


class ActionModule(Action):
    ARGUMENTS: ClassVar = {
        "dest": {"type": "str", "required": True},
        **{name: {"type": "raw"} for name in (*_SETTINGS, "llvm_sha256", "credentials", "key", "allow_cleartext")},
    }

    def act(self, args: dict[str, Any]) -> Result:
        if not (args["folder"] or (args["repo"] and args["ref"])):
            raise Refusal("invalid_variable", "tf_source needs `repo` and `ref`, or else `folder`.")
        variables = {f"tf_source_{name}": args[name] for name in _SETTINGS}
        if args["credentials"]:
            variables["tf_source_repo"] = args["repo"].replace("://", f"://{args['credentials']}@", 1)
        others = {f"tf_{name}": args[name] for name in ("llvm_sha256", "allow_cleartext")}
        with Host(self, read_settings({**variables, **others, "tf_recipe": "custom"})) as host:
            key = {"key": args["key"]} if args["key"] else {}
            return host.call("source", workspace=args["dest"], **{**read_source(host), **key})
