"""Retries, what to do with an existing build, and progress."""

from dataclasses import replace
from functools import partial

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.bazel.counter import latest_count
from ansible_collections.headroom.tensorflow.plugins.module_utils.build.start import resumed_resources
from ansible_collections.headroom.tensorflow.plugins.module_utils.build.status import BuildState
from ansible_collections.headroom.tensorflow.plugins.module_utils.governor.compilers import describe as name_of
from ansible_collections.headroom.tensorflow.plugins.module_utils.sizes import GIB
from ansible_collections.headroom.tensorflow.plugins.module_utils.supervisor.progress import (
    describe,
    seconds_left,
)
from ansible_collections.headroom.tensorflow.plugins.module_utils.supervisor.retry import Failure, GiveUp, Retry, decide
from ansible_collections.headroom.tensorflow.plugins.module_utils.triage.causes import CAUSES
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.record import (
    Attempt,
    Fingerprint,
    Record,
    Sample,
    parse_samples,
)
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.spec import Resources

RESOURCES = Resources(jobs=8, memory_limit=7 * GIB, ram_budget=4 * GIB, heap=2 * GIB, compile_memory=GIB)
SAME = Fingerprint("recipe", "commit", "edits")


def until_it_gives_up(cause, confirmed=True, attempts=20):
    resources, decisions = RESOURCES, []
    while not decisions or isinstance(decisions[-1], Retry):
        failure = Failure(cause, confirmed, [cause] * len(decisions), peak=7 * GIB, swap=0)
        decisions.append(decide(failure, resources, attempts - len(decisions) - 1))
        resources = getattr(decisions[-1], "resources", None)
    return decisions[:-1], decisions[-1]


def test_kills_halve_the_jobs_and_then_ask_for_memory():
    retries, end = until_it_gives_up("out_of_memory")
    assert [retry.resources.jobs for retry in retries] == [4, 2, 1]
    assert "Resize to at least 11 GiB" in end.why
    assert end.more_swap >= GIB


def test_a_kill_with_no_record_gets_one_more_try_at_one_job():
    lone = replace(RESOURCES, jobs=1)
    assert isinstance(decide(Failure("out_of_memory", False, [], GIB, 0), lone, 5), Retry)
    assert isinstance(decide(Failure("out_of_memory", False, ["out_of_memory"], GIB, 0), lone, 5), GiveUp)


def test_the_heap_grows_while_there_is_room():
    retries, end = until_it_gives_up("bazel_heap")
    assert [retry.resources.heap / GIB for retry in retries] == [4, 5.25]
    assert "Resize" in end.why


def test_downloads_back_off():
    retries, _ = until_it_gives_up("download")
    assert [(retry.delay, retry.resources) for retry in retries] == [(delay, RESOURCES) for delay in (10, 40, 160)]


@pytest.mark.parametrize("cause", ["compile_error", "disk_full", "bazel_version", "unknown"])
def test_what_would_fail_again_is_not_retried(cause):
    assert until_it_gives_up(cause)[0] == []


@pytest.mark.parametrize("cause", CAUSES)
def test_retries_are_bounded(cause):
    assert len(until_it_gives_up(cause, attempts=3)[0]) <= 2


def test_a_vanished_supervisor_is_not_a_success():
    assert BuildState(Record(SAME, 0, "running"), running=False).status == "interrupted"


def test_a_resume_keeps_its_lessons_unless_the_host_has_changed():
    learned, resized = replace(RESOURCES, jobs=2), replace(RESOURCES, memory_limit=30 * GIB)
    record = Record(SAME, 0, attempts=[Attempt(0, RESOURCES), Attempt(1, learned)])
    assert resumed_resources(RESOURCES, record) == learned
    assert resumed_resources(resized, record) == resized


@pytest.mark.parametrize(
    ("output", "count"),
    [
        (b"[1 / 9] a\n[5,013 / 16,398] Compiling x.cc; 94s local\nwarning: a[3 / 4]\n", (5013, 16398)),
        (b"[4 / 5] Linking\nINFO: Build completed successfully, 5 total actions\n", (5, 5)),
        (b"[700 / 900] Linking\nINFO: Build completed successfully, 12 total actions\n", (900, 900)),
        (b"Analyzing: target //:wheel\n", None),
    ],
)
def test_bazels_count_is_read(output, count):
    assert latest_count(output) == count


counted = partial(Sample, is_counted=True)


def test_time_left_ignores_the_cached_actions_that_flew_by():
    samples = [counted(0, "build", 1, 9000), *(counted(10 * n, "build", 8000 + 10 * n, 9000) for n in range(1, 11))]
    assert seconds_left(samples) == 900
    assert describe(samples, started=-3500).startswith("build 8,100/9,000 | 1h00m elapsed | about 15m00s left")
    assert describe(samples, -3500, has_ended=True) == "build 8,100/9,000 | 1h00m elapsed | RAM 0 B | swap 0 B"


def test_the_progress_of_an_earlier_run_is_not_shown():
    assert describe([counted(10, "build", 5, 9)], started=300) == "starting"
    assert "0m02s elapsed" in describe([counted(10, "build", 5, 9), counted(302, "configure")], started=300)


def test_time_left_leaves_out_internal_actions():
    """One real action a second, 100 to go, and a burst of 400 links among the recent ones."""
    samples = [counted(n, "build", n, 1200, extra_work_left=-1000) for n in range(90)]
    samples += [counted(n, "build", n + 400, 1200, extra_work_left=-600) for n in range(90, 101)]
    assert seconds_left(samples) == 100


def test_time_left_allows_for_heavier_actions_to_come():
    """Light actions of half a second each, and then 100 that weigh three times as much."""
    samples = [counted(n, "build", 2 * n, 300, extra_work_left=50 - (200 - 2 * n) / 2) for n in range(101)]
    assert seconds_left(samples) == 150


def test_no_time_left_is_given_for_work_that_was_not_counted():
    """The first three minutes of TensorFlow Lite's build, which took thirteen."""
    counts = [(0, 29), (263, 561), (405, 676), (433, 684), (520, 741), (572, 771), (606, 787)]
    samples = [Sample(30 * number, "package", *count) for number, count in enumerate(counts)]
    assert [seconds_left(samples[:end]) for end in range(1, 8)] == [None] * 7
    assert describe(samples, started=0).startswith("package 606/787 | 3m00s elapsed | RAM")


def test_a_torn_sample_is_passed_over():
    assert parse_samples('\n{"time": 1, "st\0\0\n{"time": 2, "step": "build"}') == [Sample(2, "build")]


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["/usr/lib/gcc/cc1plus", "-quiet", "-MD", "x.d", "core/matmul_op.cc", "-o", "/tmp/c.s"], "core/matmul_op.cc"),
        (["clang", "-cc1", "-main-file-name", "x.cc", "/tmp/pip-1/src/ops/x.cc"], "src/ops/x.cc"),
        (["ptxas", "-arch=sm_80", "/tmp/tmpxft_0000e1a4_00000000-6_attention.ptx"], "attention.ptx"),
        (["rustc", "--crate-name", "syn", "src/lib.rs"], "crate syn"),
        (["/usr/bin/ld.lld", "-o", "bazel-out/libtensorflow_cc.so.2", "a.o"], "ld.lld libtensorflow_cc.so.2"),
    ],
)
def test_an_action_is_named_after_its_file(command, name):
    assert name_of(command) == name
