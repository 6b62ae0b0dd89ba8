"""Which package, whether a wheel fits, and what to launch."""

import subprocess

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2 import choices
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.catalog import InstanceType
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.keys import choose_key
from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.host.facts import Gpu, Python
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.plan import make_plan
from ansible_collections.headroom.tensorflow.plugins.module_utils.results.fit import (
    Needs,
    find_wheel,
    incompatibilities,
    read_needs,
)
from ansible_collections.headroom.tensorflow.plugins.module_utils.sizes import GIB
from ansible_collections.headroom.tensorflow.plugins.module_utils.tensorflow.official import choose_requirement
from tests.unit.fleet.wheels import make_wheel
from tests.unit.plan.shapes import INSTANCES, shape

GPU = (Gpu("Tesla T4", "550.54", "7.5"),)
PYTHON_39, PYTHON_312 = Python("/usr/bin/python3", "3.9.2"), Python("/opt/python3.12", "3.12.3")


@pytest.mark.parametrize(
    ("facts", "version", "gpu", "requirement"),
    [
        (shape("t3.large"), "v2.21.0", None, "tensorflow-cpu==2.21.0"),
        (shape("t4g.medium"), "2.19", None, "tensorflow==2.19.1"),
        (shape("t3.large", gpus=GPU), "2.21.0", None, "tensorflow[and-cuda]==2.21.0"),
        (shape("t3.large", gpus=GPU), "2.21.0", False, "tensorflow-cpu==2.21.0"),
        (shape("t3.large"), "2.21.0", True, "tensorflow[and-cuda]==2.21.0"),
        (shape("t4g.medium", gpus=GPU), "2.21.0", None, "tensorflow==2.21.0"),
        (shape("t3.large", python=PYTHON_39), "auto", None, "tensorflow-cpu==2.20.0"),
        (shape("t3.large", glibc="2.26"), "auto", None, "tensorflow-cpu==2.20.0"),
        (shape("t3.large"), "2.99.0-rc1", None, "tensorflow-cpu==2.99.0rc1"),
    ],
)
def test_the_official_package(facts, version, gpu, requirement):
    assert choose_requirement(facts, version, gpu) == requirement


@pytest.mark.parametrize(
    ("facts", "version", "gpu", "words"),
    [
        (
            shape("t3.large", python=PYTHON_39, pythons=(PYTHON_39, PYTHON_312)),
            *("2.21.0", None, "x86_64 wheels for Python 3.10 to 3.13.* is 3.9.2.*to 2.20.0.*/opt/python3.12"),
        ),
        (shape("t3.large", python=Python("python3", "3.99.0")), "auto", None, "is 3.99.0. Set tf_python"),
        (shape("t3.large", architecture="ppc64le"), "auto", None, "this host is ppc64le"),
        (shape("t3.large", cpu_flags=("sse2",)), "auto", None, "AVX"),
        (shape("t3.large", glibc=""), "auto", None, "another C library"),
        (shape("t3.large", glibc="2.26"), "2.21.0", None, "needs glibc 2.27"),
        (shape("t4g.medium"), "auto", True, "on aarch64"),
        (shape("t3.large"), 2.2, None, "a whole version"),
    ],
)
def test_no_official_package_is_explained(facts, version, gpu, words):
    with pytest.raises(Refusal, match=words):
        choose_requirement(facts, version, gpu)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({}, None),
        ({"glibc": "2.34"}, None),
        ({"glibc": "2.4"}, "needs glibc 2.34"),
        ({"glibc": ""}, "has none"),
        ({"architecture": "aarch64", "cpu_flags": ()}, "this host is aarch64"),
        ({"cpu_flags": ("avx",)}, "lacks avx2, so"),
        ({"python": PYTHON_39, "pythons": (PYTHON_39, PYTHON_312)}, "Set tf_python to /opt/python3.12"),
        ({"python": None}, "is missing"),
        ({"free_gib": 0.5}, "512 MiB free"),
    ],
)
def test_a_wheel_is_held_against_the_host(changes, words):
    found = list(
        incompatibilities(Needs("x86_64", "3.12", "2.34", ("avx", "avx2"), GIB), shape("t3.large", **changes), {})
    )
    assert [words in reason for reason in found] == ([True] if words else [])


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda wheel, _: wheel.write_bytes(wheel.read_bytes()[:-1]), "wrong_hash"),
        (lambda _, manifest: manifest.unlink(), "not_found"),
        (lambda _, manifest: manifest.write_text("[]"), "invalid_manifest"),
        (lambda _, manifest: manifest.write_text('{"format": 2}'), "newer_format"),
    ],
)
def test_a_wheel_is_held_against_its_manifest(tmp_path, damage, reason):
    wheel = make_wheel(tmp_path, cpu_flags=["fma"])
    assert read_needs(wheel).cpu_flags == ("fma",)
    damage(wheel, wheel.with_suffix(".whl.json"))
    with pytest.raises(Refusal) as refusal:
        read_needs(wheel)
    assert refusal.value.reason == reason


