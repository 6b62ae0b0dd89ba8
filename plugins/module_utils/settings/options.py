"""The options of the public modules are the same settings under shorter names."""

from __future__ import annotations

from typing import Any, Mapping

from .kinds import is_auto
from .reading import DECLARED

# An option that is not here has the name of its variable, without `tf_`.
_VARIABLE_OF = {
    "heap": "tf_bazel_heap",
    "ref": "tf_source_ref",
    "folder": "tf_source_folder",
    "root": "tf_become",
    "runner": "tf_build_runner",
    "targets": "tf_build_targets",
    "tools": "tf_build_tools",
    "command": "tf_build_command",
    "flags": "tf_build_flags",
    "environment": "tf_build_env",
    "configure": "tf_configure_command",
    "package": "tf_package_command",
    "inputs": "tf_venv_packages",
    "probe": "tf_probe_compiler",
    "capabilities": "tf_cuda_capabilities",
    "toolkit": "tf_cuda_path",
    "cudnn": "tf_cudnn_path",
}


def as_variables(options: Mapping[str, Any]) -> dict[str, Any]:
    """The option `settings` may hold other options, or variables. An option that is set by itself wins."""
    variables = as_variables(options["settings"]) if options.get("settings") else {}
    for option, value in options.items():
        name = _VARIABLE_OF.get(option, option if option in DECLARED else f"tf_{option}")
        if name in DECLARED and value is not None and option != "cuda" and not (is_auto(value) and name in variables):
            variables[name] = value
    if options.get("cuda") is not None:
        variables.update(as_variables(options["cuda"]), tf_cuda=True, tf_cuda_version=options["cuda"].get("version"))
    variables.update({f"tf_remote_{name}": value for name, value in (options.get("remote") or {}).items()})
    if options.get("slurm"):
        variables["tf_build_runner"] = "slurm"
    if options.get("own_bazel"):
        variables["tf_bazel"] = "bazel"
    if options.get("own_compiler"):
        variables["tf_build_env"] = {"CC": "cc"}
    return variables
