"""Scripts that stand in front of the compilers, since a rule may call a compiler by its name.

They add tf_cpu_flags. For a build command they also note each compile's processor flags, and put ccache in between.
"""

from __future__ import annotations

import os
import re
import shlex
import shutil
from pathlib import Path
from typing import Sequence

from ..bazel.command_line import search_path
from ..bazel.compiler import USUAL_COMPILERS
from ..host.cpu import Compile
from ..source.capture import exact_git
from ..system.text import read_text
from ..workspace.spec import Spec
from ..workspace.store import Store

_NOTING = """\
flags= source=
for word in {flags} "$@"; do
  case $word in -m*) flags="$flags $word" ;; -*) ;; *.c|*.cc|*.cpp|*.cxx|*.C|*.cu) source=$word ;; esac
done
[ -z "$source" ] || printf '%s\\t%s\\t%s\\n' "$PWD" "$source" "$flags" >>{log}
"""


def write_wrappers(store: Store, spec: Spec) -> dict[str, str]:
    """Gives the CC and CXX with which a build command finds them."""
    recipe, path = spec.recipe, search_path(spec.recipe)
    shutil.rmtree(store.compilers, ignore_errors=True)
    # With a cross compiler, the usual ones make only the build's own tools.
    for name in USUAL_COMPILERS if (spec.cpu_flags or recipe.command) and not recipe.cross else ():
        if compiler := shutil.which(name, path=path):
            _write(store.compilers / name, [compiler], store, spec)
    named = {}
    for variable in ("CC", "CXX") if recipe.command else ():
        if words := shlex.split(recipe.environment.get(variable, "")):
            # Build tools tell the kind of a compiler by its name.
            name = next(word for word in words if os.path.basename(word) != "ccache")
            named[variable] = str(_write(store.compilers / variable / os.path.basename(name), words, store, spec))
    return named


def _write(wrapper: Path, compiler: Sequence[str], store: Store, spec: Spec) -> Path:
    command, before = [*compiler, *spec.cpu_flags], ""
    if spec.recipe.command:
        path = search_path(spec.recipe)
        before = _NOTING.format(flags=shlex.join(command[1:]), log=shlex.quote(str(store.compiles)))
        before += f"PATH={shlex.quote(path)}\n"  # Else a compiler that looks itself up would find this script again.
        ccache = shutil.which("ccache", path=path)
        if ccache and os.path.basename(os.path.realpath(command[0])) != "ccache":
            command.insert(0, ccache)
    wrapper.parent.mkdir(parents=True, exist_ok=True)
    wrapper.write_text(f'#!/bin/sh\n{before}exec {shlex.join(command)} "$@"\n')
    wrapper.chmod(0o755)
    return wrapper


def logged_compiles(store: Store) -> set[Compile]:
    """Of the source's own files. A configure step also compiles small programs, to see which flags work."""
    names = exact_git(store.git, store.tree).with_index(store.git / "tree-index").names("ls-files", "-z")
    sources = {os.path.join(store.tree, name) for name in names}
    rows = re.findall(r"(?m)^(.*)\t(.*)\t(.*)$", read_text(store.compiles))
    return {
        Compile(source.endswith(".c"), tuple(flags.split()))
        for folder, source, flags in rows
        if os.path.normpath(os.path.join(folder, source)) in sources
    }
