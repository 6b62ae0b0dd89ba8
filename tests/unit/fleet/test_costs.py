"""Hours, dollars, the choice of a type, and when an instance is needed."""

import json

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2 import offers, power_off
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.catalog import LISTINGS
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.power_off import Process, is_needed
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.prices import Prices
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.timers import PowerOff, choose_timers
from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.hours import earlier_cpu_hours
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.options import PlanOptions
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.plan import make_plan
from ansible_collections.headroom.tensorflow.plugins.module_utils.tensorflow.cuda import Cuda
from tests.unit.plan.shapes import shape


def offer(name, credits=None, **options):
    return offers.make_offer(LISTINGS[name].kind, PlanOptions(**options), Prices(), credits)


@pytest.mark.parametrize(
    ("name", "dollars"),
    [
        ("c7i.8xlarge", 1.428),
        ("m7i.2xlarge", 0.4032),
        ("t3.xlarge", 0.1664),
        ("t4g.small", 0.0168),
        ("r7g.xlarge", 0.2142),
    ],
)
def test_the_catalog_has_awss_prices(name, dollars):
    assert Prices().hourly(name) == pytest.approx(dollars)


def test_a_burstable_type_is_either_throttled_or_billed_extra():
    """A t3.medium earns 20% of two vCPUs, and each further vCPU hour costs five cents."""
    standard, unlimited = offer("t3.medium", "standard"), offer("t3.medium", "unlimited")
    assert standard.duration.hours.high / unlimited.duration.hours.high == pytest.approx(5, rel=0.03)
    assert unlimited.dollars_per_hour - standard.dollars_per_hour == pytest.approx(1.6 * 0.05)


@pytest.mark.parametrize("max_hours", [2, 5, 12, 100])
def test_auto_takes_the_cheapest_that_finishes_in_time(max_hours):
    candidates = offers.compare(offers.auto_types("x86_64"), PlanOptions(), Prices())
    best, *others = offers.cheapest_first(candidates, max_hours)
    assert all(other.duration.hours.high <= max_hours for other in (best, *others))
    assert all(sum(best.dollars) <= sum(other.dollars) for other in others)


def test_auto_says_when_nothing_is_fast_enough():
    with pytest.raises(Refusal, match="Raise tf_ec2_max_hours"):
        offers.cheapest_first([offer("c7i.4xlarge")], 1)


def test_the_hours_come_from_the_longest_whole_build_of_that_recipe(tmp_path):
    for folder, name, hours in (
        ("a", "tensorflow_cpu", 0.1),
        ("a/earlier/1", "tensorflow_cpu", 25),
        ("b", "other", 99),
        ("c", "tensorflow_cpu", 30),
    ):
        attempt = {"started": 0, "finished": hours * 3600, "resources": {"jobs": 4}}
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "x.whl.json").write_text(
            json.dumps({"wheel": {"name": name}, "build": {"attempts": [attempt], "from_nothing": folder != "c"}})
        )
    (tmp_path / "b/damaged.whl.json").write_text("{")
    assert earlier_cpu_hours(tmp_path, "tensorflow", []) == 100
    assert earlier_cpu_hours(tmp_path, "tflite", []) is None
    low, high = offer("c7i.4xlarge", earlier_cpu_hours=100).duration.hours
    assert low < 100 / 16 < high


def test_a_host_without_apt_stops_in_the_plan_only_if_something_is_missing():
    bare = make_plan(shape("t3.large", has_apt=False, lacking=("git", "g++")), PlanOptions())
    assert "git, g++" in " ".join(bare.blockers)
    ready = make_plan(shape("t3.large", has_apt=False), PlanOptions())
    assert (ready.blockers, ready.installs_packages) == ((), False)


@pytest.mark.parametrize(
    ("more", "needed"),
    [
        ([], False),
        ([Process(30, 21, "sh")], True),
        ([Process(30, 1, "python", builds=True)], True),
        ([Process(30, 1, "tmux: server"), Process(31, 30, "bash", has_terminal=True)], False),
        ([Process(30, 1, "tmux: server"), Process(32, 31, "bazel", has_terminal=True)], True),
    ],
)
def test_only_something_that_runs_keeps_an_instance_up(more, needed):
    connected = [Process(10, 1, "sshd"), Process(20, 10, "sshd-session"), Process(21, 20, "sshd-session")]
    assert (is_needed(connected + more, load=0), is_needed(connected + more, load=1)) == (needed, True)


def test_a_power_off_that_failed_gives_no_new_lifetime(tmp_path, monkeypatch):
    monkeypatch.setattr(power_off, "CLOCK", tmp_path / "clock")
    power_off.write_clock(90, 60, ended_in=power_off.boot_id())
    assert power_off.read_clock() == (90, 60)
    power_off.write_clock(90, 60, ended_in="an earlier boot")
    assert power_off.read_clock() == (90, 0)


@pytest.mark.parametrize(
    ("given", "tag", "timers"),
    [
        ({}, None, (15, 16)),
        ({"power_off": False}, "after 5 idle minutes, or 2 hours at the latest", (0, 0)),
        ({}, "never", (0, 0)),
        ({"power_off": True}, "never", (15, 16)),
        ({}, "after 5 idle minutes, or 2 hours at the latest", (5, 2)),
        ({"lifetime_hours": 30}, "after 5 idle minutes, or 2 hours at the latest", (5, 30)),
    ],
)
def test_a_builder_keeps_its_timers_unless_others_are_asked_for(given, tag, timers):
    params = {"power_off": None, "idle_minutes": None, "lifetime_hours": 0, **given}
    assert choose_timers(params, 10, tag) == PowerOff(*timers)


def test_cuda_and_debugging_get_their_own_hours_and_disk():
    plain, cuda = offer("c7i.4xlarge"), offer("c7i.4xlarge", cuda=Cuda(("sm_75", "sm_86")))
    assert (cuda.volume_gib > plain.volume_gib, cuda.longest_hours(0) > plain.longest_hours(0)) == (True, True)
    assert offer("c7i.4xlarge", debug=True).volume_gib > 2 * plain.volume_gib
    assert offer("t2.xlarge", "standard").longest_hours(0) > 3 * offer("t2.xlarge", "unlimited").longest_hours(0)
