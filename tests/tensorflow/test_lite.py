"""TensorFlow Lite's wheel from TensorFlow's own tree, through the playbook. This is not the full `tensorflow` wheel.

It is built on this machine, within a budget that the governor keeps. With HEADROOM_TENSORFLOW_IN_GUEST=1 it is built in
a bare 1 GiB guest instead, under the kernel's own limit and with the swap that the plan adds.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import time

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.system.folders import remove_path
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.record import parse_samples
from tests.chain.test_upgrade import unpack
from tests.governor.test_real_bazel import estimated_over_real_time_left
from tests.lab import REPOSITORY, bazel_tool, boot, host
from tests.local.controller import OMITTED, run_playbook, wait_until
from tests.released import SECOND_RELEASE
from tests.tensorflow.source import BAZEL_VERSION, OFFLINE_VARIABLES, offline_bundle

MIB = 2**20
BUDGET = 1400 * MIB
EXAMPLE = ("-e", "@examples/tflite.yml")
IN_GUEST = os.environ.get("HEADROOM_TENSORFLOW_IN_GUEST") == "1"
RUN_MODEL = """
import json, sys, numpy
from tflite_runtime.interpreter import Interpreter
model = Interpreter(model_path=sys.argv[1])
model.allocate_tensors()
for number, tensor in enumerate(model.get_input_details(), start=2):
    model.set_tensor(tensor["index"], numpy.full(tensor["shape"], number, dtype=tensor["dtype"]))
model.invoke()
print(json.dumps([numpy.unique(model.get_tensor(out["index"])).tolist() for out in model.get_output_details()]))
"""


class Built:
    def __init__(self, play, shell, work, artifacts):
        self.play, self.shell, self.work = play, shell, work
        self.first = play()
        assert self.first.returncode == 0, self.first.stdout[-6000:]
        (manifest,) = artifacts.glob("*/tflite_runtime-2.14.1-*.whl.json")
        self.manifest = json.loads(manifest.read_text())
        shutil.copytree(manifest.parent, REPOSITORY / "reports/tensorflow", dirs_exist_ok=True)
        (REPOSITORY / "reports/tensorflow/playbook.log").write_text(self.first.stdout)


def local_variables():
    host.require({"clang-16": "clang-16"})
    return {
        **OFFLINE_VARIABLES,
        "tf_bazel": str(bazel_tool(BAZEL_VERSION).bazel),
        "tf_source_repo": str(offline_bundle().folder / "tensorflow.bundle"),
        "tf_memory_limit": f"{BUDGET}B",
    }


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder, source, bazel = tmp_path_factory.mktemp("lite"), offline_bundle(), bazel_tool(BAZEL_VERSION)
    if IN_GUEST:
        variables = {
            **OFFLINE_VARIABLES,
            **bazel.variables,
            "tf_source_repo": f"{source.mount_point}/tensorflow.bundle",
            "tf_artifacts_dir": str(folder),
        }
        with boot(memory_mib=1024, tools=[bazel, source]) as guest:
            yield Built(
                lambda: guest.playbook("playbooks/small-ec2-build.yml", variables, *EXAMPLE),
                lambda script: guest.run(script, root=False).stdout,
                "/home/builder/headroom",
                folder,
            )
        return
    variables = local_variables()
    yield Built(
        lambda: run_playbook(folder, variables, *EXAMPLE),
        lambda script: subprocess.run(["bash", "-ec", script], capture_output=True, text=True, check=True).stdout,
        folder / "work",
        folder / "artifacts",
    )


@pytest.mark.parametrize(
    ("model", "outputs"),
    [
        ("add.bin", [[6]]),  # x + x + x, for x = 2
        ("multi_add.bin", [[9], [12]]),  # a + (b + c) and d + (b + c), for 2, 3, 4 and 5
    ],
)
def test_the_wheel_runs_tensorflows_own_models(built, model, outputs):
    path = f"{built.work}/source/tensorflow/lite/testdata/{model}"
    assert json.loads(built.shell(shlex.join([f"{built.work}/venv/bin/python", "-Ic", RUN_MODEL, path]))) == outputs


def test_the_playbook_checked_it_and_gave_no_wrong_advice(built):
    assert "TensorFlow Lite 2.14.1 computed" in built.first.stdout
    assert "pip install tensorflow" not in built.first.stdout
    assert "Resize to a host with 32" not in built.first.stdout


def test_the_real_configure_ran_and_there_was_one_build(built):
    assert "CLANG_COMPILER_PATH" in built.shell(f"cat {built.work}/source.tree/.tf_configure.bazelrc")
    log = built.shell(f"cat {built.work}/source.build/attempt-*.log")
    assert "Starting local Bazel server" not in log  # Only our own first call, which is not logged, starts one.
    # The analysis that comes first ends with the same words, and no actions. Bazel 6 repeats the line.
    assert len(set(re.findall(r"Build completed successfully, [1-9]\d*", log))) == 1
    assert "source.build/bazel" in built.shell(f"readlink {built.work}/source.tree/bazel-out")


def test_it_kept_to_its_memory(built):
    build = built.manifest["build"]
    (attempt,) = build["attempts"]
    assert 400 * MIB < build["peak_memory"] <= attempt["resources"]["memory_limit"] <= BUDGET
    if IN_GUEST:
        assert "/swapfile" in built.shell("cat /proc/swaps")
        assert '"runner": "systemd"' in built.shell(f"cat {built.work}/source.build/record.json")


def test_from_the_first_quarter_on_the_time_left_is_within_a_factor_of_two(built):
    samples = built.shell(f"cat {built.work}/source.build/samples.jsonl")
    (REPOSITORY / "reports/tensorflow/samples.jsonl").write_text(samples)
    ratios = estimated_over_real_time_left(samples)
    assert 0.5 <= min(ratios) <= max(ratios) <= 2, ratios


def test_the_work_was_known_from_the_start(built):
    """Bazel's own total starts below 200 on one core, and the target has only runfiles."""
    executed = int(
        built.shell(f"grep -o '[1-9][0-9]* total actions' {built.work}/source.build/attempt-1.log").split()[-3]
    )
    samples = parse_samples(built.shell(f"cat {built.work}/source.build/samples.jsonl"))
    first = next(sample for sample in samples if sample.total)
    assert first.total == pytest.approx(executed, rel=0.02)


