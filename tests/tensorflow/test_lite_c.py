"""TensorFlow Lite's C library from TensorFlow's own tree, for this machine and for aarch64."""

import json
import os
import subprocess

import pytest

from tests.chain.project import shell
from tests.lab import host
from tests.local.controller import diagnosis, run_playbook
from tests.tensorflow.test_lite import local_variables

ADD = """
#include <stdio.h>
#include <tensorflow/lite/c/c_api.h>
#include <tensorflow/lite/c/c_api_experimental.h>
#include <tensorflow/lite/c/common.h>
int main(int count, char** words) {
  TfLiteInterpreter* lite = TfLiteInterpreterCreate(TfLiteModelCreateFromFile(words[1]), NULL);
  TfLiteInterpreterAllocateTensors(lite);
  TfLiteInterpreterGetInputTensor(lite, 0)->data.f[0] = 2;
  TfLiteInterpreterInvoke(lite);
  printf("%g", TfLiteInterpreterGetOutputTensor(lite, 0)->data.f[0]);
}
"""
MACHINES = {
    "x86_64": ("gcc", "", "Advanced Micro Devices X86-64"),
    "aarch64": ("aarch64-linux-gnu-gcc", "qemu-aarch64 -L /usr/aarch64-linux-gnu", "AArch64"),
}


@pytest.mark.parametrize("architecture", MACHINES)
def test_a_program_of_the_users_runs_tensorflows_own_model(tmp_path, architecture):
    host.require(
        {"aarch64-linux-gnu-g++": "g++-aarch64-linux-gnu", "qemu-aarch64": "qemu-user", "pkg-config": "pkgconf"}
    )
    variables = {**local_variables(), "tf_target_arch": architecture}
    done = run_playbook(tmp_path, variables, "-e", "@examples/tflite-c.yml")
    assert done.returncode == 0, done.stdout[-6000:]
    assert "TensorFlow Lite 2.14.1 computed [1, 2, 3, 4] * [5, 6, 7, 8] = [5, 12, 21, 32]" in done.stdout
    assert ("Verified tflite_c.tar.gz, under emulation" in done.stdout) == (architecture == "aarch64")

    home, (compiler, emulator, machine) = tmp_path / "artifacts/localhost", MACHINES[architecture]
    library = home / "tflite_c/lib/libtensorflowlite_c.so"
    assert machine in subprocess.check_output(["readelf", "--file-header", library], text=True)
    (tmp_path / "add.c").write_text(ADD)
    printed = shell(
        f"export PKG_CONFIG_PATH={home}/tflite_c/lib/pkgconfig LD_LIBRARY_PATH={library.parent}; "
        f"{compiler} add.c $(pkg-config --cflags --libs tensorflowlite_c); pkg-config --modversion tensorflowlite_c; "
        f"{emulator} ./a.out work/source/tensorflow/lite/testdata/add.bin",
        tmp_path,
    )
    assert printed == "2.14.1\n6"  # x + x + x

    manifest = json.loads((home / "tflite_c.tar.gz.json").read_text())
    assert (manifest["needs"]["architecture"], manifest["needs"]["cpu_flags"]) == (architecture, [])
    assert manifest["source"]["edited_files"] == []
    installed = run_playbook(
        tmp_path, {"tf_work_dir": str(tmp_path / "target")}, playbook="playbooks/install-wheel.yml"
    )
    if architecture == os.uname().machine:
        assert "[5, 12, 21, 32]" in installed.stdout, installed.stdout
    else:
        assert f"The archive is for {architecture}" in diagnosis(installed)
