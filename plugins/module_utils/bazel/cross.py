"""Bazel's toolchain for Debian's cross compiler. It is written into the build's tree, as one more package."""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path
from typing import Mapping

from ..commands import run
from ..host import cross

_PACKAGE = "headroom_cross"
_CPU = {"x86_64": "k8", "aarch64": "aarch64"}
_BUILD = """\
load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")

package(default_visibility = ["//visibility:public"])

MACHINE = ["@platforms//os:linux", "@platforms//cpu:{architecture}"]

platform(name = "platform", constraint_values = MACHINE)

filegroup(name = "nothing")

cc_toolchain_config(
    name = "config",
    cpu = "{cpu}",
    compiler = "gcc",
    toolchain_identifier = "{architecture}-linux-gnu",
    host_system_name = "local",
    target_system_name = "{architecture}-linux-gnu",
    target_libc = "glibc",
    abi_version = "gcc",
    abi_libc_version = "glibc",
    tool_paths = {tools!r},
    cxx_builtin_include_directories = {includes!r},
    compile_flags = ["-fstack-protector", "-fno-omit-frame-pointer"],
    dbg_compile_flags = ["-g"],
    opt_compile_flags = ["-g0", "-O2", "-DNDEBUG", "-ffunction-sections", "-fdata-sections"],
    opt_link_flags = ["-Wl,--gc-sections"],
    link_flags = ["-Wl,-z,relro,-z,now"],
    link_libs = ["-lstdc++", "-lm"],
    unfiltered_compile_flags = ["-fno-canonical-system-headers"],
)

cc_toolchain(
    name = "compiler",
    toolchain_config = ":config",
    supports_param_files = True,
    all_files = ":nothing",
    compiler_files = ":nothing",
    dwp_files = ":nothing",
    linker_files = ":nothing",
    objcopy_files = ":nothing",
    strip_files = ":nothing",
)

cc_toolchain_suite(name = "suite", toolchains = {{"{cpu}": ":compiler"}})

toolchain(
    name = "toolchain",
    target_compatible_with = MACHINE,
    toolchain = ":compiler",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)
"""


def cross_flags(architecture: str) -> list[str]:
    """A workspace chooses its toolchain either by platform or by --crosstool_top, so both are given."""
    return [
        f"--platforms=//{_PACKAGE}:platform",
        f"--extra_toolchains=//{_PACKAGE}:toolchain",
        f"--cpu={_CPU[architecture]}",
        f"--crosstool_top=//{_PACKAGE}:suite",
        "--host_crosstool_top=@bazel_tools//tools/cpp:toolchain",
    ]


def write_toolchain(tree: Path, architecture: str, environment: Mapping[str, str]) -> None:
    names = ("gcc", "cpp", "ld", "ar", "nm", "objcopy", "objdump", "strip", "dwp", "gcov", "llvm-cov", "llvm-profdata")
    tools = {
        name: shutil.which(cross.tool(architecture, name), path=environment["PATH"]) or "/bin/false" for name in names
    }
    searched = run([tools["gcc"], "-E", "-v", "-x", "c++", "-"], env=environment).stderr.partition("#include <")[2]
    folders = re.findall(r"^ (/\S+)$", searched, re.MULTILINE)
    includes = sorted({*folders, *map(os.path.realpath, folders)})
    (tree / _PACKAGE).mkdir(exist_ok=True)
    text = _BUILD.format(architecture=architecture, cpu=_CPU[architecture], tools=tools, includes=includes)
    (tree / _PACKAGE / "BUILD").write_text(text)
