"""Settings that leave a recipe incomplete, or that it could not honour."""

from __future__ import annotations

import os
from pathlib import PurePath
from typing import Iterator

from ..errors import Refusal
from ..host.cross import other_architecture
from ..settings.schema import Settings
from ..tensorflow.libraries import LIBRARIES
from ..tensorflow.releases import TENSORFLOW_RECIPES
from ..venv.extras import output_of

_ONLY_FOR_BAZEL = (
    *("tf_build_targets", "tf_build_tools", "tf_build_flags", "tf_test_targets"),
    *("tf_remote_cache", "tf_remote_executor"),
)


def require_whole_recipe(settings: Settings) -> None:
    for label in settings.build_tools:
        output_of(label)  # It refuses now what could not be linked afterwards.
    if mistakes := [*_of_the_tool(settings), *_of_the_results(settings), *_of_the_machine(settings)]:
        raise Refusal("incomplete_recipe", " ".join(mistakes))


def _of_the_tool(settings: Settings) -> Iterator[str]:
    if settings.build_command and settings.recipe != "custom":
        yield "tf_build_command is for a recipe of your own. Set tf_recipe to custom."
    if settings.build_command and (unused := [name for name in _ONLY_FOR_BAZEL if getattr(settings, name[3:])]):
        yield f"tf_build_command does not use Bazel, so it cannot heed {' or '.join(unused)}. Drop one or the other."
    if settings.recipe != "custom":
        return
    if settings.configure_answers and not settings.configure_command:
        yield "tf_configure_answers is set, and no tf_configure_command reads it. Use tf_build_env instead."
    if not (settings.build_targets or settings.build_tools or settings.build_command or settings.package_command):
        yield "A custom recipe needs tf_build_targets, a tf_build_command or a tf_package_command."


def _of_the_results(settings: Settings) -> Iterator[str]:
    for name, patterns in (("tf_wheel_glob", [settings.wheel_glob]), ("tf_outputs", settings.outputs)):
        for pattern in patterns:
            parts = PurePath(pattern).parts
            if os.path.isabs(pattern) or pattern.startswith("~") or (name == "tf_outputs" and ".." in parts):
                yield f"{name} is relative to the checkout, as in bazel-bin/lib*, and {pattern} is not."
            elif any("**" in part and part != "**" for part in parts) or (name == "tf_outputs" and not parts):
                yield f"{name} has {pattern!r}, which is no glob. Name files, and write ** alone between slashes."
    has_outputs = settings.outputs or settings.build_tools or settings.recipe in LIBRARIES
    if settings.recipe == "custom" and not (settings.wheel_glob or has_outputs):
        yield "A custom recipe needs tf_wheel_glob for a wheel, or tf_outputs for other files."
    elif not expects_wheel(settings) and (settings.verify_import or settings.verify_code):
        yield "tf_verify_import and tf_verify_code check a wheel. Set tf_wheel_glob, or use tf_verify_command."
    if settings.verify_command and not has_outputs:
        yield "tf_verify_command checks the files of tf_outputs, which is not set. For a wheel, use tf_verify_code."


def _of_the_machine(settings: Settings) -> Iterator[str]:
    if settings.cuda and TENSORFLOW_RECIPES.get(settings.recipe) != "tensorflow":
        yield "tf_cuda is for the recipes tensorflow and libtensorflow. Give another's flags in tf_build_flags."
    if not (other := other_architecture(settings.target_arch)):
        return
    if settings.recipe not in ("tflite_c", "custom"):
        yield f"Only the recipes tflite_c and custom build for another machine. Build this one on {other} itself."
    if settings.test_targets:
        yield f"Tests that are built for {other} cannot run here. Drop tf_test_targets."
    if "native" in settings.cpu_flags:
        yield f"In tf_cpu_flags, native means this host. Name the processor of the {other} machine."


def expects_wheel(settings: Settings) -> bool:
    has_other_targets = settings.recipe == "tensorflow" and settings.build_targets and settings.outputs
    return bool(settings.wheel_glob) or (settings.recipe in ("tensorflow", "tflite") and not has_other_targets)
