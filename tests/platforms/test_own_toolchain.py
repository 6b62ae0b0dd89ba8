"""The whole playbook on this machine, with no root: a Bazel, a conda Python and a compiler of the user's."""

import json
import os
import subprocess

from ansible_collections.headroom.tensorflow.plugins.module_utils.tensorflow.checks import ON_THE_GPU
from tests.lab import conda_tool
from tests.local.controller import run_playbook
from tests.workspace import write_workspace

TOOL = r"""
genrule(name = "make_greet", outs = ["greet"], cmd = "printf '#!/bin/sh\\necho hello' >$@", executable = True)
"""
COUNT_RANKS = "from mpi4py import MPI; print(MPI.COMM_WORLD.allreduce(1))"


def test_own_toolchain_with_tools_packages_and_tensorboard(tmp_path):
    recipe = write_workspace(tmp_path / "workspace")
    with (tmp_path / "workspace" / "BUILD").open("a") as build_file:
        build_file.write(TOOL)
    compiler, calls = tmp_path / "vendor++", tmp_path / "calls"
    compiler.write_text(f'#!/bin/sh\necho "$@" >>{calls}\nexec g++ "$@"\n')
    compiler.chmod(0o755)
    package = tmp_path / "in-house"
    package.mkdir()
    (package / "pyproject.toml").write_text('[project]\nname = "in-house"\nversion = "1"\n')
    (package / "in_house.py").write_text("ANSWER = 42\n")
    conda = conda_tool("python312", "python=3.12").folder
    variables = {
        **recipe,
        "tf_python": str(conda / "bin" / "python"),
        "tf_build_env": {"CC": "gcc", "CXX": f"{compiler} -fno-rtti", "LDFLAGS": "-lm"},
        "tf_build_tools": ["//:greet"],
        "tf_venv_packages": ["tensorflow-cpu==2.21.0" if os.uname().machine == "x86_64" else "tensorflow==2.21.0"],
        "tf_extra_packages": [str(package), "mesh-tensorflow", "mpi4py", "mpich"],
        "tf_tensorboard": True,
    }
    built = run_playbook(tmp_path, variables)
    assert built.returncode == 0, built.stdout

    def in_venv(program, *arguments):
        return subprocess.check_output([tmp_path / "work/venv/bin" / program, *arguments], cwd="/", text=True).strip()

    python = tmp_path / "work/venv/bin/python"
    manifest = json.loads(next((tmp_path / "artifacts").glob("*/*.json")).read_text())
    assert manifest["needs"]["python"] == "3.12"
    assert "--cxxopt=-fno-rtti" in manifest["recipe"]["flags"]
    assert "part_001.cc" in calls.read_text()
    assert in_venv("greet") == "hello"
    assert in_venv("python", "-c", "import in_house; print(in_house.ANSWER)") == "42"
    assert "mesh" in in_venv("pip", "freeze")
    # The two ranks' output may mingle.
    assert "".join(in_venv("mpiexec", "-n", "2", python, "-c", COUNT_RANKS).split()) == "22"
    assert in_venv("tensorboard", "--version").startswith("2.21.")
    # The official CPU wheel is at hand, and the GPU check must not pass on it.
    check = subprocess.run([python, "-c", ON_THE_GPU], capture_output=True, text=True)
    assert check.returncode == 1
    assert "CUDA" in check.stderr.splitlines()[-1]
    assert "changed=0    unreachable=0    failed=0" in run_playbook(tmp_path, variables).stdout
