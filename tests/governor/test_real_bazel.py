"""Holds and endings under real Bazel. The budget is the governor's alone here; tests/faults has the kernel's."""

import json
import re

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.supervisor.progress import seconds_left
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.record import parse_samples
from tests.local.controller import LocalBuild
from tests.workspace import heavy, trivial, write_workspace

# Bazel and the supervisor take about 300 MiB of this. Each heavy file needs about 390, so two do not fit.
TIGHT = {"jobs": 2, "memory_limit": "950MiB", "ram_budget": "2GiB", "compile_memory": "600MiB", "max_attempts": 1}
HOG = "python3 -c 'import os, time; hoard = b\\\"x\\\" * ({mib} << 20); {then}'"
CONFUSING_RC = "build --show_timestamps --keep_going --noshow_progress --ui_event_filters=-error,-stderr,-info\n"
LINKS = """
def _link(context):
    output = context.actions.declare_file(context.label.name + ".link")
    context.actions.symlink(output = output, target_file = context.file.src)
    return DefaultInfo(files = depset([output]))

link = rule(_link, attrs = {"src": attr.label(allow_single_file = True)})
"""
LEVELS = """
genrule(name = "level-1", outs = ["level-1.out"], cmd = "touch $@")
[[
    [link(name = "link%d_%d" % (level, n), src = ":level%d" % (level - 1)) for n in range(60)],
    [genrule(
        name = "part%d_%d" % (level, n),
        srcs = [":link%d_%d" % (level, n)],
        outs = ["part%d_%d.out" % (level, n)],
        cmd = "sleep 0.8; touch $@",
    ) for n in range(60)],
    genrule(
        name = "level%d" % level,
        srcs = [":part%d_%d" % (level, n) for n in range(60)],
        outs = ["level%d.out" % level],
        cmd = "touch $@",
    ),
] for level in range(3)]
"""


def log_of(build):
    return (build.state / "attempt-1.log").read_text()


def estimated_over_real_time_left(samples_text):
    """From the first quarter of Bazel's run on. In its last tenth, one long action outweighs any rate."""
    samples = [sample for sample in parse_samples(samples_text) if sample.step in ("build", "package")]
    start, end = samples[0].time, max(sample.time for sample in samples if sample.done < sample.total)
    ratios = [
        round((seconds_left(samples[: index + 1]) or 0) / (end - sample.time), 2)
        for index, sample in enumerate(samples)
        if 0.25 <= (sample.time - start) / (end - start) <= 0.9
    ]
    assert len(ratios) > 5
    return ratios


def add_rules(workspace, **commands):
    with (workspace / "BUILD").open("a") as file:
        for name, command in commands.items():
            file.write(f'genrule(name = "{name}", outs = ["{name}.out"], cmd = "{command} && touch $@")\n')
    return ["//:wheel", *(f"//:{name}" for name in commands)]


@pytest.mark.parametrize("how", ["local", "sandboxed", "by a script"])
def test_a_compile_that_is_ended_is_done_again_and_the_build_tool_never_learns(tmp_path, how):
    workspace = tmp_path / "source"
    write_workspace(workspace, [heavy(60), heavy(61)])
    with (workspace / ".bazelrc").open("a") as file:
        file.write(CONFUSING_RC)
    options = {
        "local": {},
        "sandboxed": {"flags": ["--spawn_strategy=sandboxed"]},
        "by a script": {"targets": [], "package": ["bazel", "build", "//:wheel"]},
    }[how]
    with LocalBuild(workspace, **TIGHT, **options) as build:
        built = build.call()
        assert built["status"] == "succeeded", built
        assert re.search(r"Started again to free memory: part_00[12]\.cc", log_of(build)), log_of(build)
        assert "ERROR" not in log_of(build)
        assert build.record()["peak_memory"] <= 950 * 2**20
        assert json.loads((build.state / "peaks.json").read_text())["peaks"].keys() == {"part_001.cc", "part_002.cc"}


