"""The count of a build's work, from each Bazel that a TensorFlow release uses."""

import contextlib
import os
import subprocess

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.bazel.action_graph import count_work, read_work
from ansible_collections.headroom.tensorflow.plugins.module_utils.bazel.events import event_options
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.store import Store
from tests.bazel_versions import BAZELS
from tests.lab import bazel_tool
from tests.tensorflow.source import bazels_own_rules
from tests.workspace import trivial, write_workspace

LIBRARIES = """
cc_library(name = "small", srcs = ["small.cc"], hdrs = ["h0.h"])
cc_library(name = "base", hdrs = glob(["*.h"]))
cc_library(name = "large", srcs = ["large.cc"], deps = [":base", ":small"])
cc_library(name = "unwanted", srcs = ["unwanted.cc"])
cc_binary(name = "program", srcs = ["main.cc"], deps = [":large"])
"""


@pytest.mark.parametrize("version", [BAZELS[5], BAZELS[6], BAZELS[7]])
def test_a_compile_that_sees_more_headers_weighs_more(tmp_path, version):
    store = Store(tmp_path / "source")
    write_workspace(store.tree, [trivial()], version)
    (store.tree / "WORKSPACE").write_text(
        "".join(f'local_repository(name = "{rules.name}", path = "{rules}")\n' for rules in bazels_own_rules())
    )
    package = store.tree / "cc"
    package.mkdir()
    (package / "BUILD").write_text(LIBRARIES)
    for name in ["small.cc", "large.cc", "unwanted.cc", "main.cc", *(f"h{number}.h" for number in range(100))]:
        (package / name).touch()
    store.temporary.mkdir(parents=True)
    bazel = [str(bazel_tool(version).bazel), f"--output_user_root={store.bazel_root}"]
    with contextlib.chdir(store.tree):
        try:
            subprocess.run([*bazel, "build", "--nobuild", *event_options(store), "//cc:program"], check=True)
            count_work(store, [*bazel, "build", "//cc:program"], os.environ)
        finally:
            subprocess.run([*bazel, "shutdown"], check=True)
    weights = {os.path.basename(path).split(".")[0]: weight for path, weight in read_work(store).weights.items()}
    assert 0 < weights["small"] < 1 < weights["large"]
    assert "unwanted" not in weights
