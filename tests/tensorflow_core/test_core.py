"""TensorFlow 2.14.1's libtensorflow_framework.so through the playbook, under the memory limit of a 4 GiB host.

It takes hours. The build is kept in the lab's cache, so running this again goes on where it stopped.
"""

import json
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.lab import REPOSITORY, bazel_tool, host
from tests.local.controller import run_playbook
from tests.tensorflow.source import BAZEL_VERSION, download_official_wheel
from tests.tensorflow_core.source import FOLDER, core_variables
from tests.tensorflow_core.tracing import traced

MIB = 2**20
LIMIT = 3400 * MIB
LIBRARY = "tensorflow/libtensorflow_framework.so"
CHECK = f"""
import ctypes as c
library = c.CDLL("{LIBRARY}", mode=1)  # RTLD_LAZY: it leaves some symbols to the library that loads it.
library.TF_AllocateTensor.restype = c.c_void_p
tensor = c.c_void_p(library.TF_AllocateTensor(1, (c.c_int64 * 2)(3, 5), 2, c.c_size_t(60)))
print(library.TF_TensorElementCount(tensor), "floats take", library.TF_TensorByteSize(tensor), "bytes")
"""


@pytest.fixture(scope="module")
def built():
    host.require({"patchelf": "patchelf", "rsync": "rsync"})  # The recipe asks for them, and has no root here.
    variables = {
        **core_variables(),
        "tf_bazel": str(bazel_tool(BAZEL_VERSION).bazel),
        "tf_build_targets": ["//tensorflow:libtensorflow_framework.so"],
        "tf_outputs": [f"bazel-bin/{LIBRARY}"],
        "tf_verify_command": [sys.executable, "-c", CHECK],
        "tf_memory_limit": f"{LIMIT}B",
        # The plan would ask for swap and disk for the whole wheel, and this machine gets no swap.
        "tf_compile_memory": "2GiB",
        "tf_disk_needed": "15GiB",
    }
    FOLDER.mkdir(exist_ok=True)
    with traced(FOLDER, FOLDER / "traces.jsonl"):
        done = run_playbook(FOLDER, variables)
    assert done.returncode == 0, done.stdout[-6000:]
    home, reports = FOLDER / "artifacts/localhost", REPOSITORY / "reports/tensorflow-core"
    reports.mkdir(parents=True, exist_ok=True)
    for kind in ("json", "html"):
        shutil.copy(home / f"outputs.tar.gz.{kind}", reports)
    return done.stdout, home / "outputs" / LIBRARY, json.loads((home / "outputs.tar.gz.json").read_text())


def exported(library):
    """TensorFlow's own, and not the copies of templates. Abseil's namespace names its release."""
    listing = subprocess.check_output(["nm", "--dynamic", "--demangle", "--defined-only", library], text=True)
    names = re.findall(r" T ((?:TF_|tensorflow::|tsl::|mlir::)[^@\n]*)", listing)
    return {re.sub(r"absl::(lts_\d+|debian\d+)::", "absl::", name) for name in names}


def test_a_program_runs_against_it(built):
    assert "15 floats take 60 bytes" in built[0]


def test_it_exports_what_the_official_library_does(built, tmp_path):
    with zipfile.ZipFile(download_official_wheel(tmp_path)) as wheel:
        official = exported(wheel.extract(f"{LIBRARY}.2", tmp_path))
    assert len(official) > 5000
    assert exported(built[1]) == official


def test_it_kept_to_its_memory_with_the_default_heap(built):
    build = built[2]["build"]
    assert {attempt["resources"]["heap"] for attempt in build["attempts"]} == {1024 * MIB}
    assert build["peak_memory"] <= LIMIT
    assert "avx" in built[2]["needs"]["cpu_flags"]
