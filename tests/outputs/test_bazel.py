"""Outputs, tests and other machines, with real Bazel and a real compiler."""

import pytest

from tests.chain.project import script, write_files
from tests.lab import host
from tests.local.controller import diagnosis
from tests.outputs.support import CROSS_TOOLS, WITHOUT_A_WHEEL, Outputs
from tests.tensorflow.source import bazels_own_rules

BUILD = """
cc_binary(name = "libv.so", srcs = ["v.cc"], linkshared = True)
cc_binary(name = "libold.so", srcs = ["v.cc"], linkshared = True)
cc_library(name = "fast", srcs = ["fast.cc"], copts = COPTS)
cc_binary(name = "tool", srcs = ["tool.cc", ":made"], deps = [":fast"])
cc_binary(name = "maker", srcs = ["maker.cc"])
genrule(name = "made", tools = [":maker"], outs = ["made.h"], cmd = "$(location :maker) >$@")
cc_test(name = "passes", srcs = ["maker.cc"])
cc_test(name = "fails", srcs = ["fails.cc"])
"""
FILES = {
    "cc/BUILD": BUILD.replace("COPTS", 'select({"@platforms//cpu:x86_64": ["-mavx2"], "//conditions:default": []})'),
    "cc/v.cc": "int v() { return 1; }",
    "cc/fast.cc": "int fast() { return 1; }",
    "cc/maker.cc": '#include <cstdio>\nint main() { puts("#define MADE 42"); }',
    "cc/tool.cc": '#include <iostream>\n#include "cc/made.h"\nint main() { std::cout << MADE; }',
    "cc/fails.cc": '#include <cstdio>\nint main() { puts("two is not three"); return 1; }',
}


@pytest.fixture
def compiled(project):
    rules = "".join(f'local_repository(name = "{each.name}", path = "{each}")\n' for each in bazels_own_rules())
    project.release("cc", {**FILES, "WORKSPACE": rules})
    project.variables.update(WITHOUT_A_WHEEL, tf_source_ref="cc")
    return project


def test_only_what_this_build_makes_comes_home(compiled):
    globbed = {"tf_outputs": ["bazel-bin/cc/lib*.so", "cc/v.cc"]}
    both = Outputs(compiled, tf_build_targets=["//cc:libv.so", "//cc:libold.so"], **globbed)
    assert both.names == ["cc/libold.so", "cc/libv.so", "cc/v.cc"]
    assert (both.manifest["wheel"], "Verified" in both.said) == (None, False)
    compiled.variables["tf_build_targets"] = ["//cc:libv.so"]
    assert "The output bazel-bin/cc/libold.so is stale" in compiled.refusal(tf_outputs=["bazel-bin/cc/libold.so"])
    assert Outputs(compiled, **globbed).names == ["cc/libv.so", "cc/v.cc"]
    assert not Outputs(compiled, **globbed).changed


def test_a_file_that_a_target_only_depends_on_is_current_on_every_run(compiled):
    compiled.variables.update(tf_build_targets=["//cc:tool"], tf_outputs=["bazel-bin/cc/made.h"])
    assert (Outputs(compiled).folder / "cc/made.h").read_text() == "#define MADE 42\n"
    assert not Outputs(compiled).changed


def test_tools_come_home_beside_the_wheel_with_the_flags_that_they_got(compiled):
    wheel = {"tf_build_targets": ["//:wheel"], "tf_wheel_glob": "bazel-bin/*.whl", "tf_verify_import": "demo"}
    compiled.release("rc", {"bazel-fix.rc": "build --copt=-mpopcnt --host_copt=-msse4.2\n"})
    outputs = Outputs(compiled, **wheel, tf_source_ref="rc", tf_build_tools=["//cc:tool"])
    assert (outputs.printed("cc/tool"), "Verified demo-" in outputs.said) == ("42", True)
    needs = outputs.manifest["outputs"]["needs"]
    assert (needs["cpu_flags"], needs["cpu_flags_in_part"]) == (["popcnt"], ["avx2"])


def test_nothing_is_delivered_until_the_tests_pass(compiled):
    compiled.variables.update(tf_build_targets=["//cc:libv.so"], tf_outputs=["bazel-bin/cc/libv.so"])
    assert "These tests failed: //cc:fails." in compiled.refusal(tf_test_targets=["//cc:passes", "//cc:fails"])
    assert "two is not three" in (compiled.folder / "artifacts/localhost/failed-build.log").read_text()
    assert not (compiled.folder / "artifacts/localhost/outputs").exists()
    assert "names no test" in compiled.refusal(tf_test_targets=["//cc:fast"])
    assert Outputs(compiled, tf_test_targets=["//cc:passes"]).manifest["recipe"]["test_targets"] == ["//cc:passes"]


def test_for_aarch64_the_builds_own_tools_still_run_here(compiled):
    host.require(CROSS_TOOLS)
    variables = {"tf_build_tools": ["//cc:tool"], "tf_target_arch": "aarch64", "tf_verify_command": ["cc/tool"]}
    outputs = Outputs(compiled, **variables, tf_cpu_flags="-mcpu=neoverse-n1")
    assert "Verified outputs.tar.gz, under emulation of aarch64\n  42" in outputs.said
    assert "asimddp" in outputs.manifest["needs"]["cpu_flags"]


def test_a_line_for_tests_in_the_rc_file_causes_no_second_analysis(compiled):
    compiled.release("rc", {"bazel-fix.rc": "test --test_env=ANY=thing\n"})
    Outputs(compiled, tf_source_ref="rc", tf_build_targets=["//cc:tool"], tf_outputs=["bazel-bin/cc/tool"])
    assert '"is_counted": true' in (compiled.state / "samples.jsonl").read_text()
    assert "discarding analysis cache" not in compiled.log()
    assert "Starting local Bazel server" not in compiled.log()


def test_a_cuda_wheel_that_sees_no_gpu_fails_on_a_host_that_has_one(project):
    """Both the GPU and TensorFlow are stand-ins."""
    smi = script("echo 'A GPU, 550.54.14, 8.6'")
    blind = (
        "from types import SimpleNamespace as Names\n"
        "config, test = Names(list_physical_devices=lambda _: []), Names(is_built_with_cuda=lambda: True)\n"
    )
    write_files(project.folder, {"bin/nvidia-smi": smi})
    build = (project.upstream / "BUILD").read_text().replace("demo-", "tensorflow-")
    project.release("blind", {"BUILD": build, "__init__.py": blind})
    project.variables.update(tf_source_ref="blind", tf_verify_import="tensorflow", tf_verify_code="")
    project.build(tf_configure_command=["true"], tf_configure_answers={"TF_NEED_CUDA": "1"})
    target = {"playbook": "install-wheel", "tf_work_dir": str(project.folder / "target")}
    said = diagnosis(project.run(**target, env={"PATH": f"{project.folder}/bin:/usr/bin:/bin"}))
    assert "This host has a GPU, but TensorFlow finds none" in said
    assert "Verified" in project.run(**target).stdout
