"""Make the plan, on the controller."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from ansible_collections.headroom.tensorflow.plugins.module_utils.host.facts import Facts
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.asked import plan_options
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.plan import make_plan
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.table import as_result, render
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.options import as_variables
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.reading import read_settings
from ansible_collections.headroom.tensorflow.plugins.module_utils.tensorflow.version import read_version
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.action import Action, Result

_SETTINGS = (
    *("recipe", "ref", "folder", "python", "root", "targets", "swap"),
    *("disk_needed", "link_memory", "jobs", "memory_limit", "ram_budget", "heap", "job_memory"),
    *("compile_memory",),
)


class ActionModule(Action):
    _requires_connection = False
    ARGUMENTS: ClassVar = {
        "host": {"type": "dict", "required": True},
        "version": {"type": "str", "default": ""},
        "earlier_cpu_hours": {"type": "float"},
        **{name: {"type": "bool"} for name in ("own_bazel", "own_compiler", "slurm")},
        **{name: {"type": "dict"} for name in ("cuda", "remote", "settings")},
        **{name: {"type": "raw"} for name in _SETTINGS},
    }

    def act(self, args: dict[str, Any]) -> Result:
        facts, settings = Facts.from_dict(args["host"]), read_settings(as_variables(args))
        folder = self.locate(settings.source_folder, Path.is_dir) if settings.source_folder else None
        options = replace(
            plan_options(settings, (gpu.compute_capability for gpu in facts.gpus)),
            version=args["version"] or (read_version(folder) if folder else ""),
            earlier_cpu_hours=args["earlier_cpu_hours"] or (args["settings"] or {}).get("earlier_cpu_hours"),
        )
        plan = make_plan(facts, options)
        return {"plan": as_result(plan, options), "table": render(plan, facts)}
