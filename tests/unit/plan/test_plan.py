import json
import re
from dataclasses import asdict, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.host.facts import Facts, Place, Python, SwapPath
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.options import (
    PlanOptions,
)
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.plan import make_plan
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.table import as_result, figures, render
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.reading import read_settings
from ansible_collections.headroom.tensorflow.plugins.module_utils.sizes import GIB, MIB
from ansible_collections.headroom.tensorflow.plugins.module_utils.system.swaps import SwapArea
from ansible_collections.headroom.tensorflow.plugins.module_utils.tensorflow.releases import normalise_ref
from tests.unit.plan.shapes import INSTANCES, shape


def after(facts, plan):
    """The host once the plan's swap is on."""
    files = plan.swap.files.items()
    return replace(
        facts,
        swap_areas=(*facts.swap_areas, *(SwapArea(path, "file", size - 4096, 0, -2) for path, size in files)),
        swap_paths_taken=(*facts.swap_paths_taken, *(SwapPath(path, size, ours=True) for path, size in files)),
    )


@pytest.mark.parametrize(
    ("instance_type", "verdict", "jobs", "adds_swap"),
    [
        ("t3.micro", "resize", 1, True),
        ("t3.small", "resize", 1, True),
        ("t3.medium", "build_with_swap", 2, True),
        ("t4g.medium", "build_with_swap", 2, True),
        ("t3.large", "build_here", 2, False),
        ("c7i.xlarge", "build_here", 4, False),
        ("r7i.large", "build_here", 2, False),
        ("m7i.xlarge", "build_here", 4, False),
        ("c7g.2xlarge", "build_here", 8, False),
    ],
)
def test_tensorflow_on_real_instance_shapes(instance_type, verdict, jobs, adds_swap):
    plan = make_plan(shape(instance_type), PlanOptions())
    assert (plan.verdict, plan.memory.jobs.value, bool(plan.swap.files)) == (verdict, jobs, adds_swap)
    assert plan.blockers == ()
    assert plan.official_wheel == "tensorflow==2.21.0"


@pytest.mark.parametrize(
    ("build", "measured_mib"),
    [({}, 1587), ({"ref": "v2.20.0"}, 7083), ({"own_compiler": True}, 7083), ({"ref": "master"}, 7083)],
)
def test_the_last_link_has_room_with_any_linker_that_the_build_may_get(build, measured_mib):
    """The figures are those of `make bench-link` for lld and for bfd."""
    assert 1 < PlanOptions(**build).estimates.link_memory / (measured_mib * MIB) < 1.5


@pytest.mark.parametrize("instance_type", ["t3.micro", "t4g.medium"])
@pytest.mark.parametrize("squeezed", [{}, {"jobs": 1, "swap": "never", "memory_limit": GIB}])
@pytest.mark.parametrize("build", [{}, {"ref": "v2.20.0"}, {"debug": True}])
def test_the_advised_instance_needs_no_swap(instance_type, squeezed, build):
    small = shape(instance_type)
    advised = shape(re.search(r"on EC2, (\S+)\)", make_plan(small, PlanOptions(**build, **squeezed)).advice)[1])
    assert advised.architecture == small.architecture
    assert make_plan(advised, PlanOptions(**build)).verdict == "build_here"


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    ram=st.integers(400, 200_000),
    cpus=st.integers(1, 192),
    existing=st.integers(0, 20),
    recipe=st.sampled_from(["tensorflow", "custom"]),
)
def test_any_host_gets_enough_and_a_second_plan_adds_nothing(ram, cpus, existing, recipe):
    areas = (SwapArea("/dev/sdb", "partition", existing * GIB, 0, -2),) if existing else ()
    facts, wishes = shape("t3.micro", 500, ram=ram * MIB, cpus=cpus, swap_areas=areas), PlanOptions(recipe=recipe)
    plan = make_plan(facts, wishes)
    assert 1 <= plan.memory.jobs.value <= cpus
    assert plan.memory.limit.value < facts.ram
    assert plan.memory.peak.value <= plan.memory.limit.value + plan.swap.total
    assert bool(plan.swap.files) == (plan.memory.peak.value > plan.memory.limit.value + existing * GIB)
    again = make_plan(after(facts, plan), wishes)
    assert (again.swap.added.value, again.swap.files, again.memory) == (0, plan.swap.files, plan.memory)


