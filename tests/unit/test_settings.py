"""Settings as people type them, and the secrets among them."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ansible_collections.headroom.tensorflow.plugins.module_utils.build.request import resize_spec
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.catalog import InstanceType
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.choices import read_options, size_up
from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.redaction import mask
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.options import as_variables
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.reading import DECLARED, read_settings
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.secrets import known_secrets, without_secrets
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.spec import Recipe, Resources, Spec
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.variables import misspelt_names, split_values
from tests.lab import REPOSITORY

GIB = 2**30
CANARY = "c4nary/x"


def refusal_of(**variables):
    with pytest.raises(Refusal) as refusal:
        read_settings(variables)
    return str(refusal.value)


def test_a_variable_that_is_left_empty_has_its_default():
    empty, unset = read_settings(dict.fromkeys(DECLARED)), read_settings({})
    assert vars(empty) == vars(unset)
    assert (empty.build_env, empty.proxy, empty.artifacts_dir, empty.build_tools) == ({}, "", "artifacts", [])
    assert read_settings({"tf_work_dir": "/mnt/a", "tf_venv_dir": None}).venv_dir == "/mnt/a/venv"


def test_every_setting_is_used():
    sources = [*REPOSITORY.glob("plugins/**/*.py"), *REPOSITORY.glob("roles/*/tasks/*.yml")]
    code = "".join(path.read_text() for path in sources if path.name != "schema.py")
    assert [name for name in DECLARED if not re.search(rf"(settings|__tf)\.{name[3:]}\b|\"{name}\"", code)] == []


@pytest.mark.parametrize(
    ("variables", "says"),
    [
        ({"tf_work_dir": ""}, "tf_work_dir is empty. Give it a value, or leave it out to get ~/headroom."),
        ({"tf_work_dir": "$HOME/hr"}, "start it with ~"),
        ({"tf_build_flags": {"copt": "-O3"}}, "tf_build_flags must be a list."),
        ({"tf_build_flags": [{"--define": "a"}]}, "Put each item in quotes"),
        ({"tf_python": ["python3"]}, "tf_python must be text."),
        ({"tf_max_attempts": "many"}, "tf_max_attempts must be a whole number, and is 'many'."),
        ({"tf_progress_interval": 0}, "tf_progress_interval is 0. Give 1 or more."),
        ({"tf_recipe": "lite"}, "one of tensorflow, tflite, libtensorflow, tflite_c, custom"),
        ({"tf_build_env": {"CUDA": 9.10}}, "Put it in quotes"),
        ({"tf_build_flags": "--define=name=it's"}, "has a quote that is not closed"),
        ({"tf_swapfile_files": [{"paht": "/a"}]}, "paht"),
        ({"tf_source_repo": "https://me:12/ab@host/a.git"}, "%2F"),
    ],
)
def test_a_mistake_gets_one_sentence(variables, says):
    assert says in refusal_of(**variables)


def test_all_mistakes_are_told_together():
    said = refusal_of(tf_jobs="two", tf_governor="maybe", tf_source_ref=2.20, tf_remote_cache="cache:1")
    assert [name in said for name in ("tf_jobs", "tf_governor", "tf_source_ref", "tf_remote_cache")] == [True] * 4


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text("a1 ,[]'\"=:/@${}-\\\n", max_size=12)


@settings(derandomize=True, deadline=None, max_examples=600, database=None)
@given(
    st.sampled_from(sorted(DECLARED)),
    st.recursive(
        SCALARS,
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text("a ", max_size=2), inner, max_size=2),
        max_leaves=3,
    ),
)
def test_any_value_is_either_taken_or_refused_by_name(name, value):
    try:
        taken = read_settings({name: value})
    except Refusal as refusal:
        assert name in str(refusal)  # noqa: PT017
    else:  # The host reads the same variables again.
        assert repr(vars(read_settings(json.loads(json.dumps(taken.given))))) == repr(vars(taken))


@pytest.mark.parametrize(
    ("name", "typed", "items"),
    [
        ("build_targets", "a,b", ["a", "b"]),
        ("build_targets", "a, b,", ["a", "b"]),
        ("build_targets", "//a:b,//c:d", ["//a:b", "//c:d"]),
        ("build_targets", "[a, 'b,c']", ["a", "b,c"]),
        ("build_targets", "[2.20, no]", ["2.20", "no"]),
        ("ec2_ssh_from", "10.0.0.1/32,10.0.0.2/32", ["10.0.0.1/32", "10.0.0.2/32"]),
        ("build_flags", "--config=opt,--copt=-O3", ["--config=opt", "--copt=-O3"]),
        ("build_flags", "--config=opt, -k", ["--config=opt", "-k"]),
        ("build_flags", "--linkopt=-Wl,--as-needed,-z,now", ["--linkopt=-Wl,--as-needed,-z,now"]),
        ("build_flags", "--repo_env=CAPABILITIES=7.5,8.0 '--y=c d'", ["--repo_env=CAPABILITIES=7.5,8.0", "--y=c d"]),
        ("wheel_packages", "numpy>=1,<2", ["numpy>=1,<2"]),
        ("wheel_packages", "numpy >= 1, < 2, six", ["numpy>=1,<2", "six"]),
        ("venv_packages", "jax[cpu,k8s],six", ["jax[cpu,k8s]", "six"]),
        ("extra_packages", 'six; python_version < "4"', ['six; python_version < "4"']),
        ("configure_command", "sh args.sh --languages c,cxx", ["sh", "args.sh", "--languages", "c,cxx"]),
        ("package_command", "sh -c 'echo a,b' \"c, d\"", ["sh", "-c", "echo a,b", "c, d"]),
        ("package_command", ["make", "-j", 4], ["make", "-j", "4"]),
    ],
)
def test_a_list_as_it_is_typed(name, typed, items):
    assert getattr(read_settings({f"tf_{name}": typed}), name) == items


@pytest.mark.parametrize(
    ("argument", "shown"),
    [
        ("tf_build_flags=--copt=-mavx2 --copt=-mfma", '{"tf_build_flags": "--copt=-mavx2 --copt=-mfma"}'),
        ("tf_jobs=2 tf_venv_packages=numpy==1.26 six==1.16", '{"tf_venv_packages": "numpy==1.26 six==1.16"}'),
        ("tf_configure_command=sh configure.sh", '{"tf_configure_command": "sh configure.sh"}'),
        ("tf_build_env=A=1 TOKEN=canary", '{"tf_build_env": "..."}'),
        ("tf_build_flags='--copt=-mavx2 --copt=-mfma' tf_jobs=2 mine=1", None),
        ('{"tf_build_flags": "-k -s"}', None),
        ("mine=a b", None),
    ],
)
def test_a_value_that_dash_e_has_cut_is_refused_with_the_right_quoting(argument, shown):
    assert [str(refusal).partition(" -e ")[2] for refusal in split_values([argument])] == (
        [f"'{shown}'"] if shown else []
    )


def test_a_near_miss_is_a_typo_and_the_users_own_names_are_not():
    variables = {
        **dict.fromkeys(["tf_sourc_ref", "tf-jobs", "tf_jobs", "tf_state_bucket", "jobs", "tf_source_refs"], "a"),
        "tf_source_repo": "{{ tf_source_refs }}",
        "tf_built": {"changed": False},
        "tf_swaps": {"changed": False},
    }
    assert [str(refusal).partition("?")[0] for refusal in misspelt_names(variables)] == [
        "Nothing reads tf-jobs. Did you mean tf_jobs",
        "Nothing reads tf_sourc_ref. Did you mean tf_source_ref",
    ]


@pytest.mark.parametrize(
    "variables",
    [
        {"tf_source_repo": f"https://me:{CANARY}@host/a.git"},
        {"tf_bazel_mirror": f"https://me:{CANARY}@host"},
        {"tf_bazelisk_mirror": f"https://me:{CANARY}@host"},
        {"tf_remote_password": CANARY},
        {"tf_remote_headers": {"X-Key": f"Bearer {CANARY}"}},
        {"tf_build_env": {"API_TOKEN": CANARY}},
        {"tf_build_env": f"PIP_INDEX_URL=https://me:{CANARY}@host/simple"},
        {"tf_configure_answers": {"LICENSE_KEY": CANARY}},
        {"tf_build_flags": [f"--remote_header=x-api={CANARY}"]},
        {"tf_build_flags": f"--repo_env=GITHUB_TOKEN={CANARY}"},
        *({name: [f"a @ git+https://me:{CANARY}@host/a.git"]} for name in ("tf_venv_packages", "tf_wheel_packages")),
        {"tf_extra_packages": f"https://me:{CANARY}@host/a.whl"},
    ],
)
def test_a_secret_is_known_and_does_not_print(variables):
    taken = read_settings(variables)
    assert "c4nary" not in f"{taken} {taken.source_repo} {taken.build_env} {without_secrets(taken)}"
    assert mask(f"a tool printed {CANARY} here", known_secrets(taken)) == "a tool printed *** here"


@pytest.mark.parametrize(
    ("variables", "says"),
    [
        ({"tf_package_command": ["upload", f"--token={CANARY}"]}, "Pass it in tf_build_env"),
        ({"tf_slurm_options": [f"--export=PASSWORD={CANARY}"]}, "process list"),
        ({"tf_verify_code": f"fetch('https://me:{CANARY}@host/a')"}, "manifest"),
        ({"tf_proxy": f"http://me:{CANARY}@proxy"}, "/etc/environment"),
        ({"tf_remote_cache": f"https://me:{CANARY}@cache"}, "tf_remote_password"),
        ({"tf_remote_cache": "http://cache.example", "tf_remote_password": CANARY}, "tf_allow_cleartext"),
        ({"tf_remote_executor": "grpc://10.0.0.2", "tf_remote_headers": {"a": CANARY}}, "tf_allow_cleartext"),
        ({"tf_source_repo": f"http://me:{CANARY}@git.example/a"}, "tf_allow_cleartext"),
        ({"tf_remote_headers": [CANARY]}, "must be a mapping"),
    ],
)
def test_a_secret_that_would_show_is_refused_without_showing_it(variables, says):
    said = refusal_of(**variables)
    assert (says in said, "c4nary" in said) == (True, False)


@pytest.mark.parametrize(
    "variables",
    [
        {"tf_remote_cache": "http://127.0.0.1:9", "tf_remote_password": CANARY},
        {"tf_remote_cache": "http://cache.example"},
        {"tf_remote_cache": "http://cache.example", "tf_remote_password": CANARY, "tf_allow_cleartext": "yes"},
        {"tf_package_command": ["sh", "-c", "upload --token=$TOKEN --sort-key=name"]},
        {"tf_verify_code": "tokenize(pad_token='[PAD]')"},
    ],
)
def test_what_exposes_no_secret_is_taken(variables):
    assert read_settings(variables).given == variables


def test_a_launch_accepts_a_host_whose_heavy_steps_run_elsewhere():
    large = InstanceType("m7i.large", "x86_64", 2, 4 * GIB, False)
    with pytest.raises(Refusal, match="one heavy compile"):
        size_up(large, read_options({"swap": "never"}))
    asked = {"tf_swap": "never", "tf_remote_executor": "grpc://executor.invalid"}
    assert size_up(large, read_options(asked)).advice.startswith("Build")


def test_a_resumed_build_takes_the_users_limits_and_keeps_its_estimates():
    fixed = {"recipe": "custom", "jobs": 1, "job_memory": GIB, "compile_memory": 3 * GIB}
    stored = Spec(Recipe([], "", ""), Resources(1, GIB, GIB, GIB, 3 * GIB), "bazel", fixed=fixed)
    variables = {"tf_memory_limit": "3GiB", "tf_bazel_heap": "832MiB", "tf_jobs": 7}
    resumed = resize_spec(stored, read_settings(as_variables({"jobs": "5", "heap": "auto", "settings": variables})))
    assert resumed.resources == Resources(5, 3 * GIB, 2 * GIB, 832 * 2**20, 3 * GIB)
