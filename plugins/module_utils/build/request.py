"""From tf_build's options and a look at the host to a Spec, refusing what is bound to fail."""

from __future__ import annotations

import os
import platform
import re
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any, Mapping, Sequence

from ..commands import run
from ..errors import Refusal
from ..host.compiler import identify_compiler
from ..host.cpu import instruction_sets_needed, read_cpu_flags
from ..host.gpu import read_gpus
from ..plan.settings import MEMORY_SETTINGS, parse_settings
from ..plan.sizing import measure_machine, size_build, was_resized
from ..remote import Remote, credentials_rc
from ..sizes import parse_size
from ..supervisor.bazel import search_path
from ..supervisor.compiler import chosen_compiler, compilers_to_ask
from ..supervisor.mirror import netrc_line
from ..system.network import read_network_settings
from ..tensorflow import cuda_recipe, workarounds
from ..tensorflow import recipe as tensorflow
from ..tensorflow.cuda import Cuda
from ..tensorflow.releases import TENSORFLOW_RECIPES
from ..venv.extras import output_of
from ..versions import dotted, version_tuple
from ..workspace.git import Git
from ..workspace.spec import Recipe, Spec
from .toolchain import with_own_toolchain, without_overridden


def make_spec_with_warnings(params: Mapping[str, Any], workspace: Path) -> tuple[Spec, list[str]]:
    if not Git(workspace).commit():
        raise Refusal("no_checkout", f"{workspace} is not a git checkout. Make one first, with tf_source.")
    if params["cuda"] is not None and params["recipe"] != "tensorflow":
        raise Refusal(
            "incomplete_recipe", "tf_cuda is for TensorFlow's recipe. Give another's flags in tf_build_flags."
        )
    given = _with_cpu_flags(with_own_toolchain(_given_recipe(params)), params)
    if params["recipe"] not in TENSORFLOW_RECIPES:
        return _spec(params, given), []
    checkout = tensorflow.read_checkout(workspace)
    spec = _spec(params, _tensorflow_recipe(given, checkout, params))
    flags, warnings = cuda_recipe.answers_as_flags(spec.recipe), []
    if spec.compiler and (compiler := identify_compiler(spec.compiler, spec.recipe.environment)):
        workarounds.require_recent_enough(spec.compiler, compiler)
        flags += workarounds.workaround_flags(checkout.release, compiler)
        warnings = workarounds.compiler_warnings(checkout.release, compiler)
    flags = without_overridden(flags, given.flags)
    if params["recipe"] == "tensorflow":
        spec = replace(spec, expected_actions=checkout.release.actions)
    return replace(spec, workarounds=flags, downloads=tensorflow.downloads(checkout)), warnings


def _spec(params: Mapping[str, Any], recipe: Recipe) -> Spec:
    if not (recipe.targets or recipe.package) or not recipe.wheel_glob:
        raise Refusal(
            "incomplete_recipe",
            "A custom recipe needs tf_wheel_glob, and tf_build_targets or a tf_package_command that calls Bazel.",
        )
    if os.path.isabs(recipe.wheel_glob):
        raise Refusal("incomplete_recipe", "tf_wheel_glob is relative to the checkout, as in bazel-bin/*.whl.")
    for label in params["tools"]:
        output_of(label)  # Refuses now what could not be linked afterwards.
    access = read_network_settings()
    if params["bazel_mirror"]:
        access["BAZELISK_BASE_URL"] = params["bazel_mirror"].rstrip("/")
        netrc_line(
            params["bazel_mirror"], params["bazel_mirror_credentials"] or ""
        )  # Refuses now what would fail later.
    caches = [name for name in ("repository_cache", "disk_cache") if params[name]]
    remote = Remote.parse(params["remote"])
    return Spec(
        recipe=replace(recipe, targets=[*recipe.targets, *params["tools"]]),
        resources=size_build(_fixed(params)),
        fixed=_fixed(params),
        slurm_options=params["slurm_options"],
        bazel=_program(params["bazel"], "Bazel", "tf_bazel"),
        access=access,
        cache_flags=[*(f"--{name}={os.path.expanduser(params[name])}" for name in caches), *remote.flags()],
        remote_jobs=remote.jobs,
        credentials=credentials_rc(params["remote_headers"] or []),
        distdir=os.path.expanduser(params["distdir"] or ""),
        governor=params["governor"],
        max_attempts=params["max_attempts"],
        min_free_disk=parse_size(params["min_free_disk"]),
        compiler=chosen_compiler(recipe),
        probe=params["probe"],
        mirror_credentials=params["bazel_mirror_credentials"] or "",
        machine=measure_machine(),
        delivery=dict(params["delivery"]),
    )