@pytest.mark.parametrize("instance_type", INSTANCES)
def test_every_number_has_a_reason_and_the_table_is_short(instance_type):
    facts = shape(instance_type)
    plan = make_plan(facts, PlanOptions())
    table = render(plan, facts)
    assert all(figure.reason and figure.reason in table for figure in figures(plan).values())
    assert len(table.splitlines()) <= 14
    assert Facts.from_dict(json.loads(json.dumps(asdict(facts)))) == facts


def test_each_number_can_be_overridden():
    given_sizes = {
        "memory_limit": 3 * GIB,
        "ram_budget": 700 * MIB,
        "heap": GIB,
        "disk_needed": 9 * GIB,
        "swap": 6 * GIB,
    }
    wishes = PlanOptions(jobs=5, **given_sizes)
    result = as_result(make_plan(shape("m7i.xlarge"), wishes), wishes)
    for name, value in {"jobs": 5, **given_sizes}.items():
        assert result[name] == value
        assert result["reasons"][name].startswith("set by tf_")


def test_a_strangers_swapfile_counts_and_is_left_alone():
    theirs = {
        "swap_areas": (SwapArea("/swapfile", "file", 2 * GIB, 0, -2),),
        "swap_paths_taken": (SwapPath("/swapfile", 2 * GIB, ours=False),),
    }
    with_theirs, bare = (make_plan(shape("t3.small", **changes), PlanOptions()) for changes in (theirs, {}))
    assert list(with_theirs.swap.files) == ["/swapfile.2"]
    assert with_theirs.swap.added.value < bare.swap.added.value


def test_our_swapfile_that_is_off_is_turned_on_and_not_doubled():
    facts = shape("t3.large", swap_paths_taken=(SwapPath("/swapfile", 8 * GIB, ours=True),))
    assert make_plan(facts, PlanOptions()).swap.files == {"/swapfile": 8 * GIB}


def test_zram_is_not_extra_memory():
    facts = shape("t3.medium", swap_areas=(SwapArea("/dev/zram0", "partition", 8 * GIB, 0, 100),))
    assert make_plan(facts, PlanOptions()).swap.files


def test_a_container_is_planned_by_its_limit_and_gets_no_swap():
    plan = make_plan(shape("c7g.2xlarge", container="docker", cgroup_memory_limit=6 * GIB), PlanOptions())
    assert plan.memory.limit.value < 6 * GIB
    assert (plan.swap.files, plan.swap.spare_paths, plan.verdict) == ({}, [], "resize")


@pytest.mark.parametrize(
    ("facts", "wishes", "says"),
    [
        (shape("m7i.xlarge", free_gib=5.2), PlanOptions(), "5.2 GiB free"),
        (shape("t3.medium", free_gib=51), PlanOptions(), "swap included"),
        (shape("t3.medium", swap_folder=Place("/", "ext4", 2, GIB)), PlanOptions(), "tf_swap_path"),
        (shape("m7i.xlarge", python=Python("/usr/bin/python3", "3.14.0")), PlanOptions(), "tf_source_ref to v2.22.1"),
        (shape("m7i.xlarge"), PlanOptions(ref="v2.15.1"), "3.9 to 3.11"),
        (shape("m7i.xlarge", python=None), PlanOptions(python="python3.9"), "'python3.9'"),
        (shape("m7i.xlarge", architecture="ppc64le"), PlanOptions(), "ppc64le"),
        (shape("m7i.xlarge", work=Place("/home/a b/x", "ext4", 1, 99 * GIB)), PlanOptions(), "a space"),
        (shape("m7i.xlarge", work=Place("/tmp/x", "tmpfs", 2, 99 * GIB)), PlanOptions(), "from RAM"),
        (shape("m7i.xlarge", work=Place("/opt/x", "ext4", 1, 99 * GIB, False)), PlanOptions(), "cannot write"),
        (shape("t3.small"), PlanOptions(swap="never"), "tf_swap is never"),
        (shape("t3.small", swap_folder=Place("/", "btrfs", 1, 99 * GIB)), PlanOptions(), "btrfs"),
        (shape("m7i.xlarge", container="docker"), PlanOptions(swap=GIB), "container"),
    ],
)
def test_what_cannot_work_is_blocked_with_its_cause(facts, wishes, says):
    (blocker,) = make_plan(facts, wishes).blockers
    assert says in blocker


def test_a_resumed_build_is_not_blocked_by_the_disk_that_it_has_used():
    assert make_plan(shape("m7i.xlarge", free_gib=20, work_used=35 * GIB), PlanOptions()).blockers == ()


