"""The recipe's work-arounds, its probe and its reading of a CPU's name, against real compilers of several versions."""

import os
import subprocess
import sys

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.build.request import Job, make_spec
from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.host.cpu import instruction_sets_needed
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.options import as_variables
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.reading import read_settings
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.store import Store
from tests.lab import host
from tests.unit.build.checkouts import write_checkout

COMPILERS = ["gcc-11", "gcc-12", "clang-14", "clang-16", "clang-19"]
# The construct at line 183 of upb.c, and that library's own flags, at the commit that TensorFlow pins (9effcbcb).
TYPE_INSIDE_OFFSETOF = "#include <stddef.h>\nint alignment = offsetof(struct { char first; long second; }, second);\n"
UPB_FLAGS = ["-Werror", "-Wno-long-long", "-pedantic", "-Wstrict-prototypes"]
# XNNPACK's switch for each family of kernels, and the flag that it compiles them with.
XNNPACK_KERNELS = {"avxvnniint8": "-mavxvnniint8", "avx512fp16": "-mavx512fp16", "avx512amx": "-mamx-int8"}


@pytest.fixture(scope="module", autouse=True)
def compilers():
    host.require({**{name: name.replace("gcc", "g++") for name in COMPILERS}, "patchelf": "patchelf", "rsync": "rsync"})


def spec_for(folder, minor, compiler, **options):
    settings = read_settings(as_variables({"environment": {"CC": compiler}, **options}))
    return make_spec(Job(settings, Store(folder), sys.executable, "true", {}, ""), write_checkout(folder, minor))


def compiles(compiler, flags, source):
    command = [compiler, *flags, "-x", "c", "-c", "-", "-o", os.devnull]
    return subprocess.run(command, input=source, text=True, capture_output=True).returncode == 0


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("minor", [13, 19])
@pytest.mark.parametrize("option", ["--copt=", "--host_copt="])
def test_upb_compiles(tmp_path, minor, compiler, option):
    ours = [flag.removeprefix(option) for flag in spec_for(tmp_path, minor, compiler)[0].workarounds if option in flag]
    assert compiles(compiler, ours + UPB_FLAGS, TYPE_INSIDE_OFFSETOF)
    assert compiles(compiler, UPB_FLAGS, TYPE_INSIDE_OFFSETOF) == (compiler not in ("clang-16", "clang-19"))


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("minor", [18, 19, 20])
def test_xnnpack_loses_exactly_the_kernels_that_the_compiler_cannot_make(tmp_path, minor, compiler):
    flags = spec_for(tmp_path, minor, compiler)[0].workarounds
    turned_off = {name for name in XNNPACK_KERNELS if f"--define=xnn_enable_{name}=false" in flags}
    assert turned_off == {name for name, flag in XNNPACK_KERNELS.items() if not compiles(compiler, [flag], "int x;")}


def test_the_users_own_setting_is_not_overridden(tmp_path):
    spec, _ = spec_for(tmp_path, 19, "gcc-12", flags=["--define", "xnn_enable_avxvnniint8=true"])
    assert spec.workarounds == []


def test_a_compiler_is_known_by_what_it_says_and_not_by_its_name(tmp_path):
    wrapper = tmp_path / "cc"
    wrapper.write_text('#!/bin/sh\nexec clang-19 "$@"\n')
    wrapper.chmod(0o755)
    assert "--copt=-Wno-c23-extensions" in spec_for(tmp_path / "new", 19, str(wrapper))[0].workarounds
    wrapper.write_text('#!/bin/sh\nexec gcc-11 -U__GNUC__ -D__GNUC__=7 "$@"\n')
    with pytest.raises(Refusal, match="is gcc 7, and TensorFlow needs gcc 9 or newer"):
        spec_for(tmp_path / "old", 19, str(wrapper))


@pytest.mark.parametrize(("minor", "fault"), [(19, "only clang compiles"), (20, "GenericProtoCast")])
def test_gcc_builds_a_release_that_fails_with_it_only_if_the_user_names_it(tmp_path, minor, fault):
    assert spec_for(tmp_path, minor, "clang-19")[1] == []
    assert fault in spec_for(tmp_path, minor, "gcc-12")[1][0]
    (tmp_path / "bin").mkdir()
    for name in ("gcc-12", "patchelf"):
        (tmp_path / "bin" / name).symlink_to(f"/usr/bin/{name}")
    with pytest.raises(Refusal, match=fault):
        spec_for(tmp_path, minor, "", environment={"PATH": str(tmp_path / "bin")})


@pytest.mark.parametrize("compiler", ["gcc-12", "clang-16"])
def test_2_13_gets_the_header_that_it_forgets(tmp_path, compiler):
    flags = [
        flag[len("--cxxopt=") :] for flag in spec_for(tmp_path, 13, compiler)[0].workarounds if "--cxxopt=" in flag
    ]
    command = [compiler, "-x", "c++", "-fsyntax-only", "-"]
    statuses = [subprocess.run(command + more, input=b"std::uint8_t x;").returncode for more in ([], flags)]
    assert statuses == [1, 0]


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_named_cpu_needs_its_own_instructions_and_not_the_builders(compiler):
    needed = instruction_sets_needed(["--copt=-march=haswell"], ("avx512f", "amx_tile"), [compiler])
    assert needed == ["avx", "avx2", "bmi1", "bmi2", "f16c", "fma", "movbe", "popcnt", "sse4_1", "sse4_2", "ssse3"]


def test_a_named_cpu_that_the_builder_is_not_is_refused(tmp_path):
    with pytest.raises(Refusal, match="fma4"):  # Only AMD's Bulldozer family has it.
        spec_for(tmp_path, 19, "gcc-12", cpu_flags="-march=bdver2")


def test_graviton_3_needs_sve_and_graviton_2_does_not(tmp_path):
    for_arm = tmp_path / "cc"
    for_arm.write_text('#!/bin/sh\nexec clang-19 --target=aarch64-linux-gnu "$@"\n')
    for_arm.chmod(0o755)
    second, third = (
        set(instruction_sets_needed([f"-mcpu=neoverse-{name}"], (), [str(for_arm)])) for name in ("n1", "v1")
    )
    assert second == {"asimddp", "asimdhp", "asimdrdm", "atomics", "fphp"}
    assert third - second == {"asimdfhm", "bf16", "i8mm", "sve"}
