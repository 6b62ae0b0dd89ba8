"""TensorFlow 2.14.1's own kernels, compiled with clang against the headers of its official wheel.

`make traces` measures a sample of them, and writes the traces that the governor's tests replay.
"""

import json
import os
import random
import subprocess
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil

from tests.lab import host
from tests.tensorflow.source import download_official_wheel, tensorflow_tree
from tests.unit.build.replay import TRACES

MIB = 2**20
COMPILER = "clang++-16"
KERNELS = "tensorflow/core/kernels"
# The heaviest that are known. A random sample of this size would miss them.
HEAVY = ("matmul_op_real.cc", "linalg/matrix_square_root_op.cc")
SAMPLE_SIZE = 36


def official_headers():
    def make(folder):
        path = download_official_wheel(folder)
        with zipfile.ZipFile(path) as wheel:
            wheel.extractall(folder, [name for name in wheel.namelist() if name.startswith("tensorflow/include/")])
        path.unlink()

    return host.cached("tensorflow-2.14.1-headers", make) / "tensorflow/include"


def compile_command():
    """With the flags of TensorFlow's own build, less oneDNN. The source file and the output are still to be added."""
    host.require({COMPILER: "clang-16"})
    include = official_headers()
    command = [COMPILER, "-std=c++17", "-O2", "-DNDEBUG", "-fPIC", "-mavx", "-fno-exceptions", "-ftemplate-depth=900"]
    command += ["-w", "-iquote", str(tensorflow_tree()), f"-I{include}"]
    external = ("gemmlowp", "nsync/public", "ml_dtypes", "farmhash_archive/src")
    return command + [f"-I{include}/external/{name}" for name in external]


class Trace:
    """A compiler's anonymous memory in each CPU second, at its highest."""

    def __init__(self, file):
        self.file, self.sizes, self.seconds = file, {}, 0

    def sample(self, process):
        memory, self.seconds = process.memory_info(), sum(process.cpu_times()[:2])
        second = int(self.seconds)
        self.sizes[second] = max(self.sizes.get(second, 0), (memory.rss - memory.shared) // MIB)

    def as_row(self):
        return {"file": self.file, "cpu_seconds": round(self.seconds, 1), "anonymous_mib": list(self.sizes.values())}


def measure(name, group):
    """None if the file needs more headers."""
    source = tensorflow_tree() / KERNELS / name
    compiler = psutil.Popen([*compile_command(), "-c", source, "-o", os.devnull], stderr=subprocess.DEVNULL)
    trace = Trace(name)
    while compiler.poll() is None:
        with suppress(psutil.Error):
            trace.sample(compiler)
        time.sleep(0.1)
    return {**trace.as_row(), "group": group} if compiler.returncode == 0 else None


def main():
    compile_command()
    folder = tensorflow_tree() / KERNELS
    sources = (path for part in (".", "linalg", "image", "sparse") for path in (folder / part).glob("*.cc"))
    names = sorted(str(path.relative_to(folder)) for path in sources)
    others = ("_test", ".cu.", "_gpu", "mkl", "benchmark", "testutil")
    candidates = [name for name in names if name not in HEAVY and not any(word in name for word in others)]
    drawn = random.Random(0).sample(candidates, SAMPLE_SIZE)
    with ThreadPoolExecutor(2) as pool:
        traces = pool.map(measure, [*HEAVY, *drawn], ["heavy"] * len(HEAVY) + ["random"] * len(drawn))
        TRACES.write_text("".join(json.dumps(trace, separators=(",", ":")) + "\n" for trace in traces if trace))


if __name__ == "__main__":
    main()
