"""`headroom run` under each build tool. Every build has two files that do not fit in the limit together."""

import shutil
import subprocess
import sys

import pytest

from tests.chain.project import write_files
from tests.governor.support import governed, table
from tests.lab import bazel_tool, conda_tool, host
from tests.workspace import heavy, write_workspace

SETUP = """
from setuptools import Extension, setup
setup(name="two", ext_modules=[Extension(n, [n + ".c"]) for n in "ab"], options={"build_ext": {"parallel": 2}})
"""
CMAKE = "cmake_minimum_required(VERSION 3.10)\nproject(two C)\nadd_library(two a.c b.c)\n"
CRATE = '[package]\nname = "{}"\nversion = "0.1.0"\nedition = "2021"\n'


@pytest.fixture
def folder(tmp_path):
    write_files(tmp_path / "build", {"a.c": table(210, warns=True), "b.c": table(211, warns=True)})
    return tmp_path / "build"


@pytest.mark.parametrize(("generator", "compiler"), [("Ninja", "clang-16"), ("Unix Makefiles", "gcc")])
def test_cmake(folder, generator, compiler):
    host.require({"cmake": "cmake", "ninja": "ninja-build", "clang-16": "clang-16"})
    write_files(folder, {"CMakeLists.txt": CMAKE})
    subprocess.run(["cmake", "-G", generator, f"-DCMAKE_C_COMPILER={compiler}", "."], cwd=folder, check=True)
    limit = 330 if compiler == "gcc" else 480
    said, peak, held = governed(folder, "cmake", "--build", ".", "-j2", memory=limit)
    assert (peak <= limit, bool(held), list(folder.rglob("*.tmp"))) == (True, True, []), said


def test_pip_install(folder):
    write_files(folder, {"setup.py": SETUP})
    said, peak, held = governed(folder, sys.executable, "-m", "pip", "install", "--target=out", ".", memory=430)
    assert (peak <= 430, held, len(list(folder.glob("out/*.so")))) == (True, {"cc1"}, 2), said


def test_cargo(folder):
    host.require({"cargo": "cargo"})
    source = "".join(f"pub fn f{n}(x: u64) -> Vec<u64> {{ (0..x).map(|y| y * {n}).collect() }}\n" for n in range(1200))
    for name in "ab":
        write_files(folder / name, {"Cargo.toml": CRATE.format(name), "src/lib.rs": source})
    write_files(folder, {"Cargo.toml": '[workspace]\nmembers = ["a", "b"]\n'})
    alone = governed(folder, "cargo", "build", "--offline", "-j1", "--target-dir=alone")[1]
    shutil.rmtree(f"{folder}.cache", ignore_errors=True)
    said, peak, held = governed(folder, "cargo", "build", "--offline", "-j2", memory=alone * 3 // 2)
    assert (peak <= alone * 3 // 2, held, "crate a" in said) == (True, {"rustc"}, True), said
    assert (folder / "target/debug/liba.rlib").exists()


def test_nvcc(folder):
    nvcc = conda_tool("nvcc", "cuda-nvcc-impl=12.6").folder / "bin/nvcc"
    kernels = "".join(f"__global__ void k{n}(float *x) {{ x[{n}] = sinf(x[0]) / x[1]; }}\n" for n in range(1200))
    write_files(folder, {"a.cu": kernels, "b.cu": kernels, "Makefile": f"%.cubin: %.cu\n\t{nvcc} -cubin $<\n"})
    alone = governed(folder, "make", "a.cubin")[1]
    expected = (folder / "a.cubin").read_bytes()
    shutil.rmtree(f"{folder}.cache", ignore_errors=True)
    said, peak, held = governed(folder, "make", "-B", "-j2", "a.cubin", "b.cubin", memory=alone * 3 // 2)
    assert (peak <= alone * 3 // 2, bool(held), held <= {"cicc", "ptxas"}) == (True, True, True), said
    assert (folder / "a.cubin").read_bytes() == expected


@pytest.mark.parametrize("is_running", [False, True])
def test_bazel_with_a_new_server_or_one_that_is_running(tmp_path, is_running):
    folder = tmp_path / "build"
    write_workspace(folder, [heavy(60), heavy(61)])
    bazel = [str(bazel_tool().bazel), f"--output_user_root={tmp_path}/bazel", "--host_jvm_args=-Xmx256m"]
    try:
        if is_running:
            subprocess.run([*bazel, "info", "release"], cwd=folder, check=True)
        said = governed(folder, *bazel, "build", "--jobs=2", "--local_resources=cpu=2", "//:wheel", memory=950)[0]
    finally:
        subprocess.run([*bazel, "shutdown"], cwd=folder, check=True)
    assert (" held for " in said, "part_001.cc" in said, "FAILED" in said) == (True, True, False), said
