"""CUDA, other architectures, a user's toolchain, no root and Slurm: the decisions."""

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.build.toolchain import with_own_toolchain
from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.host.facts import Gpu, Python
from ansible_collections.headroom.tensorflow.plugins.module_utils.host.slurm import allocation
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.options import PlanOptions
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.plan import make_plan
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.table import as_result
from ansible_collections.headroom.tensorflow.plugins.module_utils.sizes import GIB
from ansible_collections.headroom.tensorflow.plugins.module_utils.tensorflow.cuda import Cuda
from ansible_collections.headroom.tensorflow.plugins.module_utils.tensorflow.recipe import (
    Builder,
    complete,
    read_checkout,
)
from ansible_collections.headroom.tensorflow.plugins.module_utils.tensorflow.releases import RELEASES
from ansible_collections.headroom.tensorflow.plugins.module_utils.venv.extras import output_of, tensorboard_requirements
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.spec import Recipe
from tests.unit.build.checkouts import write_checkout
from tests.unit.plan.shapes import shape

PROGRAMS = {name: f"/usr/bin/{name}" for name in ("patchelf", "rsync", "gcc")}
A10G = Cuda(("compute_86",))
DEVICES = ("/dev/nvidia-uvm", "/dev/nvidia0", "/dev/nvidiactl")


def recipe_for(folder, minor, cuda, **given):
    checkout = read_checkout(write_checkout(folder, minor))
    return complete(Recipe([], "", "python", **given), checkout, Builder("3.11", PROGRAMS), cuda)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ([8.6, "sm_90", 12.0], ("compute_86", "sm_90", "compute_120")),
        ("7.5, 7.5,compute_80", ("compute_75", "compute_80")),
        (9.0, ("compute_90",)),
        ([], ("compute_89",)),
    ],
)
def test_capabilities_are_given_or_detected(typed, meant):
    assert Cuda.parse({"capabilities": typed}, detected=["8.9", "8.9"]).capabilities == meant


@pytest.mark.parametrize("typed", ["8,6", "86", "8.5", "sm86x", "3.0", "ampere", []])
def test_a_bad_or_unknown_capability_is_refused(typed):
    with pytest.raises(Refusal, match="compute capability"):
        Cuda.parse({"capabilities": typed})


def test_a_version_that_yaml_has_rounded_is_refused():
    with pytest.raises(Refusal, match="quoted"):
        Cuda.parse({"capabilities": "8.6", "cudnn_version": 9.1})


@pytest.mark.parametrize("minor", [minor for minor in RELEASES if minor >= 18])
def test_hermetic_cuda_ends_with_cuda_wheel_after_the_users_configs(tmp_path, minor):
    recipe = recipe_for(tmp_path, minor, Cuda(("sm_86",), "12.5.1"), flags=["--config=cuda_clang"])
    assert recipe.flags[-4:] == [
        "--config=cuda_clang",
        "--repo_env=HERMETIC_CUDA_VERSION=12.5.1",
        "--repo_env=HERMETIC_CUDA_COMPUTE_CAPABILITIES=sm_86",
        "--config=cuda_wheel",
    ]
    assert recipe.configure_answers["TF_NEED_CUDA"] == "1"
    with pytest.raises(Refusal, match="three parts"):
        recipe_for(tmp_path, minor, Cuda(("sm_86",), "12.5"))


@pytest.mark.parametrize("minor", [minor for minor in RELEASES if minor < 18])
def test_earlier_releases_take_a_local_toolkit_and_cudnn(tmp_path, minor):
    cuda = Cuda(("compute_80",), toolkit=str(tmp_path / "cuda"), cudnn=str(tmp_path / "cudnn"))
    for part in ("cuda/bin/nvcc", "cudnn/include/cudnn.h"):
        with pytest.raises(Refusal, match=part.partition("/")[2]):
            recipe_for(tmp_path, minor, cuda)
        (tmp_path / part).parent.mkdir(parents=True)
        (tmp_path / part).touch()
    recipe = recipe_for(tmp_path, minor, cuda)
    assert recipe.configure_answers["TF_CUDA_PATHS"] == f"{cuda.toolkit},{cuda.cudnn},/usr"
    assert {f"{cuda.toolkit}/lib64", f"{cuda.cudnn}/lib"} <= set(recipe.environment["LD_LIBRARY_PATH"].split(":"))
    assert not any("cuda_wheel" in flag or "HERMETIC_CUDA" in flag for flag in recipe.flags)


@pytest.mark.parametrize(
    ("cuda", "given"),
    [
        (None, {"flags": ["--config=cuda"]}),
        (None, {"flags": ["--config", "release_gpu_linux"]}),
        (None, {"configure_answers": {"TF_NEED_CUDA": "y"}}),
        (A10G, {"flags": ["--config=release_cpu_linux"]}),
        (A10G, {"configure_answers": {"TF_NEED_CUDA": "0"}}),
        (A10G, {"configure_answers": {"TF_NEED_ROCM": "1"}}),
    ],
)
def test_cpu_and_gpu_flags_never_mix(tmp_path, cuda, given):
    with pytest.raises(Refusal, match="set tf_cuda to"):
        recipe_for(tmp_path, 21, cuda, **given)


