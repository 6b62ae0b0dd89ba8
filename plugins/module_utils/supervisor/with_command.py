"""One attempt with a build command of the user's, such as make.

Such a tool trusts file times, and misses a changed flag, a removed file or a header that no rule names. So the files
that it has made are kept only for the very same inputs, and only if it had the chance to remove half-written ones.
Any other build starts from clean files, and ccache spares it the compiles that have not changed.
"""

from __future__ import annotations

import os
import signal
from dataclasses import asdict

from ..bazel.hidden_inputs import settle_inputs
from ..hashes import sha256_of_json
from ..workspace.files import files_below
from ..workspace.inputs import mark_tidy, read_inputs, write_inputs
from . import outputs
from .outputs import Made
from .steps import CONFIGURE_SECONDS, BuildStepFailed, Steps
from .wrappers import logged_compiles, write_wrappers


def build_with_command(steps: Steps, tree: str) -> Made:
    store, spec, recipe = steps.store, steps.spec, steps.spec.recipe
    kept = read_inputs(store)
    inputs = settle_inputs(store, spec, steps.environment, "", kept)
    write_inputs(store, inputs)  # This also takes the mark of a tidy tree away.
    key = sha256_of_json([asdict(recipe), inputs.digest])
    if (kept.tidy_tree, kept.tidy_key) != (tree, key) or not store.tree_mark.exists():
        steps.lay_out(tree)
        outputs.backdate_compiled(store.tree / name for name in files_below(store.tree))
        store.compiles.write_bytes(b"")
    steps.environment = {**_for_build_tools(steps, inputs.digest), **steps.environment, **write_wrappers(store, spec)}
    was_killed = False
    try:
        if recipe.configure:
            steps.run("configure", steps.in_tree(recipe.configure), recipe.configure_answers, CONFIGURE_SECONDS)
        steps.run("build", steps.in_tree(recipe.command))
        packaged_since = outputs.now_on_disk(store)
        if recipe.package:
            steps.run("package", steps.in_tree(recipe.package))
    except BuildStepFailed as failure:
        was_killed = failure.status in (-signal.SIGKILL, 128 + signal.SIGKILL)
        raise
    finally:
        if steps.watch.end_processes() and not was_killed:
            os.sync()
            mark_tidy(store, tree, key)
    wheel, members = outputs.collect(store, spec, (), packaged_since)
    return Made(wheel, members, lambda: logged_compiles(store))


def _for_build_tools(steps: Steps, hidden_inputs: str) -> dict[str, str]:
    store, jobs, cross = steps.store, str(steps.spec.resources.jobs), steps.spec.recipe.cross
    for_make, for_cmake = store.temporary / "headroom.mk", store.temporary / "headroom.cmake"
    for_cmake.write_text(f"set(CMAKE_SYSTEM_NAME Linux)\nset(CMAKE_SYSTEM_PROCESSOR {cross})\n")
    for_make.write_text(".DELETE_ON_ERROR:\n")  # Else make trusts what a failed rule has left.
    return {
        "MAKEFLAGS": f"-j{jobs}",
        "MAKEFILES": str(for_make),
        **dict.fromkeys(("CMAKE_BUILD_PARALLEL_LEVEL", "MAX_JOBS", "CARGO_BUILD_JOBS"), jobs),
        **({"CMAKE_TOOLCHAIN_FILE": str(for_cmake)} if cross else {}),
        "CCACHE_DIR": str(store.compiler_cache),
        "CCACHE_COMPILERCHECK": f"string:{hidden_inputs}",
    }
