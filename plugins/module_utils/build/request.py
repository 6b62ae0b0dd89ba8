"""From the settings and a look at the host to a Spec, refusing what is bound to fail."""

from __future__ import annotations

import os
import platform
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Sequence

from ..bazel.command_line import search_path
from ..bazel.compiler import chosen_compiler, compilers_to_ask
from ..bazel.cross import cross_flags
from ..bazel.mirror import netrc_line
from ..commands import run
from ..errors import Refusal
from ..host import cross
from ..host.compiler import identify_compiler
from ..host.cpu import instruction_sets_needed, read_cpu_flags
from ..host.gpu import read_gpus
from ..plan.asked import cuda_of, memory_settings
from ..plan.sizing import measure_machine, size_build, was_resized
from ..remote import credentials_rc
from ..settings.reading import remote_of
from ..settings.schema import Settings
from ..settings.secrets import header_lines, holds_secret, known_secrets, revealed
from ..source.checkout import Wanted
from ..system.network import has_own_pip_sources, read_network_settings
from ..tensorflow import cuda_recipe, workarounds
from ..tensorflow import recipe as tensorflow
from ..tensorflow.libraries import LIBRARIES
from ..tensorflow.releases import TENSORFLOW_RECIPES, downloads_compiler
from ..venv.extras import output_of
from ..versions import dotted, version_tuple
from ..workspace.spec import Recipe, Spec
from ..workspace.store import Store
from .coherence import expects_wheel, require_whole_recipe
from .toolchain import with_compilers_for_command, with_own_toolchain, without_overridden


@dataclass(frozen=True)
class Job:
    settings: Settings
    store: Store
    python: str
    bazel: str
    sizes: dict[str, Any]  # of memory_settings; None is sized where the build runs
    code: str  # the identity of the collection's code
    delivery: dict[str, Any] = field(default_factory=dict)
    wanted: Wanted | None = None  # where the checkout is made in the same turn
    source_id: str = ""  # where it was made earlier in the same run


def given_recipe(job: Job, python: str) -> Recipe:
    """What the settings say by themselves. TensorFlow's recipes complete it from the source."""
    settings = job.settings
    require_whole_recipe(settings)
    netrc_line(settings.bazel_mirror.address, settings.bazel_mirror.credentials.reveal())  # It refuses a space.
    recipe = Recipe(
        targets=settings.build_targets,
        wheel_glob=settings.wheel_glob,
        python=python,
        flags=_split_off_secrets(settings.build_flags)[0],
        environment=revealed(settings.build_env),
        configure=settings.configure_command,
        configure_answers={"PYTHON_BIN_PATH": python, **revealed(settings.configure_answers)},
        package=settings.package_command,
        inputs=settings.venv_packages,
        command=settings.build_command,
        outputs=settings.outputs,
        test_targets=settings.test_targets,
        cross=cross.other_architecture(settings.target_arch),
    )
    if recipe.cross:
        _program(cross.tool(recipe.cross, "g++"), "cross compiler", f"Install {cross.packages(recipe.cross)[0]}")
    if recipe.command:
        return _with_cpu_flags(with_compilers_for_command(recipe), settings)
    if settings.bazel:
        _program(settings.bazel, "Bazel", "Install it, or set tf_bazel")
    if recipe.cross:
        recipe = replace(recipe, flags=[*cross_flags(recipe.cross), *recipe.flags])
    return _with_cpu_flags(with_own_toolchain(recipe), settings)


def make_spec(job: Job, tree: Path) -> tuple[Spec, list[str]]:
    """With warnings about the compiler."""
    settings = job.settings
    given = given_recipe(job, _program(job.python, "Python", "Install it, or set tf_python"))
    if settings.recipe not in TENSORFLOW_RECIPES:
        return replace(
            _spec(job, given), cpu_flags=_own_cpu_flags(settings) if given.command or not given.cross else []
        ), []
    checkout = tensorflow.read_checkout(tree)
    spec = _spec(job, _tensorflow_recipe(given, checkout, settings))
    flags, warnings = cuda_recipe.answers_as_flags(spec.recipe), []
    name = cross.tool(given.cross, "gcc") if given.cross else spec.compiler
    if name and (compiler := identify_compiler(name, spec.recipe.environment)):
        workarounds.require_recent_enough(name, compiler)
        flags += workarounds.workaround_flags(checkout.release, compiler)
        if TENSORFLOW_RECIPES[settings.recipe] == "tensorflow":
            warnings = workarounds.compiler_warnings(checkout.release, compiler)
    if warnings and "CC" not in given.environment:
        raise Refusal("no_compiler", f"{warnings[0]} Nothing was built. To try {name} all the same, name it as CC.")
    spec = replace(spec, workarounds=without_overridden(flags, given.flags), downloads=tensorflow.downloads(checkout))
    return replace(spec, hermetic=hermetic_parts(spec, tree)), warnings


def hermetic_parts(spec: Spec, tree: Path) -> list[str]:
    """TensorFlow's later releases download their own Python, and then their own compiler."""
    if spec.fixed["recipe"] not in TENSORFLOW_RECIPES:
        return []
    checkout = tensorflow.read_checkout(tree)
    uses_hosts = bool(spec.compiler) or "--config=clang_local" in spec.recipe.flags
    pinned = {"compiler": downloads_compiler(checkout.hermetic_compiler, uses_hosts), "python": bool(checkout.pythons)}
    return [name for name, is_pinned in pinned.items() if is_pinned]