def test_the_compilers_of_a_package_step_are_governed_too(tmp_path):
    write_workspace(tmp_path / "source", [heavy(60), heavy(61)])
    make = "make -j2 part_001.o part_002.o && python3 make_wheel.py parts-1.0-py3-none-any.whl __init__.py"
    options = {"targets": [], "package": ["sh", "-c", make], "wheel_glob": "*.whl", "memory_limit": "800MiB"}
    with LocalBuild(tmp_path / "source", **{**TIGHT, **options}) as build:
        assert (build.call()["status"], build.record()["peak_memory"] <= 800 * 2**20) == ("succeeded", True)
    assert any(sample.held for sample in parse_samples((build.state / "samples.jsonl").read_text()))


def test_a_real_error_stops_the_build_at_once(tmp_path):
    workspace = tmp_path / "source"
    write_workspace(workspace, ["// -O0\nint broken = ;\n"])
    with (workspace / ".bazelrc").open("a") as file:
        file.write(CONFUSING_RC)
    with LocalBuild(workspace, targets=add_rules(workspace, slow="sleep 600"), jobs=2) as build:
        failed = build.call()
    assert (failed["reason"], len(build.record()["attempts"])) == ("compile_error", 1)
    assert "part_001.cc:2" in failed["summary"]


def test_an_error_in_colour_is_in_the_log_once(tmp_path):
    workspace = tmp_path / "source"
    write_workspace(workspace, ["// -O0 -fdiagnostics-color=always\nint broken = ;\n"])
    with LocalBuild(workspace) as build:
        assert build.call()["reason"] == "compile_error"
    assert (build.state / "attempt-1.log").read_text().count("expected primary-expression") == 1


def test_an_error_with_no_known_cause_is_not_taken_for_an_interruption(tmp_path):
    workspace = tmp_path / "source"
    write_workspace(workspace, [trivial()])
    with LocalBuild(workspace, targets=add_rules(workspace, slow="sleep 600", odd="false"), jobs=2) as build:
        assert (build.call()["reason"], len(build.record()["attempts"])) == ("unknown", 1)


def test_actions_that_are_no_compilers_are_left_alone(tmp_path):
    """The largest is busy for long, and waits for a script that would fail or differ if it were touched."""
    workspace, flag = tmp_path / "source", tmp_path / "flag"
    write_workspace(workspace, [heavy(40)])
    targets = add_rules(
        workspace,
        large=HOG.format(mib=480, then=f'[0 for _ in iter(lambda: os.path.exists(\\"{flag}\\"), True)]'),
        hurried=f"echo x >>{flag}.log; timeout 30 sh -c 'for n in $$(seq 200); do sleep 0.1; done' && touch {flag}",
    )
    with LocalBuild(workspace, targets=targets, **{**TIGHT, "jobs": 3, "flags": ["--local_resources=cpu=3"]}) as build:
        assert build.call()["status"] == "succeeded"
    assert (flag.with_suffix(".log").read_text(), build.record()["peak_memory"] <= 950 * 2**20) == ("x\n", True)
    assert any(sample.held for sample in parse_samples((build.state / "samples.jsonl").read_text()))


def test_from_the_first_quarter_on_the_time_left_is_within_a_factor_of_two(tmp_path):
    """Bazel queues each level only once the one before it is done. The links are internal actions."""
    workspace = tmp_path / "source"
    write_workspace(workspace, [trivial()])
    (workspace / "links.bzl").write_text(LINKS)
    build_file = workspace / "BUILD"
    build_file.write_text('load(":links.bzl", "link")\n' + build_file.read_text() + LEVELS)
    with LocalBuild(workspace, targets=["//:wheel", "//:level2"], jobs=2) as build:
        assert "left" not in build.call()["progress"]
    ratios = estimated_over_real_time_left((build.state / "samples.jsonl").read_text())
    assert 0.5 <= min(ratios) <= max(ratios) <= 2, ratios
