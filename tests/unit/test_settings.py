"""The same variables reach the plan, the EC2 launch and a resumed build."""

import pytest

from ansible_collections.headroom.tensorflow.plugins.lookup.settings import plan_options
from ansible_collections.headroom.tensorflow.plugins.module_utils.build.request import resize_spec
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.catalog import InstanceType
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.choices import parse_wishes, size_up
from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.spec import Recipe, Resources, Spec

GIB = 2**30


def test_a_launch_accepts_a_host_whose_heavy_steps_run_elsewhere():
    large = InstanceType("m7i.large", "x86_64", 2, 4 * GIB, False)
    variables = {"tf_swap": "never"}
    with pytest.raises(Refusal, match="one heavy compile"):
        size_up(large, parse_wishes(plan_options(variables)))
    variables["tf_remote_executor"] = "grpc://executor.invalid"
    assert size_up(large, parse_wishes(plan_options(variables))).advice.startswith("Build")


def test_a_resumed_build_takes_the_users_limits_and_keeps_its_estimates():
    fixed = {"recipe": "custom", "jobs": 1, "job_memory": GIB, "compile_memory": 3 * GIB}
    stored = Spec(Recipe([], "", ""), Resources(1, GIB, GIB, GIB, 3 * GIB), "bazel", fixed=fixed)
    settings = plan_options({"tf_memory_limit": "3GiB", "tf_bazel_heap": "832MiB", "tf_jobs": 7})
    resumed = resize_spec(stored, {"recipe": "tensorflow", "jobs": "5", "heap": "auto", "settings": settings})
    assert resumed.resources == Resources(5, 3 * GIB, 2 * GIB, 832 * 2**20, 3 * GIB)