def _spec(job: Job, recipe: Recipe) -> Spec:
    settings, remote = job.settings, remote_of(job.settings)
    access = read_network_settings()
    if settings.bazel_mirror.address:
        access["BAZELISK_BASE_URL"] = settings.bazel_mirror.address.rstrip("/")
    if has_own_pip_sources({**access, **recipe.environment}):
        access["RULES_PYTHON_PIP_ISOLATED"] = "0"  # Else the pip that rules_python runs would ignore them.
    tools = [f"bazel-bin/{output_of(label)}" for label in settings.build_tools]
    caches = {"repository_cache": settings.repository_cache, "disk_cache": settings.disk_cache}
    fixed = {"recipe": settings.recipe, "command": recipe.command, **job.sizes}
    return Spec(
        recipe=replace(recipe, targets=[*recipe.targets, *settings.build_tools], outputs=[*recipe.outputs, *tools]),
        resources=size_build(fixed),
        fixed=fixed,
        slurm_options=settings.slurm_options,
        bazel="" if recipe.command else _program(job.bazel, "Bazel", "Install it, or set tf_bazel"),
        access=access,
        cache_flags=[
            *(f"--{name}={os.path.expanduser(path)}" for name, path in caches.items() if path),
            *remote.flags(),
        ],
        remote_jobs=remote.jobs,
        credentials=credentials_rc(header_lines(settings), _split_off_secrets(settings.build_flags)[1]),
        distdir=os.path.expanduser(settings.distdir),
        governor=settings.governor,
        max_attempts=settings.max_attempts,
        min_free_disk=settings.min_free_disk,
        compiler=chosen_compiler(recipe),
        probe=settings.probe_compiler and not (recipe.command or recipe.cross),
        mirror_credentials=settings.bazel_mirror.credentials.reveal(),
        machine=measure_machine(),
        delivery=job.delivery,
        secrets=known_secrets(settings),
        code=job.code,
        keep_warm=settings.keep_warm,
    )


def _split_off_secrets(flags: Sequence[str]) -> tuple[list[str], list[str]]:
    """Those for the command line, and those that reach Bazel through a file."""
    public: list[str] = []
    private: list[str] = []
    for flag in flags:
        option = public[-1] if public and not flag.startswith("-") and "=" not in public[-1] else ""
        whole = f"{option}={flag}" if option else flag
        if holds_secret(whole):
            public = public[:-1] if option else public
            private.append(whole)
        else:
            public.append(flag)
    return public, private


def as_stored(stored: Spec) -> Spec:
    """The same build with the same settings. Only a host that has changed its size gets other resources."""
    if not was_resized(stored.machine):
        return stored
    return replace(stored, resources=size_build(stored.fixed), machine=measure_machine())


def resize_spec(stored: Spec, settings: Settings) -> Spec:
    """The same build, with resources for the host as it is now."""
    fixed = {**memory_settings(settings), "recipe": stored.fixed["recipe"], "command": stored.recipe.command}
    for estimate in ("job_memory", "compile_memory"):  # These describe the source, and hold on any host.
        fixed[estimate] = fixed[estimate] or stored.fixed.get(estimate)
    return replace(stored, resources=size_build(fixed), fixed=fixed, machine=measure_machine())


def choose_cpu_flags(
    wanted: str, recipe: str, architecture: str, builder_flags: tuple[str, ...], compilers: Sequence[str] = ()
) -> str:
    if wanted == "auto":
        # As the official wheel. Left alone, a source build targets an older processor than that does.
        is_tensorflow = TENSORFLOW_RECIPES.get(recipe) == "tensorflow"
        return "-mavx" if is_tensorflow and architecture == "x86_64" and "avx" in builder_flags else ""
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


def _with_cpu_flags(recipe: Recipe, settings: Settings) -> Recipe:
    options = [] if recipe.command else [f"--copt={flag}" for flag in _own_cpu_flags(settings)]
    if recipe.cross:  # They must not reach the tools that the build runs here.
        return replace(recipe, flags=[*options, *recipe.flags])
    compilers = compilers_to_ask(recipe)
    flags = choose_cpu_flags(settings.cpu_flags, settings.recipe, platform.machine(), read_cpu_flags(), compilers)
    if not flags:
        return recipe
    # TensorFlow's configure makes the options from its answer.
    options = options if settings.recipe == "custom" else []
    answers = {"CC_OPT_FLAGS": flags, **recipe.configure_answers}
    return replace(recipe, flags=[*options, *recipe.flags], configure_answers=answers)


def _own_cpu_flags(settings: Settings) -> list[str]:
    return [] if settings.cpu_flags == "auto" else settings.cpu_flags.split()


def _program(name: str, kind: str, way_forward: str) -> str:
    found = shutil.which(os.path.expanduser(name))
    if found is None:
        raise Refusal("missing_tool", f"There is no {kind} at {name}. {way_forward}.")
    return os.path.abspath(found)


def _tensorflow_recipe(given: Recipe, checkout: tensorflow.Checkout, settings: Settings) -> Recipe:
    python = dotted(version_tuple(run([given.python, "--version"]).stdout)[:2])
    builder = tensorflow.Builder(python, tensorflow.find_programs(checkout, search_path(given)))
    if settings.recipe == "tflite":
        return tensorflow.complete_lite(given, checkout, builder)
    cuda = cuda_of(settings, (gpu.compute_capability for gpu in read_gpus()))
    return tensorflow.complete(given, checkout, builder, cuda, LIBRARIES.get(settings.recipe), expects_wheel(settings))
