"""Which compiler a recipe uses."""

from __future__ import annotations

import os
import re
from pathlib import Path

from ..host import cross
from ..workspace.spec import Recipe
from .command_line import search_path

USUAL_COMPILERS = ("cc", "c++", "gcc", "g++", "clang", "clang++")


def chosen_compiler(recipe: Recipe) -> str:
    """The compiler that Bazel will take from the host, if the recipe names one."""
    named = re.findall(r"--repo_env[= ]CC=(\S+)", " ".join(recipe.flags))
    return named[-1] if named else recipe.environment.get("CC", "")


def compilers_to_ask(recipe: Recipe) -> list[str]:
    """For the meaning of a flag: the chosen one, then any on the host, since Bazel's own is not here yet."""
    if recipe.cross:
        return [cross.tool(recipe.cross, "gcc")]
    folders = search_path(recipe).split(os.pathsep)
    versioned = sorted(str(path) for folder in folders for path in Path(folder).glob("clang-[0-9]*"))
    return [compiler for compiler in (chosen_compiler(recipe), "gcc", "clang", *versioned) if compiler]
