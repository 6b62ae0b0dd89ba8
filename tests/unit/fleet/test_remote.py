"""The settings for a remote cache and executor, and what the plan makes of them."""

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.options import PlanOptions
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.plan import make_plan
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.table import figures
from ansible_collections.headroom.tensorflow.plugins.module_utils.remote import credentials_rc
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.reading import read_settings, remote_of
from tests.unit.plan.shapes import shape


def parse(**given):
    return remote_of(read_settings({f"tf_remote_{name}": value for name, value in given.items()}))


def test_a_cache_alone_runs_nothing_elsewhere():
    remote = parse(cache="https://cache.example", upload=False)
    assert (remote.jobs, parse().flags()) == (0, [])
    assert remote.flags() == ["--remote_cache=https://cache.example", "--noremote_upload_local_results"]


@pytest.mark.parametrize(
    "given",
    [
        {"cache": "https://me:canary@cache.example"},
        {"cache": "https://cache.example?token=canary"},
        {"cache": "cache.example:9092"},
        {"executor": "https://grid.example"},
        {"executor": "grpc://grid.example", "cache": "http://cache.example"},
        {"executor": "grpc://grid.example", "jobs": 0},
    ],
)
def test_bad_settings_are_refused_without_being_repeated(given):
    with pytest.raises(Refusal, match="tf_remote_") as refusal:
        parse(**given)
    assert "canary" not in str(refusal.value)


@pytest.mark.parametrize("header", ["Key=canary\n", "Key=canary\nbuild --jobs=1", "Key=", "My key=canary"])
def test_a_header_is_one_line(header):
    with pytest.raises(Refusal, match="tf_remote_headers") as refusal:
        credentials_rc([header])
    assert "canary" not in str(refusal.value)


def test_remote_jobs_take_none_of_the_hosts_memory():
    host = shape("t3.medium")
    alone, few, many = (make_plan(host, PlanOptions(swap="never", remote_jobs=jobs)) for jobs in (0, 4, 400))
    assert (bool(alone.blockers), few.blockers, few.memory) == (True, (), many.memory)
    assert (figures(many)["jobs"].value, figures(many)["remote_jobs"].value) == (2, 400)