@pytest.mark.parametrize(
    ("changes", "ref"),
    [
        ({"glibc": "2.26"}, "v2.21.0"),
        ({"architecture": "ppc64le"}, "v2.21.0"),
        ({"cpu_flags": ("sse4_2",)}, "v2.21.0"),
        ({}, "v2.15.1"),
        ({}, "v2.16.0"),
        ({}, "master"),
    ],
)
def test_no_official_wheel_is_promised_where_none_fits(changes, ref):
    assert make_plan(shape("m7i.xlarge", **changes), PlanOptions(ref=ref)).official_wheel is None


@pytest.mark.parametrize(
    ("typed", "ref"), [("2.20.0", "v2.20.0"), (" v2.21.0 ", "v2.21.0"), ("r2.21", "r2.21"), ("master", "master")]
)
def test_refs_as_people_type_them(typed, ref):
    assert normalise_ref(typed, "tensorflow") == ref


@pytest.mark.parametrize(
    ("typed", "says"), [(2.2, "number"), ("2.19", "v2.19.1"), ("v2.4", "older"), ("--upload-pack=x", "not a git ref")]
)
def test_refs_that_cannot_be_meant(typed, says):
    with pytest.raises(Refusal, match=says):
        normalise_ref(typed, "tensorflow")


@pytest.mark.parametrize("typed", [0, -1, "two", 1.5, True, "9" * 5000])
def test_bad_jobs_are_refused(typed):
    with pytest.raises(Refusal, match="tf_jobs"):
        read_settings({"tf_jobs": typed})


def test_a_bad_size_names_its_variable():
    with pytest.raises(Refusal, match=r"tf_bazel_heap.*2048MiB"):
        read_settings({"tf_bazel_heap": 2048})


def test_a_limit_that_is_too_low_is_blamed_and_not_the_host():
    plan = make_plan(shape("m7i.xlarge"), PlanOptions(memory_limit=2 * GIB, swap="never"))
    assert "Resize" not in " ".join([plan.advice, *plan.blockers])
    advised = int(re.match(r"Raise tf_memory_limit to (\d+) GiB\.", plan.advice)[1])
    enough, less = (
        make_plan(shape("m7i.xlarge"), PlanOptions(memory_limit=size * GIB, swap="never"))
        for size in (advised, advised - 1)
    )
    assert enough.verdict == "build_here" != less.verdict


def test_tensorflow_lite_fits_a_small_host_and_has_no_official_wheel():
    wishes = PlanOptions(recipe="tflite", ref="v2.17.1")
    plan = make_plan(shape("t3.small", free_gib=12), wishes)
    assert (plan.verdict, plan.blockers, plan.official_wheel) == ("build_here", (), None)
    assert "numpy<2.0" in as_result(plan, wishes)["build_packages"]


@pytest.mark.parametrize(
    ("instance_type", "limit", "measured_peak", "verdict"),
    [("t3.micro", None, 752 * MIB, "build_with_swap"), ("r7i.large", 1400 * MIB, 1225 * MIB, "build_here")],
)
def test_tensorflow_lite_is_not_sent_away_from_where_it_has_been_built(instance_type, limit, measured_peak, verdict):
    plan = make_plan(shape(instance_type), PlanOptions(recipe="tflite", ref="v2.14.1", memory_limit=limit))
    assert plan.verdict == verdict
    assert measured_peak <= plan.memory.peak.value <= measured_peak * 1.3


def test_a_heap_that_the_user_sets_is_counted_whole():
    plan = make_plan(shape("m7i.xlarge"), PlanOptions(recipe="tflite", ref="v2.17.1", heap=2 * GIB))
    assert plan.memory.server > 2 * GIB


def test_a_branch_is_no_release_until_the_source_has_been_read():
    def decided(**given):
        wishes = PlanOptions(**given)
        result = as_result(make_plan(shape("m7i.xlarge"), wishes), wishes)
        return result["compilers"][:1], result["official_wheel"]

    assert decided(ref="main") == decided(from_folder=True) == ([], None)
    assert decided(ref="main", version="2.16") == decided(from_folder=True, version="2.16") == (["clang-17"], None)


@pytest.mark.parametrize(
    ("instance", "ref", "packages"),
    [("m7g.xlarge", "v2.21.0", ("libxml2",)), ("m7g.xlarge", "v2.19.1", ()), ("m7i.xlarge", "v2.21.0", ())],
)
def test_the_hermetic_compiler_for_arm_gets_its_library(instance, ref, packages):
    assert make_plan(shape(instance), PlanOptions(ref=ref)).apt_packages == packages
