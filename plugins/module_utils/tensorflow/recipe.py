"""TensorFlow's recipe, for whichever release is checked out. The checkout is believed before the table."""

from __future__ import annotations

import os
import re
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Mapping

from ..errors import Refusal
from ..system.text import read_text
from ..workspace.spec import Download, Recipe
from . import cuda_recipe, llvm
from .cuda import Cuda
from .libraries import Library
from .releases import NEWEST, Release, downloads_compiler, release_of
from .version import read_version

PIP_PACKAGE = "tensorflow/tools/pip_package"
LITE_PIP_PACKAGE = "tensorflow/lite/tools/pip_package"


@dataclass(frozen=True)
class Checkout:
    release: Release
    has_wheel_target: bool
    hermetic_compiler: bool
    hermetic_cuda: bool
    names_wheel_type: bool
    pythons: tuple[str, ...]  # those with a lock file; none before Python was hermetic
    llvm: tuple[str, str] | None  # commit and sha256
    cuda_version: str = ""  # that Bazel downloads unless told otherwise
    nvcc_config: str = "cuda_nvcc"


@dataclass(frozen=True)
class Builder:
    python_version: str  # major.minor
    programs: Mapping[str, str]  # the path of each that is installed, by name


def read_checkout(folder: Path) -> Checkout:
    bazelrc = read_text(folder / ".bazelrc")
    pin = llvm.PIN.search("".join(read_text(folder / name) for name in llvm.PIN_FILES))
    cuda = re.search(r'^\w+:cuda(?:_version)? .*HERMETIC_CUDA_VERSION="?([\d.]+)', bazelrc, re.MULTILINE)
    locks = (re.fullmatch(r"requirements_lock_(\d+)_(\d+)\.txt", name) for name in os.listdir(folder))
    release = _release(folder)
    names_wheel = re.search(r'^\s*name = "wheel",', read_text(folder / PIP_PACKAGE / "BUILD"), re.MULTILINE)
    return Checkout(
        release=release,
        has_wheel_target=bool(names_wheel) or release.has_wheel_target,
        hermetic_compiler=has_hermetic_compiler(bazelrc),
        hermetic_cuda=":cuda_wheel " in bazelrc,
        names_wheel_type="ML_WHEEL_TYPE" in bazelrc,
        pythons=tuple(f"3.{minor}" for minor in sorted(int(lock[2]) for lock in locks if lock)),
        llvm=(pin[1], pin[2]) if pin else None,
        cuda_version=cuda[1] if cuda else release.cuda,
        nvcc_config="nvcc_clang" if ":nvcc_clang " in bazelrc and ":cuda_nvcc " not in bazelrc else "cuda_nvcc",
    )


def has_hermetic_compiler(bazelrc: str) -> bool:
    return bool(re.search(r"^(build|common) .*USE_HERMETIC_CC_TOOLCHAIN=1", bazelrc, re.MULTILINE))


def find_programs(checkout: Checkout, path: str) -> dict[str, str]:
    names = (*checkout.release.packaging_tools, "gcc", *checkout.release.compilers)
    return {name: found for name in names if (found := shutil.which(name, path=path))}


def complete(
    given: Recipe,
    checkout: Checkout,
    builder: Builder,
    cuda: Cuda | None = None,
    library: Library | None = None,
    with_wheel: bool = True,
) -> Recipe:
    """Fill in what the user left unsaid. Their flags come after ours, and their answers replace ours."""
    _require_python(checkout, builder)
    cuda_recipe.require_unmixed(given, cuda is not None)
    compiler = _compiler(given, checkout, builder)
    recipe = replace(_configured(given, compiler), flags=_flags(checkout, builder, compiler))
    if library:
        recipe = replace(recipe, targets=[*library.targets, *given.targets], outputs=[*library.files, *given.outputs])
    elif with_wheel:
        _require_packaging_tools(checkout, builder)
        recipe = _with_wheel(recipe, checkout)
    recipe = replace(recipe, flags=recipe.flags + given.flags)
    if cuda is None:
        return recipe
    if checkout.hermetic_cuda:
        cuda_recipe.require_compatible(cuda, checkout.cuda_version)
        # Neither the hermetic clang nor one that these releases build with can compile for the newest GPUs.
        needs_nvcc = not compiler or cuda.is_for_blackwell
        host_compiler = compiler or _host_compiler(given, checkout, builder)
        return cuda_recipe.hermetic(recipe, cuda, checkout.nvcc_config if needs_nvcc else "", host_compiler)
    return cuda_recipe.local(recipe, cuda, compiler)


