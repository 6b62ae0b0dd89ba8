"""Hours, dollars, the choice of a type, and when an instance is needed."""

import json

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2 import offers
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.catalog import LISTINGS
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.power_off import Process, is_needed
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.prices import Prices
from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.hours import earlier_cpu_hours
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.options import PlanOptions
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.plan import make_plan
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


def test_the_hours_come_from_the_longest_earlier_build_of_that_recipe(tmp_path):
    for folder, name, hours in (
        ("a", "tensorflow_cpu", 0.1),
        ("a/earlier/1", "tensorflow_cpu", 25),
        ("b", "other", 99),
    ):
        attempt = {"started": 0, "finished": hours * 3600, "resources": {"jobs": 4}}
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "x.whl.json").write_text(
            json.dumps({"wheel": {"name": name}, "build": {"attempts": [attempt]}})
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
        ([Process(30, 21, "sh", b"sh\0-c\0python3")], True),
        ([Process(30, 1, "python", b"python\0-I\0supervisor.pyz\0supervise\0")], True),
        ([Process(30, 1, "tmux: server", b"tmux\0")], False),
    ],
)
def test_a_connection_that_runs_nothing_does_not_keep_an_instance_up(more, needed):
    connected = [
        Process(10, 1, "sshd", b""),
        Process(20, 10, "sshd-session", b""),
        Process(21, 20, "sshd-session", b""),
    ]
    assert is_needed(connected + more) == needed
