import os
import sys

import pytest
from ansible.errors import AnsibleLookupError

from ansible_collections.headroom.tensorflow.plugins.lookup.builders import choose_pattern
from ansible_collections.headroom.tensorflow.plugins.module_utils.host import packages
from ansible_collections.headroom.tensorflow.plugins.module_utils.host.cpu import instruction_sets_needed
from ansible_collections.headroom.tensorflow.plugins.module_utils.host.packages import choose_compiler
from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.observe import instance_type, observe
from ansible_collections.headroom.tensorflow.plugins.module_utils.system.network import network_settings
from ansible_collections.headroom.tensorflow.plugins.module_utils.tensorflow.releases import RELEASES
from tests.lab.engines import best_engine


def test_observing_reads_a_folder_that_does_not_exist_and_a_gpu(tmp_path, monkeypatch):
    driver = tmp_path / "nvidia-smi"
    driver.write_text("#!/bin/sh\necho 'NVIDIA A10G, 550.54.15, 8.6'\n")
    driver.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:/usr/bin:/bin")
    facts = observe(str(tmp_path / "a" / "b"), str(tmp_path / "swapfile"), sys.executable)
    assert facts.python.version == "{}.{}.{}".format(*sys.version_info)
    assert (facts.work.device, facts.work.writable, facts.work_used) == (tmp_path.stat().st_dev, True, 0)
    assert [(gpu.name, gpu.compute_capability) for gpu in facts.gpus] == [("NVIDIA A10G", "8.6")]
    assert os.listdir(tmp_path) == ["nvidia-smi"]


@pytest.mark.parametrize(
    ("vendor", "product", "expected"),
    [("Amazon EC2", "t3.micro", "t3.micro"), ("Xen", "HVM domU", None), ("QEMU", "pc-q35-7.2", None)],
)
def test_the_instance_type_comes_from_dmi(tmp_path, vendor, product, expected):
    (tmp_path / "sys_vendor").write_text(f"{vendor}\n")
    (tmp_path / "product_name").write_text(f"{product}\n")
    assert instance_type(tmp_path) == expected


@pytest.mark.parametrize(
    ("flags", "needed"),
    [
        (["-Wno-sign-compare -mavx"], ["avx"]),
        (["--copt=-msse4.2", "--copt=-mavx512vnni", "--copt=-mno-avx2", "-mtune=native"], ["avx512_vnni", "sse4_2"]),
        (["-march=x86-64-v2"], ["popcnt", "sse4_1", "sse4_2", "ssse3"]),
        (["-march=native"], ["avx", "avx2"]),
        (["--config=opt", "--define=a-mavx"], []),
    ],
)
def test_compiler_flags_name_what_the_cpu_needs(flags, needed):
    assert instruction_sets_needed(flags, ("avx", "avx2", "hypervisor")) == needed


def test_a_compiler_is_chosen_with_its_linker_or_not_at_all():
    jammy = {"clang-14", "lld-14", "llvm-14", "gcc-12", "g++-12", "clang-16"}
    assert choose_compiler(RELEASES[14].compilers, jammy) == ["clang-14", "lld-14", "llvm-14"]
    assert choose_compiler(RELEASES[19].compilers, jammy) == ["gcc-12", "g++-12"]
    assert choose_compiler(RELEASES[19].compilers, {"gcc-11", "g++-11"}) == []


@pytest.mark.parametrize(
    ("groups", "wanted", "pattern"),
    [
        ({"all": ["a"]}, None, "all"),
        ({"all": ["a", "b"], "tf_builders": ["b"]}, None, "tf_builders"),
        ({"all": ["a", "b"], "tf_builders": ["b"]}, "a", "a"),
        ({"all": ["a", "b", "c"]}, ["a", "c"], "a,c"),
    ],
)
def test_the_hosts_to_run_on(groups, wanted, pattern):
    assert choose_pattern(groups, wanted) == pattern


@pytest.mark.parametrize(
    ("groups", "wanted", "says"),
    [
        ({"all": []}, None, "-i ADDRESS,"),
        ({"all": ["a", "b"], "tf_builders": []}, None, "-e tf_hosts=a"),
        ({"all": ["a"]}, "typo", "matches no host"),
        ({"all": ["a"]}, "", "matches no host"),
    ],
)
def test_no_clear_host_is_an_error_that_says_what_to_type(groups, wanted, says):
    with pytest.raises(AnsibleLookupError, match=says):
        choose_pattern(groups, wanted)


@pytest.mark.parametrize(
    ("machine", "kvm", "cpuinfo", "engine"),
    [
        ("x86_64", True, "flags: fpu vmx", "kvm"),
        ("x86_64", True, "flags: fpu", "uml"),
        ("x86_64", False, "flags: svm", "uml"),
        ("aarch64", True, "", "kvm"),
        ("aarch64", False, "", "emulated"),
    ],
)
def test_the_lab_takes_the_fastest_engine_that_works(machine, kvm, cpuinfo, engine):
    assert best_engine(machine, kvm, cpuinfo) == engine


def test_network_settings_come_from_etc_environment_unless_the_session_has_its_own():
    saved = "PATH=/bin\n# no_proxy=old\nexport http_proxy=\"http://u:p@a:1\"\r\nHTTPS_PROXY='b'\n"
    assert network_settings(saved, {"HTTPS_PROXY": "c", "CC": "cc"}) == {
        "http_proxy": "http://u:p@a:1",
        "HTTPS_PROXY": "c",
    }


@pytest.mark.parametrize(
    ("on_offer", "wanted"),
    [({"clang-18", "lld-18", "llvm-18"}, ["clang-18", "lld-18", "llvm-18"]), (set(), [])],
)
def test_an_installed_compiler_with_a_known_fault_serves_only_if_apt_has_no_other(monkeypatch, on_offer, wanted):
    monkeypatch.setattr(packages, "read_installed", lambda: {"gcc-13", "g++-13"})
    monkeypatch.setattr(packages, "_on_offer", lambda: on_offer)
    assert packages.ensure_packages([], ["clang-18", "gcc-13"], 0, dry_run=True, last_resorts=["gcc-13"]) == wanted
