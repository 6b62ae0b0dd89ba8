"""Keeping what a build has made, and the manifest that travels with it. docs/build.md describes the format."""

from __future__ import annotations

import platform
import re
import shutil
from functools import lru_cache
from pathlib import Path
from typing import Any, Callable, Iterable, Mapping

from ..bazel.compiler import compilers_to_ask
from ..commands import run
from ..hashes import sha256_of
from ..host.cpu import Compile, read_cpu_flags, sets_of_a_build
from ..redaction import mask
from ..results import archive
from ..results.binaries import Binary, binaries_of_outputs, binaries_of_wheel, needs_of
from ..results.loader import loadable
from ..stored import write_json
from ..system.durable import sync_file, sync_folder
from ..system.text import read_text
from ..tensorflow.libraries import LIBRARIES
from ..venv.verdict import WHEELS_CHECKS
from ..venv.wheel import Wheel
from ..versions import dotted, version_tuple
from ..workspace.record import Record, describe_build
from ..workspace.spec import Spec
from ..workspace.store import MANIFEST_FORMAT, Store, delivered_files, kept_beside, main_file
from .outputs import Made
from .watch import Abandoned

FORMAT = MANIFEST_FORMAT


def keep(store: Store, spec: Spec, record: Record, made: Made, environment: Mapping[str, str]) -> None:
    """A kept file with the same contents stays, with its check and the account of its build."""
    earlier = store.read_manifest() or {}
    intact = [each for each in delivered_files(earlier) if _has_hash(store.wheels / each["file"], each["sha256"])]
    compiles = lru_cache(made.compiles)
    python = dotted(version_tuple(run([spec.recipe.python, "--version"]).stdout))
    store.wheels.mkdir(exist_ok=True)

    # The outputs come first, since they may still be refused.
    outputs = earlier["outputs"] if earlier.get("outputs") in intact else None
    files = archive.list_members(made.members)
    if not (outputs and outputs["files"] == files):
        outputs = _keep_outputs(store, spec, made, files, compiles) if files else None
    wheel, needs = (earlier["wheel"], earlier["needs"]) if earlier.get("wheel") in intact else (None, {})
    if not (made.wheel and wheel and _is_same_wheel(made.wheel, store.wheels / wheel["file"])):
        wheel, needs = _keep_wheel(store, made.wheel) if made.wheel else None, {}
    if wheel and not (needs.get("libraries") or needs.get("libstdcxx")):
        needs = _needs(spec, store, binaries_of_wheel(store.wheels / wheel["file"], store.temporary), compiles)
        # The others may come from pip, with the wheel's requirements.
        needs["system_libraries"] = (
            sorted(loadable(needs["libraries"], spec.recipe.python)) if needs["libraries"] else []
        )

    manifest: dict[str, Any] = {
        "format": FORMAT,
        "request": record.request,
        "wheel": wheel,
        "outputs": outputs,
        "needs": outputs["needs"] if outputs and not wheel else {**needs, "python": dotted(version_tuple(python)[:2])},
        "recipe": _describe_recipe(spec),
        "toolchain": {"bazel": made.bazel, "python": python, "compiler": _compiler(spec, environment)},
        "build": describe_build(record),
        "source": spec.source,
    }
    main = store.wheels / main_file(manifest)["file"]
    record.wheel, record.sha256 = str(main), main_file(manifest)["sha256"]
    record.is_same_wheel = delivered_files(manifest) == delivered_files(earlier) == intact
    if record.is_same_wheel:
        manifest.update({name: earlier[name] for name in ("build", *WHEELS_CHECKS) if name in earlier})
    else:
        _copy(store.samples, kept_beside(main, "samples"))
    kept_beside(main, "patch").unlink(missing_ok=True)
    if spec.source["patch"]:
        _copy(store.patch, kept_beside(main, "patch"), mode=0o600)
    write_json(store.manifest, manifest)


def _has_hash(path: Path, sha256: str) -> bool:
    return path.is_file() and sha256_of(path) == sha256