def test_only_a_lone_wheel_need_not_be_named(tmp_path):
    wheel = make_wheel(tmp_path / "one")
    assert find_wheel("", tmp_path) == wheel
    make_wheel(tmp_path / "two")
    with pytest.raises(Refusal, match="holds 2"):
        find_wheel("", tmp_path)


@pytest.mark.parametrize("name", INSTANCES)
@pytest.mark.parametrize("given", [{}, {"recipe": "custom"}, {"disk_needed": "200GiB", "swap": "32GiB"}])
def test_the_build_accepts_the_volume_that_a_launch_chooses(name, given):
    (cpus, gib), wishes = INSTANCES[name], choices.read_options(given)
    volume = choices.size_up(InstanceType(name, "x86_64", cpus, gib * GIB, False), wishes).volume_gib
    assert not make_plan(shape(name, free_gib=volume * 0.96 - 5), wishes).blockers
    assert make_plan(shape(name, free_gib=volume * 0.9 - 10), wishes).blockers


def test_ssh_ranges():
    assert choices.parse_ranges(["203.0.113.7, 198.51.100.0/24"]) == {"203.0.113.7/32", "198.51.100.0/24"}
    for bad in ("", "0.0.0.0/0", "203.0.113.7/24", "home", "2001:db8::/32"):
        with pytest.raises(Refusal, match="tf_ec2_ssh_from"):
            choices.parse_ranges([bad])


@pytest.mark.parametrize(
    ("given", "architecture"),
    [
        ({}, "x86_64"),
        ({"tf_cpu_flags": "-mcpu=neoverse-v1"}, "arm64"),
        ({"tf_build_flags": ["--copt=-march=armv8.2-a"]}, "arm64"),
        ({"tf_build_flags": ["--config=elinux_aarch64", "--copt=-march=armv8.2-a"]}, "x86_64"),
    ],
)
def test_the_builds_flags_choose_the_architecture(given, architecture):
    assert choices.choose_architecture("auto", given) == architecture


@pytest.fixture
def keys(tmp_path, monkeypatch):
    """Two keys, with no agent and no usual key. ssh reads the real home, so its configuration names none."""
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    for name, passphrase in {"plain": "", "locked": "a passphrase"}.items():
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", passphrase, "-f", tmp_path / name], check=True)
    return {name: " ".join((tmp_path / f"{name}.pub").read_text().split()[:2]) for name in ("plain", "locked")}


def test_the_key_that_is_sent_is_the_one_that_ssh_will_offer(tmp_path, keys):
    plain, locked = str(tmp_path / "plain"), str(tmp_path / "locked")
    assert choose_key(None, locked) == (keys["locked"], locked)
    assert choose_key(f"{plain}.pub", None, "-F /dev/null") == (keys["plain"], plain)
    assert choose_key(None, None, f"-F /dev/null -i {plain}") == (keys["plain"], "")
    (tmp_path / "plain.pub").unlink()  # as a .pem file from AWS has none
    assert choose_key(None, plain).public == keys["plain"]


@pytest.mark.parametrize(
    ("public", "private", "words"),
    [("locked.pub", "plain", "is not the public half"), ("alone.pub", None, "--private-key"), (None, "open", "chmod")],
)
def test_a_key_that_could_not_log_in_is_refused(tmp_path, keys, public, private, words):
    (tmp_path / "alone.pub").write_text(keys["plain"])
    (tmp_path / "open").write_text((tmp_path / "plain").read_text())
    with pytest.raises(Refusal, match=words):
        choose_key(public and str(tmp_path / public), private and str(tmp_path / private), "-F /dev/null")
