"""Keeping a wheel, and the manifest that travels with it. docs/build.md describes the format."""

from __future__ import annotations

import platform
import re
import shutil
from pathlib import Path
from typing import Any, Mapping

from ..bazel.compiler import compilers_to_ask
from ..commands import run
from ..hashes import sha256_of
from ..host.cpu import instruction_sets_needed, read_cpu_flags
from ..redaction import mask
from ..stored import write_json
from ..system.durable import sync_file, sync_folder
from ..system.text import read_text
from ..venv.verdict import CHECKS
from ..venv.wheel import Wheel
from ..versions import dotted, version_tuple
from ..workspace.record import Record, describe_build
from ..workspace.spec import Spec
from ..workspace.store import MANIFEST_FORMAT, Store, kept_beside

FORMAT = MANIFEST_FORMAT


def keep_wheel(
    store: Store, spec: Spec, record: Record, built: Path, bazel: str, environment: Mapping[str, str]
) -> None:
    """A kept wheel with the same contents stays, with its check and the account of its build."""
    kept, earlier = store.wheels / built.name, store.read_manifest()
    is_intact = earlier and kept.is_file() and sha256_of(kept) == earlier["wheel"]["sha256"]
    record.is_same_wheel = Wheel.read(built).has_same_contents(kept) and bool(is_intact)
    if not record.is_same_wheel:
        store.wheels.mkdir(exist_ok=True)
        _copy(store.samples, kept_beside(kept, "samples"))
        _copy(built, kept)
    kept_beside(kept, "patch").unlink(missing_ok=True)
    if spec.source["patch"]:
        _copy(store.patch, kept_beside(kept, "patch"), mode=0o600)
    record.wheel, record.sha256 = str(kept), sha256_of(kept)
    manifest = _make_manifest(store, spec, record, Wheel.read(kept), bazel, environment)
    if earlier and record.is_same_wheel:
        manifest.update({name: earlier[name] for name in ("build", *CHECKS) if name in earlier})
    write_json(store.manifest, manifest)


def _copy(source: Path, target: Path, mode: int = 0o644) -> None:
    staged = target.with_name(f".{target.name}.new")
    staged.touch(mode=mode)
    shutil.copyfile(source, staged)
    sync_file(str(staged))
    staged.rename(target)
    sync_folder(str(target.parent))


def _make_manifest(
    store: Store, spec: Spec, record: Record, wheel: Wheel, bazel: str, environment: Mapping[str, str]
) -> dict[str, Any]:
    recipe = spec.recipe
    python = dotted(version_tuple(run([recipe.python, "--version"]).stdout))
    # Flags reach the compiler from the command line, from configure and from the user's own rc file.
    rc_lines = re.findall(r"^(?:build|common)(?::opt)? .*", read_text(store.tree / ".bazelrc.user"), re.MULTILINE)
    compiler_flags = [*recipe.flags, recipe.configure_answers.get("CC_OPT_FLAGS", ""), *rc_lines]
    return {
        "format": FORMAT,
        "request": record.request,
        "wheel": {
            "file": wheel.path.name,
            "name": wheel.name,
            "version": wheel.version,
            "sha256": record.sha256,
            "size": wheel.path.stat().st_size,
        },
        "needs": {
            "architecture": platform.machine(),
            "python": ".".join(python.split(".")[:2]),
            "glibc": wheel.glibc_needed(),
            "cpu_flags": instruction_sets_needed(compiler_flags, read_cpu_flags(), compilers_to_ask(recipe)),
        },
        "recipe": {
            "targets": recipe.targets,
            "flags": [mask(flag, spec.secrets) for flag in recipe.flags + spec.workarounds],
            "configure_answers": {name: mask(value, spec.secrets) for name, value in recipe.configure_answers.items()},
            "environment": sorted(recipe.environment),  # Names alone: a value may be a secret.
        },
        "toolchain": {"bazel": bazel, "python": python, "compiler": _compiler(spec, environment)},
        "build": describe_build(record),
        "source": spec.source,
    }


def _compiler(spec: Spec, environment: Mapping[str, str]) -> str:
    if "compiler" in spec.hermetic:
        return "hermetic: pinned by the source, downloaded by Bazel"
    name = spec.compiler or spec.recipe.configure_answers.get("CLANG_COMPILER_PATH") or "gcc"
    return run([name, "--version"], env=environment).stdout.partition("\n")[0]