@pytest.mark.parametrize(
    ("driver", "changes", "says"),
    [
        ("470.256.02", {}, "525.60.13 or newer"),
        ("550.54.15", {"gpu_devices": DEVICES[1:]}, "/dev/nvidia-uvm is missing, so CUDA cannot start. Run `sudo"),
        ("550.54.15", {"gpu_devices": DEVICES[1:], "container": "docker"}, "--gpus all"),
    ],
)
def test_a_gpu_that_could_not_verify_the_wheel_stops_the_plan(driver, changes, says):
    facts = shape("m7i.xlarge", **{"gpus": (Gpu("A10G", driver, "8.6"),), "gpu_devices": DEVICES, **changes})
    (blocker,) = make_plan(facts, PlanOptions(cuda=A10G)).blockers
    assert says in blocker
    assert make_plan(facts, PlanOptions()).blockers == ()


def test_the_builder_needs_no_gpu():
    plan = make_plan(shape("m7i.xlarge"), PlanOptions(cuda=A10G))
    assert (plan.blockers, plan.official_wheel) == ((), "tensorflow[and-cuda]==2.21.0")
    assert make_plan(shape("m7g.xlarge"), PlanOptions(cuda=A10G)).official_wheel is None


@pytest.mark.parametrize(("bazel", "compiler"), [(False, False), (True, False), (False, True), (True, True)])
def test_power_takes_both_a_bazel_and_a_compiler(bazel, compiler):
    plan = make_plan(shape("m7i.xlarge", architecture="ppc64le"), PlanOptions(own_bazel=bazel, own_compiler=compiler))
    assert bool(plan.blockers) != (bazel and compiler)


def test_without_root_all_that_is_missing_is_listed_at_once():
    facts = shape("m7i.xlarge", lacking=("git", "patchelf", "rsync", "g++", "python3-venv"))
    (blocker,) = make_plan(facts, PlanOptions(ref="v2.18.1", root=False)).blockers
    assert "git, patchelf, g++, python3-venv." in blocker
    assert make_plan(facts, PlanOptions(ref="v2.18.1")).blockers == ()


def test_a_small_login_node_does_not_size_or_block_a_slurm_job():
    wishes = PlanOptions(root=False, slurm=True, heap=3 * GIB)
    result = as_result(make_plan(shape("t3.micro"), wishes), wishes)
    assert (result["blockers"], result["swap_files"]) == ([], [])
    assert [result["sizing"][name] for name in ("jobs", "memory_limit", "heap")] == ["auto", "auto", f"{3 * GIB}B"]


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        ({"SLURM_CPUS_ON_NODE": "4", "SLURM_MEM_PER_NODE": "8192"}, (4, 8 * GIB)),
        ({"SLURM_CPUS_ON_NODE": "4", "SLURM_MEM_PER_CPU": "1024"}, (4, 4 * GIB)),
        ({"SLURM_CPUS_ON_NODE": "4"}, (4, None)),
        ({}, None),
    ],
)
def test_an_allocation_is_read_from_slurms_variables(environment, expected):
    assert allocation(environment) == expected


def test_a_vendors_compiler_and_flags_become_bazels(tmp_path):
    (tmp_path / "xlc").touch(mode=0o755)
    environment = {"PATH": str(tmp_path), "CC": "xlc -q64", "CXXFLAGS": "'-DA=b c'", "LDFLAGS": "-lm"}
    recipe = with_own_toolchain(Recipe([], "", "python", flags=["--mine"], environment=environment))
    assert recipe.environment["CC"] == str(tmp_path / "xlc")
    assert {"--conlyopt=-q64", "--host_conlyopt=-q64", "--cxxopt=-DA=b c", "--linkopt=-lm"} < set(recipe.flags)
    assert recipe.flags[-1] == "--mine"
    with pytest.raises(Refusal, match="CXX in tf_build_env is xlC"):
        with_own_toolchain(Recipe([], "", "python", environment={**environment, "CXX": "xlC"}))


def test_tools_are_single_targets():
    assert [output_of(label) for label in ("//a/b:c", "//a/b", "//:c")] == ["a/b/c", "a/b/b", "c"]
    for label in ("//a/...", "//a:all", "@other//a:b", "tool"):
        with pytest.raises(Refusal, match="not one target"):
            output_of(label)


def test_tensorboard_follows_tensorflows_minor_version():
    assert tensorboard_requirements("2.21.0") == ["tensorboard~=2.21.0"]
    assert tensorboard_requirements("2.19.1+mine")[0] == "tensorboard~=2.19.0"


def test_the_plan_advises_no_cuda_package_that_the_official_playbook_refuses():
    python = Python("/usr/bin/python3", "3.10.12")
    facts = shape("m7i.xlarge", python=python)
    assert make_plan(facts, PlanOptions(ref="v2.13.1", cuda=A10G)).official_wheel is None
    assert make_plan(facts, PlanOptions(ref="v2.14.1", cuda=A10G)).official_wheel == "tensorflow[and-cuda]==2.14.1"


@pytest.mark.parametrize(
    ("ref", "cuda", "says"),
    [
        ("v2.21.0", Cuda(("sm_100",)), "needs CUDA 12.8"),
        ("v2.21.0", Cuda(("sm_100",), "12.8.0"), ""),
        ("v2.21.0", Cuda(("sm_121",), "12.8.0"), "needs CUDA 12.9"),
        ("v2.18.1", Cuda(("sm_37",)), "no longer compiles"),
        ("v2.21.0", Cuda(("sm_70",), "13.0.0"), "no longer compiles"),
    ],
)
def test_a_capability_needs_a_cuda_that_can_compile_for_it(ref, cuda, says):
    blockers = make_plan(shape("m7i.xlarge"), PlanOptions(ref=ref, cuda=cuda)).blockers
    assert [says in blocker for blocker in blockers] == ([True] if says else [])
