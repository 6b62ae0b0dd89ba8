"""What turns TensorFlow's CPU recipe into its CUDA one, and what keeps the two apart."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from typing import Mapping

from ..commands import run
from ..errors import Refusal
from ..workspace.spec import Recipe
from .cuda import Cuda

_GPU_FLAG = re.compile(r"--config=(\w*cuda\w*|nvcc_clang|release_gpu\w*|tensorrt)|--repo_env=TF_NEED_CUDA=1")
_CPU_FLAG = re.compile(r"--config=(release_cpu\w*|rocm\w*)|--repo_env=TF_NEED_CUDA=0")
_YES = ("1", "t", "true", "y", "yes")


def require_unmixed(given: Recipe, cuda: bool) -> None:
    answers = {name: value.lower() in _YES for name, value in given.configure_answers.items()}
    flags = re.sub(r"(--config|--repo_env) ", r"\1=", " ".join(given.flags)).split()
    clashes = [flag for flag in flags if (_CPU_FLAG if cuda else _GPU_FLAG).fullmatch(flag)]
    if answers.get("TF_NEED_CUDA", cuda) != cuda:
        clashes.append("the answer TF_NEED_CUDA")
    if cuda and answers.get("TF_NEED_ROCM"):
        clashes.append("the answer TF_NEED_ROCM")
    if clashes:
        kind, other = ("CUDA", "false") if cuda else ("CPU", "true")
        raise Refusal(
            "mixed_flags", f"This is a {kind} build, and {clashes[0]} is not. Drop it, or set tf_cuda to {other}."
        )


def require_compatible(cuda: Cuda, default_version: str) -> None:
    if problem := cuda.incompatibility(default_version):
        raise Refusal("cuda_capabilities", problem)


def answers_as_flags(recipe: Recipe) -> list[str]:
    """From 2.15 to 2.17, --config=cuda_clang turns on TensorRT and five architectures, over configure's answers."""
    answers = recipe.configure_answers
    if "TF_CUDA_PATHS" not in answers or answers.get("TF_CUDA_CLANG", "").lower() not in _YES:
        return []
    tensorrt = int(answers["TF_NEED_TENSORRT"].lower() in _YES or "--config=tensorrt" in recipe.flags)
    return [
        f"--repo_env=TF_NEED_TENSORRT={tensorrt}",
        f"--repo_env=TF_CUDA_COMPUTE_CAPABILITIES={answers['TF_CUDA_COMPUTE_CAPABILITIES']}",
    ]


def hermetic(recipe: Recipe, cuda: Cuda, nvcc_config: str, compiler: str) -> Recipe:
    """From 2.18, Bazel downloads CUDA. The builder needs no toolkit, driver or GPU."""
    for setting, version in (("tf_cuda_version", cuda.version), ("tf_cudnn_version", cuda.cudnn_version)):
        if version and version.count(".") != 2:
            raise Refusal("cuda_version", f'{setting} is {version}. This release wants three parts, as in "12.5.1".')
    settings = _stated(
        HERMETIC_CUDA_VERSION=cuda.version,
        HERMETIC_CUDNN_VERSION=cuda.cudnn_version,
        HERMETIC_CUDA_COMPUTE_CAPABILITIES=",".join(cuda.capabilities),
        LOCAL_CUDA_PATH=cuda.toolkit,
        LOCAL_CUDNN_PATH=cuda.cudnn,
    )
    flags = [*([f"--config={nvcc_config}"] if nvcc_config else []), *recipe.flags]
    # Each CUDA config sets its own versions and links CUDA's libraries in, so these must follow them all.
    flags += [f"--repo_env={name}={value}" for name, value in settings.items()]
    flags.append("--config=cuda_wheel")
    return _answered(replace(recipe, flags=flags), {**settings, **_compiler_answers(compiler)})


def local(recipe: Recipe, cuda: Cuda, compiler: str) -> Recipe:
    """Before 2.18, the build takes CUDA and cuDNN from the host."""
    _require_part("tf_cuda_path", cuda.toolkit, "bin/nvcc")
    if cuda.cudnn:
        _require_part("tf_cudnn_path", cuda.cudnn, "include/cudnn.h")
    installed = re.search(r"release ([\d.]+)", run([os.path.join(cuda.toolkit, "bin/nvcc"), "--version"]).stdout)
    require_compatible(cuda, installed[1] if installed else "")
    if cuda.is_for_blackwell:
        raise Refusal(
            "cuda_capabilities",
            "Releases before 2.18 know no GPU of compute capability 10.0 or later. Build 2.18 or later, or take that "
            "capability out of tf_cuda_capabilities.",
        )
    answers = _stated(
        TF_CUDA_PATHS=",".join(filter(None, [cuda.toolkit, cuda.cudnn, "/usr"])),
        TF_CUDA_VERSION=".".join(cuda.version.split(".")[:2]),
        TF_CUDNN_VERSION=cuda.cudnn_version.partition(".")[0],
        TF_CUDA_COMPUTE_CAPABILITIES=",".join(cuda.capabilities),
        TF_NEED_TENSORRT="0",
    )
    loader_path = os.pathsep.join(filter(None, [*cuda.library_folders, recipe.environment.get("LD_LIBRARY_PATH")]))
    recipe = replace(recipe, environment={**recipe.environment, "LD_LIBRARY_PATH": loader_path})
    return _answered(recipe, {**answers, **_compiler_answers(compiler)})


def _require_part(setting: str, folder: str, part: str) -> None:
    if not (folder and os.path.exists(os.path.join(folder, part))):
        raise Refusal(
            "missing_tool",
            f"Before 2.18, TensorFlow builds against the host's CUDA and cuDNN, and {setting} "
            f"({folder or 'not set'}) has no {part}. Install them and set it, or build 2.18 or later.",
        )


def _compiler_answers(compiler: str) -> dict[str, str]:
    if "clang" in os.path.basename(compiler):
        return {"TF_CUDA_CLANG": "1", "CLANG_CUDA_COMPILER_PATH": compiler}
    return {"TF_CUDA_CLANG": "0", "GCC_HOST_COMPILER_PATH": compiler}


def _answered(recipe: Recipe, answers: Mapping[str, str]) -> Recipe:
    return replace(recipe, configure_answers={**answers, **recipe.configure_answers, "TF_NEED_CUDA": "1"})


def _stated(**values: str) -> dict[str, str]:
    return {name: value for name, value in values.items() if value}
