"""The readers of /proc, /sys and file headers, on files that the tests lay out."""

import os
import sys
from pathlib import Path

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.sizes import KIB, MIB
from ansible_collections.headroom.tensorflow.plugins.module_utils.swap.access import exclusive
from ansible_collections.headroom.tensorflow.plugins.module_utils.swap.folder import is_instance_store
from ansible_collections.headroom.tensorflow.plugins.module_utils.swap.header import is_ours, parse_header
from ansible_collections.headroom.tensorflow.plugins.module_utils.swap.hibernation import parse_resume_offsets
from ansible_collections.headroom.tensorflow.plugins.module_utils.system.cgroup import (
    CgroupLimits,
    cgroup_limits,
    confined_bytes,
)
from ansible_collections.headroom.tensorflow.plugins.module_utils.system.container import detect_container
from ansible_collections.headroom.tensorflow.plugins.module_utils.system.durable import replace_file, staging_path
from ansible_collections.headroom.tensorflow.plugins.module_utils.system.meminfo import MemInfo, parse_meminfo
from ansible_collections.headroom.tensorflow.plugins.module_utils.system.mounts import mount_holding, parse_mounts
from ansible_collections.headroom.tensorflow.plugins.module_utils.system.swaps import SwapArea, parse_swaps


def lay_out(root: Path, files: dict[str, object]) -> Path:
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{content}\n")
    return root


def first_page(page_size: int, label: bytes, signature: bytes = b"SWAPSPACE2") -> bytes:
    numbers = b"".join(number.to_bytes(4, sys.byteorder) for number in (1, 99, 0))
    return (bytes(1024) + numbers + bytes(range(16)) + label).ljust(page_size - 10, b"\0") + signature


@pytest.mark.parametrize("page_size", [4 * KIB, 16 * KIB, 64 * KIB])
def test_version_1_of_the_label_is_ours_at_any_page_size(page_size):
    header = parse_header(first_page(page_size, b"headroom.swap.1"))
    assert (header.ours, header.size) == (True, 100 * page_size)


@pytest.mark.parametrize(
    "content", [b"", b"headroom.swap.1", first_page(4096, b""), first_page(4096, b"headroom.swap.2")], ids=len
)
def test_other_files_are_not_ours(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    assert not is_ours(str(tmp_path / "file"))


def test_meminfo():
    text = (
        "MemTotal: 1000 kB\nMemFree: 10 kB\nMemAvailable: 600 kB\nSwapTotal: 8 kB\nSwapFree: 4 kB\nHugePages_Total: 0"
    )
    assert parse_meminfo(text) == MemInfo(1000 * KIB, 600 * KIB, 8 * KIB, 4 * KIB)


def test_swaps():
    text = "Filename\tType\tSize\tUsed\tPriority\n/my\\040swap     file\t\t1020\t\t4\t\t-2\n"
    assert parse_swaps(text) == (SwapArea("/my swap", "file", 1020 * KIB, 4 * KIB, -2),)


@pytest.mark.parametrize(
    ("path", "fstype"),
    [("/", "ext4"), ("/data2/f", "ext4"), ("/data/f", "tmpfs"), ("/data/hidden/f", "tmpfs"), ("/a - b/f", "zfs")],
)
def test_the_mount_that_holds_a_path(path, fstype):
    mounts = parse_mounts(
        "5 2 0:5 / /a\\040-\\040b rw - zfs  rw\n"
        "2 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw\n"
        "3 2 8:2 / /data rw - xfs /dev/sda2 rw\n"
        "4 3 8:3 / /data/hidden rw - btrfs /dev/sda3 rw\n"
        "6 3 0:6 / /data rw - tmpfs none rw\n"
    )
    assert mount_holding(path, mounts).fstype == fstype


def test_cgroup_v2_limits_include_ancestors(tmp_path):
    lay_out(
        tmp_path, {"a/memory.max": 100, "a/memory.swap.max": "max", "a/b/memory.max": 500, "a/b/memory.swap.max": 0}
    )
    mounts = parse_mounts(f"9 1 0:9 / {tmp_path} rw - cgroup2 cgroup2 rw\n")
    assert cgroup_limits("0::/a/b\n", mounts) == CgroupLimits(memory=100, swap=0)
    assert cgroup_limits("0::/\n", mounts) == CgroupLimits()


@pytest.mark.parametrize(("with_swap", "swap"), [(150, 50), (2**63 - 4096, None)])
def test_cgroup_v1_limits_as_a_container_sees_them(tmp_path, with_swap, swap):
    lay_out(tmp_path, {"memory.limit_in_bytes": 100, "memory.memsw.limit_in_bytes": with_swap})
    mounts = parse_mounts(f"9 1 0:9 /docker/abc {tmp_path} rw - cgroup cgroup rw,memory\n")
    assert cgroup_limits("4:memory:/docker/abc\n0::/\n", mounts) == CgroupLimits(100, swap)


def test_only_what_exceeds_a_cgroups_limit_is_confined(tmp_path):
    def group(name, limit, resident, swapped):
        stat = f"active_file {10 * MIB}\ninactive_file 0"
        sizes = {"max": limit, "current": resident * MIB, "swap.current": swapped * MIB, "stat": stat}
        return {f"{name}/memory.{key}": value for key, value in sizes.items()}

    groups = group("a", "max", 200, 320) | group("a/tight", 100 * MIB, 100, 300) | group("a/roomy", 900 * MIB, 100, 20)
    assert confined_bytes(lay_out(tmp_path, groups)) == 300 * MIB


@pytest.mark.parametrize(
    ("files", "manager"),
    [
        ({}, None),
        ({".dockerenv": ""}, "docker"),
        ({"run/systemd/container": "lxc"}, "lxc"),
        ({"proc/vz/x": ""}, "openvz"),
        ({"proc/vz/x": "", "proc/bc/x": ""}, None),
    ],
)
def test_containers(tmp_path, files, manager):
    assert detect_container(lay_out(tmp_path, files)) == manager


@pytest.mark.parametrize(
    ("model", "erased"), [("Amazon EC2 NVMe Instance Storage        ", True), ("Amazon Elastic Block Store", False)]
)
def test_instance_store_is_found_under_raid_and_partitions(tmp_path, model, erased):
    lay_out(tmp_path, {"nvme1n1/device/model": model, "nvme1n1/nvme1n1p1/partition": 1})
    (tmp_path / "md0/slaves").mkdir(parents=True)
    (tmp_path / "md0/slaves/nvme1n1p1").symlink_to(tmp_path / "nvme1n1/nvme1n1p1")
    assert is_instance_store(tmp_path / "md0") is erased


def test_resume_offsets():
    settings = 'ro resume_offset=34816\n# resume_offset=5\nRESUME_OFFSET="77"\nresume_offset=0\n'
    assert parse_resume_offsets(settings) == {34816, 77}


def test_replacing_a_file_clears_up_after_a_killed_writer(tmp_path):
    path = tmp_path / "table"
    Path(staging_path(str(path))).write_text("half")
    replace_file(str(path), b"whole")
    assert (os.listdir(tmp_path), path.read_bytes(), path.stat().st_mode) == (["table"], b"whole", 0o100644)


def test_the_wait_for_the_lock_ends(tmp_path):
    lock = str(tmp_path / "lock")
    with exclusive(lock), pytest.raises(Refusal, match="Another run"), exclusive(lock, patience_seconds=0):
        pass
