"""tf_cpu_flags for a custom recipe. Its rules may call a compiler by name, so each gets a wrapper on the PATH."""

from __future__ import annotations

import shlex
import shutil

from ..bazel.command_line import search_path
from ..bazel.compiler import USUAL_COMPILERS
from ..workspace.spec import Spec
from ..workspace.store import Store


def write_wrappers(store: Store, spec: Spec) -> None:
    shutil.rmtree(store.compilers, ignore_errors=True)
    for name in USUAL_COMPILERS if spec.cpu_flags else ():
        if compiler := shutil.which(name, path=search_path(spec.recipe)):
            store.compilers.mkdir(exist_ok=True)
            (store.compilers / name).write_text(f'#!/bin/sh\nexec {shlex.join([compiler, *spec.cpu_flags])} "$@"\n')
            (store.compilers / name).chmod(0o755)