def _with_wheel(recipe: Recipe, checkout: Checkout) -> Recipe:
    if checkout.has_wheel_target:
        target, package, wheel_glob = "wheel", [], f"bazel-bin/{PIP_PACKAGE}/wheel_house/*.whl"
    else:
        output = "bazel-bin/wheel_house"  # Out of git's sight, and not dist/, which the build reads.
        target, wheel_glob = "build_pip_package", f"{output}/*.whl"
        package = [f"bazel-bin/{PIP_PACKAGE}/build_pip_package", output]
    return replace(
        recipe,
        targets=recipe.targets or [f"//{PIP_PACKAGE}:{target}"],
        wheel_glob=recipe.wheel_glob or wheel_glob,
        flags=[*recipe.flags, *(["--repo_env=USE_PYWRAP_RULES=1"] if checkout.release.uses_pywrap_rules else [])],
        package=recipe.package or package,
    )


def complete_lite(given: Recipe, checkout: Checkout, builder: Builder) -> Recipe:
    """TensorFlow Lite's script calls Bazel itself, with flags that differ by release. That call is the one build."""
    _require_python(checkout, builder)
    cuda_recipe.require_unmixed(given, cuda=False)
    compiler = _compiler(given, checkout, builder)
    flags = _flags(checkout, builder, compiler)
    flags.append("--subcommands=false")  # The script asks for every command line, which buries the errors.
    return replace(
        _configured(given, compiler),
        wheel_glob=given.wheel_glob or f"{LITE_PIP_PACKAGE}/gen/tflite_pip/python3/dist/*.whl",
        flags=flags + given.flags,
        package=given.package or [f"{LITE_PIP_PACKAGE}/build_pip_package_with_bazel.sh"],
    )


def _compiler(given: Recipe, checkout: Checkout, builder: Builder) -> str:
    """Empty where Bazel downloads its own."""
    if downloads_compiler(checkout.hermetic_compiler, "CC" in given.environment or bool(given.cross)):
        return ""
    return _host_compiler(given, checkout, builder)


def _configured(given: Recipe, compiler: str) -> Recipe:
    answers = {
        "PYTHON_BIN_PATH": given.python,
        "USE_DEFAULT_PYTHON_LIB_PATH": "1",
        "TF_NEED_CUDA": "0",
        "TF_NEED_ROCM": "0",
        "TF_SET_ANDROID_WORKSPACE": "0",
        # With the hermetic compiler, a yes would make configure insist on a clang that the build then ignores.
        "TF_NEED_CLANG": "0",
    }
    if "clang" in os.path.basename(compiler):
        answers.update(TF_NEED_CLANG="1", CLANG_COMPILER_PATH=compiler)
    answers.update(given.configure_answers)
    answers["CC_OPT_FLAGS"] = f"-Wno-sign-compare {answers.get('CC_OPT_FLAGS', '')}".strip()
    return replace(given, configure=given.configure or ["./configure"], configure_answers=answers)


def _flags(checkout: Checkout, builder: Builder, host_compiler: str) -> list[str]:
    flags = ["--config=opt"]
    if host_compiler:
        if checkout.hermetic_compiler:
            flags.append("--config=clang_local")
        flags.append(f"--repo_env=CC={host_compiler}")
    if checkout.pythons:  # PYTHON_BIN_PATH does not choose the wheel's Python. Early releases know the second name.
        flags += [f"--repo_env={name}_PYTHON_VERSION={builder.python_version}" for name in ("HERMETIC", "TF")]
    if checkout.names_wheel_type:  # Else the version ends in .dev0+selfbuilt, which sorts below the release.
        flags.append("--repo_env=ML_WHEEL_TYPE=release")
    return flags


def downloads(checkout: Checkout) -> list[Download]:
    """The checksum is the checkout's own, so this can only supply the bytes that Bazel would accept anyway."""
    if checkout.llvm is None:
        return []
    commit, sha256 = checkout.llvm
    return [Download(f"{commit}.tar.gz", sha256, llvm.archive_urls(commit), llvm.advice_without_pinned_bytes(commit))]


def _release(folder: Path) -> Release:
    version = read_version(folder)
    if not version:
        raise Refusal(
            "not_tensorflow",
            f"{folder} names no TensorFlow version. For another project set tf_recipe to custom, with its "
            "tf_build_targets and tf_wheel_glob.",
        )
    return release_of(version) or NEWEST


def _require_python(checkout: Checkout, builder: Builder) -> None:
    if checkout.pythons and builder.python_version not in checkout.pythons:
        raise Refusal(
            "python_version",
            f"This checkout builds for Python {', '.join(checkout.pythons)}, and the venv has "
            f"{builder.python_version}. Set tf_python to one of those.",
        )


def _require_packaging_tools(checkout: Checkout, builder: Builder) -> None:
    missing = [name for name in checkout.release.packaging_tools if name not in builder.programs]
    if missing:
        raise Refusal("missing_tool", f"The build's very last step needs {' and '.join(missing)}. Install it first.")


def _host_compiler(given: Recipe, checkout: Checkout, builder: Builder) -> str:
    names = (*checkout.release.compilers, "gcc")
    compiler = given.environment.get("CC") or next((builder.programs[n] for n in names if n in builder.programs), None)
    if compiler is None:
        raise Refusal("missing_tool", f"This build needs a compiler on the host. Install one of: {', '.join(names)}.")
    return compiler
