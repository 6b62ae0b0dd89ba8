"""A compiler that the user brings. Bazel takes CC as one path and ignores CFLAGS and its kin, so we translate."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from dataclasses import replace
from typing import Sequence

from ..bazel.command_line import search_path
from ..errors import Refusal
from ..host import cross
from ..known_faults import with_host_twin
from ..workspace.spec import Recipe

_OPTION_OF = {"CPPFLAGS": "copt", "CFLAGS": "conlyopt", "CXXFLAGS": "cxxopt", "LDFLAGS": "linkopt"}


def with_own_toolchain(recipe: Recipe) -> Recipe:
    environment = dict(recipe.environment)
    words = {name: _split(name, environment.get(name, "")) for name in ("CC", "CXX", *_OPTION_OF)}
    flags = []
    for compiler, its_flags in (("CC", "CFLAGS"), ("CXX", "CXXFLAGS")):
        if words[compiler]:
            program, *arguments = words[compiler]
            environment[compiler] = _find(compiler, program, search_path(recipe))
            words[its_flags] = arguments + words[its_flags]
            flags.append(f"--action_env={compiler}={environment[compiler]}")
    # Tools that the build compiles for its own use go through the same compiler.
    for name, option in _OPTION_OF.items():
        flags += [flag for word in words[name] for flag in with_host_twin(f"--{option}={word}")]
    if "LD_LIBRARY_PATH" in environment:  # A vendor's compiler often cannot start without it.
        flags += [f"--{scope}action_env=LD_LIBRARY_PATH" for scope in ("", "host_")]
    return replace(recipe, environment=environment, flags=[*flags, *recipe.flags])


def with_compilers_for_command(recipe: Recipe) -> Recipe:
    """make, CMake and setuptools all read these variables."""
    names = {"CC": "gcc", "CXX": "g++", "AR": "ar", "RANLIB": "ranlib", "STRIP": "strip"} if recipe.cross else {}
    environment = {**{name: cross.tool(recipe.cross, tool) for name, tool in names.items()}, **recipe.environment}
    for name in ("CC", "CXX"):
        if words := _split(name, environment.get(name, "")):
            environment[name] = shlex.join([_find(name, words[0], search_path(recipe)), *words[1:]])
    return replace(recipe, environment=environment)


def without_overridden(ours: Sequence[str], users: Sequence[str]) -> list[str]:
    """Those of our flags that the user has not given already, and whose NAME= the user has not set."""
    given = " ".join(users)
    settings = {flag: re.match(r"--(?:define|repo_env)=(\w+=)", flag) for flag in ours}
    return [flag for flag, setting in settings.items() if flag not in users and not (setting and setting[1] in given)]


def _split(name: str, value: str) -> list[str]:
    try:
        return shlex.split(value)
    except ValueError as error:
        raise Refusal("invalid_variable", f"{name} in tf_build_env cannot be split into words: {error}.") from None


def _find(name: str, program: str, path: str) -> str:
    found = shutil.which(os.path.expanduser(program), path=path)
    if found is None:
        raise Refusal("missing_tool", f"{name} in tf_build_env is {program}, which is not on this host. Give its path.")
    return found