def _is_same_wheel(built: Path, kept: Path) -> bool:
    return built.name == kept.name and Wheel.read(built).has_same_contents(kept)


def _keep_wheel(store: Store, built: Path) -> dict[str, Any]:
    wheel = Wheel.read(built)
    _copy(built, store.wheels / built.name)
    return {**_describe_file(store.wheels / built.name), "name": wheel.name, "version": wheel.version}


def _keep_outputs(
    store: Store, spec: Spec, made: Made, files: list[dict[str, Any]], compiles: Callable[[], set[Compile]]
) -> dict[str, Any]:
    binaries, cross = list(binaries_of_outputs(made.members)), spec.recipe.cross
    if wrong := [binary for binary in binaries if cross and binary.architecture != cross]:
        raise Abandoned(
            "wrong_output",
            f"{wrong[0].name} was built for {wrong[0].architecture}, and tf_target_arch is {cross}.",
            "Have the build call the compiler that CC names, or use Bazel's own rules for C and C++.",
        )
    needs = _needs(spec, store, binaries, compiles)
    name = (spec.fixed["recipe"] if spec.fixed["recipe"] in LIBRARIES else "outputs") + archive.SUFFIX
    archive.pack(made.members, store.temporary / name)
    _copy(store.temporary / name, store.wheels / name)
    needs.update(python=None, system_libraries=needs["libraries"])
    return {**_describe_file(store.wheels / name), "files": files, "needs": needs}


def _describe_file(path: Path) -> dict[str, Any]:
    return {"file": path.name, "sha256": sha256_of(path), "size": path.stat().st_size}


def _copy(source: Path, target: Path, mode: int = 0o644) -> None:
    staged = target.with_name(f".{target.name}.new")
    staged.touch(mode=mode)
    shutil.copyfile(source, staged)
    sync_file(str(staged))
    staged.rename(target)
    sync_folder(str(target.parent))


def _needs(
    spec: Spec, store: Store, binaries: Iterable[Binary], compiles: Callable[[], set[Compile]]
) -> dict[str, Any]:
    recipe, found = spec.recipe, list(binaries)
    # Where no compile can be seen, the flags of the settings, of configure and of the user's rc file stand for them.
    rc_lines = re.findall(r"^(?:build|common)(?::opt)? .*", read_text(store.tree / ".bazelrc.user"), re.MULTILINE)
    stated = Compile(False, (*recipe.flags, recipe.configure_answers.get("CC_OPT_FLAGS", ""), *rc_lines))
    seen = (compiles() if found else None) or [stated]
    needed, in_part = sets_of_a_build(seen, read_cpu_flags(), compilers_to_ask(recipe))
    return {**needs_of(found, recipe.cross or platform.machine()), "cpu_flags": needed, "cpu_flags_in_part": in_part}


def _describe_recipe(spec: Spec) -> dict[str, Any]:
    recipe = spec.recipe
    return {
        "name": spec.fixed["recipe"],
        "targets": recipe.targets,
        "command": [mask(word, spec.secrets) for word in recipe.command],
        "test_targets": recipe.test_targets,
        "flags": [mask(flag, spec.secrets) for flag in recipe.flags + spec.workarounds],
        "configure_answers": {name: mask(value, spec.secrets) for name, value in recipe.configure_answers.items()},
        "environment": sorted(recipe.environment),  # Names alone: a value may be a secret.
    }


def _compiler(spec: Spec, environment: Mapping[str, str]) -> str:
    if "compiler" in spec.hermetic:
        return "hermetic: pinned by the source, downloaded by Bazel"
    answer = spec.recipe.configure_answers.get("CLANG_COMPILER_PATH")
    name = answer if answer and not (spec.compiler or spec.recipe.cross) else compilers_to_ask(spec.recipe)[0]
    name = environment.get("CC", name) if spec.recipe.command else name
    return run([name, "--version"], env=environment).stdout.partition("\n")[0]
