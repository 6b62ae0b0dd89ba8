"""What decides a result and is hidden from the build tool: the compilers, the meaning of -march=native, and the venv.

Their digest is added to the key of every action. So a change redoes the work, and a shared cache gives a host only
what an equal host has built.
"""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path
from typing import Mapping, Sequence

from ..commands import run
from ..hashes import sha256_of, sha256_of_json
from ..host import cross
from ..host.compiler import predefined_macros
from ..host.cpu import read_cpu_flags
from ..venv.packages import packages_for_build, site_packages_of
from ..workspace.inputs import KeptInputs
from ..workspace.spec import Spec
from ..workspace.store import Store
from .command_line import search_path
from .compiler import USUAL_COMPILERS

_NAMED_COMPILER = re.compile(r"""\b(?:CC|CXX|BAZEL_COMPILER|\w+_COMPILER_PATH)=["']?([^\s"']+)""")
_NATIVE_FLAG = "-m(arch|tune|cpu)=native"


def settle_inputs(
    store: Store, spec: Spec, environment: Mapping[str, str], rc_options: str, kept: KeptInputs
) -> KeptInputs:
    """`rc_options` is what Bazel says that it takes from its rc files."""
    recipe = spec.recipe
    variables = (f"{name}={value}" for name, value in {**recipe.environment, **recipe.configure_answers}.items())
    settings = " ".join([*recipe.flags, *variables, *recipe.configure, *recipe.package])
    compilers = _compilers(spec, f"{settings} {rc_options}", search_path(recipe))
    hidden: dict[str, object] = {"compilers": sorted({_identity(path, environment) for path in compilers})}
    if spec.cpu_flags:
        hidden["cpu_flags"] = spec.cpu_flags
    if (
        recipe.command
        or re.search(r"\bnative\b", settings)
        or re.search(_NATIVE_FLAG, rc_options)
        or _source_asks_for_native(store, spec)
    ):
        hidden["native"] = _meaning_of_native(compilers, environment)
    if "python" not in spec.hermetic:
        venv = Path(recipe.python).parents[1]
        hidden["packages"] = packages_for_build(venv, site_packages_of(recipe.python), store.job_name)
    digest = sha256_of_json(hidden)[:32]
    is_as_before = recipe.inputs == kept.packages and all(
        os.stat(path).st_ctime < kept.unsalted_since for path in compilers
    )
    is_unsalted = (kept.unsalted_since and is_as_before) or (digest == kept.digest and not kept.salt)
    has_executor = "--remote_executor=" in " ".join([*spec.cache_flags, settings, rc_options])
    return KeptInputs(
        digest, "" if is_unsalted else digest, has_executor, {path: sha256_of(Path(path)) for path in compilers}
    )


def _compilers(spec: Spec, settings: str, path: str) -> list[str]:
    names = set(_NAMED_COMPILER.findall(settings))
    if "compiler" in spec.hermetic:
        names = set()
    elif spec.fixed.get("recipe") == "custom" or not names:  # Any of its rules may call any of them.
        names.update(USUAL_COMPILERS)
    if spec.recipe.cross:
        names.add(cross.tool(spec.recipe.cross, "gcc"))
    return sorted(filter(None, (shutil.which(name, path=path) for name in names)))


def _identity(compiler: str, environment: Mapping[str, str]) -> tuple[str, str, str]:
    """A wrapper's file stays the same when the compiler behind it changes, so it is also asked."""
    return os.path.basename(compiler), sha256_of(Path(compiler)), run([compiler, "--version"], env=environment).stdout


def _source_asks_for_native(store: Store, spec: Spec) -> bool:
    """TensorFlow's own source does so only under settings that say `native`."""
    search = ["grep", "--recursive", "-IqsE", "--exclude-dir=.git", "-e", _NATIVE_FLAG, str(store.tree)]
    return spec.fixed.get("recipe") == "custom" and run(search).returncode == 0


def _meaning_of_native(compilers: Sequence[str], environment: Mapping[str, str]) -> object:
    """A compiler that Bazel downloads cannot be asked, so the processor's own features stand for its answer."""
    answers = [predefined_macros(path, ["-march=native"], environment) for path in compilers]
    return answers if answers and all(answers) else [answers, read_cpu_flags()]