def test_the_manifest_lists_no_edits(built):
    source = built.manifest["source"]
    assert (source["ref"], source["edited_files"], source["patches"]) == ("v2.14.1", [], [])


def compiled(built):
    """When each object file was written, by its path."""
    listing = built.shell(f"find {built.work}/source.build/bazel/ -name '*.o' -path '*/bin/*' -printf '%P %T@\\n'")
    return dict(line.split() for line in listing.splitlines())


def test_a_second_run_changes_nothing_and_an_edit_compiles_only_what_depends_on_it(built):
    before, again = compiled(built), built.play()
    assert "changed=0    unreachable=0    failed=0" in again.stdout, again.stdout[-3000:]
    built.shell(f"echo 'int headroom_edit = 1;' >>{built.work}/source/tensorflow/lite/kernels/floor.cc")
    assert "Verified" in built.play().stdout
    assert [os.path.basename(name) for name, _ in compiled(built).items() - before.items()] == ["floor.pic.o"]


def test_what_release_0_2_0_has_compiled_is_not_compiled_again(tmp_path):
    """This release goes on from a half-finished build, and then from the same one after 0.2.0 has finished it."""
    variables, old_root, work = (
        {**local_variables(), "tf_keep_warm": OMITTED},
        unpack(SECOND_RELEASE, tmp_path),
        tmp_path / "work",
    )

    def objects():
        return {
            path: path.stat().st_mtime_ns
            for path in work.glob("source.build/bazel/*/execroot/*/bazel-out/*/bin/**/*.o")
        }

    assert run_playbook(tmp_path, {**variables, "tf_build_wait": False}, *EXAMPLE, root=old_root).returncode == 0
    wait_until(lambda: len(objects()) >= 40, seconds=1800, pause=2)
    half = objects()
    wait_until(lambda: len(objects()) >= 80, seconds=1800, pause=2)  # By then Bazel has noted the first ones on disk.
    time.sleep(10)
    assert run_playbook(tmp_path, variables, playbook="playbooks/build-cancel.yml", root=old_root).returncode == 0
    shutil.copytree(work, tmp_path / "half", symlinks=True)

    assert run_playbook(tmp_path, {**variables, "tf_build_wait": False}, *EXAMPLE).returncode == 0
    wait_until(lambda: len(objects()) >= len(half) * 4, seconds=1800, pause=2)
    assert run_playbook(tmp_path, variables, playbook="playbooks/build-cancel.yml").returncode == 0
    assert half.items() <= objects().items()

    remove_path(work)
    (tmp_path / "half").rename(work)
    assert "Verified" in run_playbook(tmp_path, variables, *EXAMPLE, root=old_root).stdout
    whole = objects()
    assert "Verified" in run_playbook(tmp_path, {**variables, "tf_keep_warm": 0}, *EXAMPLE).stdout
    assert whole.items() <= objects().items()