def as_stored(stored: Spec) -> Spec:
    """The same build with the same settings. Only a host that has changed its size gets other resources."""
    if not was_resized(stored.machine):
        return stored
    return replace(stored, resources=size_build(stored.fixed), machine=measure_machine())


def resize_spec(stored: Spec, params: Mapping[str, Any]) -> Spec:
    """The same build, with resources for the host as it is now."""
    fixed = {**_fixed(params), "recipe": stored.fixed["recipe"]}
    for estimate in ("job_memory", "compile_memory"):  # These describe the source, and hold on any host.
        fixed[estimate] = fixed[estimate] or stored.fixed.get(estimate)
    return replace(stored, resources=size_build(fixed), fixed=fixed, machine=measure_machine())


def choose_cpu_flags(
    wanted: str, recipe: str, architecture: str, builder_flags: tuple[str, ...], compilers: Sequence[str] = ()
) -> str:
    if wanted == "auto":
        # As the official wheel. Left alone, a source build targets an older processor than that does.
        return "-mavx" if recipe == "tensorflow" and architecture == "x86_64" and "avx" in builder_flags else ""
    lacking = [
        name for name in instruction_sets_needed([wanted], builder_flags, compilers) if name not in builder_flags
    ]
    if lacking:
        raise Refusal(
            "cpu_flags",
            f"tf_cpu_flags asks for {', '.join(lacking)}, which this host's processor lacks. The build runs tools "
            "compiled with those flags, and they would crash. Build on a newer processor, or drop the flag.",
        )
    return wanted


def _given_recipe(params: Mapping[str, Any]) -> Recipe:
    python = _program(params["python"], "Python", "tf_python")
    return Recipe(
        targets=params["targets"],
        wheel_glob=params["wheel_glob"] or "",
        python=python,
        flags=params["flags"],
        environment=_variables(params["environment"], "tf_build_env"),
        configure=params["configure"],
        configure_answers={
            "PYTHON_BIN_PATH": python,
            **_variables(params["configure_answers"], "tf_configure_answers"),
        },
        package=params["package"],
        inputs=params["inputs"],
    )


def _with_cpu_flags(recipe: Recipe, params: Mapping[str, Any]) -> Recipe:
    compilers = compilers_to_ask(recipe)
    flags = choose_cpu_flags(params["cpu_flags"], params["recipe"], platform.machine(), read_cpu_flags(), compilers)
    if not flags:
        return recipe
    return replace(recipe, configure_answers={"CC_OPT_FLAGS": flags, **recipe.configure_answers})


def _variables(given: Mapping[str, Any], setting: str) -> dict[str, str]:
    for name, value in given.items():
        if not re.fullmatch(r"[A-Za-z_]\w*", str(name)):
            raise Refusal("invalid_variable", f"{setting} has the name {name!r}. Use letters, digits and _.")
        if not isinstance(value, (str, int)):  # A float has lost something: YAML makes 9.1 of 9.10.
            raise Refusal("invalid_variable", f"{setting} has {name}: {value}, which is not text. Put it in quotes.")
    return {name: str(int(value) if isinstance(value, bool) else value) for name, value in given.items()}


def _program(name: str, kind: str, setting: str) -> str:
    found = shutil.which(os.path.expanduser(name))
    if found is None:
        raise Refusal("missing_tool", f"There is no {kind} at {name}. Install it, or set {setting}.")
    return os.path.abspath(found)


def _fixed(params: Mapping[str, Any]) -> dict[str, Any]:
    return {"recipe": params["recipe"], **parse_settings(MEMORY_SETTINGS, params)}


def _tensorflow_recipe(given: Recipe, checkout: tensorflow.Checkout, params: Mapping[str, Any]) -> Recipe:
    python = dotted(version_tuple(run([given.python, "--version"]).stdout)[:2])
    builder = tensorflow.Builder(python, tensorflow.find_programs(checkout, search_path(given)))
    if params["recipe"] == "tflite":
        return tensorflow.complete_lite(given, checkout, builder)
    cuda = params["cuda"]
    wanted = None if cuda is None else Cuda.parse(cuda, (gpu.compute_capability for gpu in read_gpus()))
    return tensorflow.complete(given, checkout, builder, wanted)
