"""`make bench-zswap`: one of TensorFlow's kernels, compiled in too little memory, with zswap off and on.

The guest's swap is throttled to the baseline of an EBS gp3 volume: 3,000 operations and 125 MiB a second.
"""

import subprocess
import tempfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

from tests.lab import Guest, boot
from tests.tensorflow.kernels import COMPILER, KERNELS, compile_command
from tests.tensorflow.source import tensorflow_tree

KERNEL = "reduction_ops_min.cc"  # It needs about 660 MiB.
GUEST_MIB = 2048
LIMITS_MIB = (550, 400)
RUNS = 3
LONGEST_SECONDS = 600
GP3 = {"IOReadIOPSMax": 3000, "IOWriteIOPSMax": 3000, "IOReadBandwidthMax": "131M", "IOWriteBandwidthMax": "131M"}
PAGES_TO_AND_FROM_DISK = "awk '/^pswp(in|out)/ {pages += $2} END {print pages}' /proc/vmstat"
ZSWAP = "/sys/module/zswap/parameters"
DEFAULT_POOL_PERCENT = 20


class Compile(NamedTuple):
    seconds: float
    disk_mib: int


def compile_once(guest: Guest, limit_mib: int, zswap: bool) -> Compile:
    assert not guest.module("tf_swap_tuning", {"zswap": zswap})["failed"]
    # The limit stands for a small host's RAM, so the pool gets the share of it that it would have there.
    guest.run(f"echo {round(DEFAULT_POOL_PERCENT * limit_mib / GUEST_MIB)} > {ZSWAP}/max_pool_percent")
    throttle = " ".join(f"-p '{name}={guest.spare_disks[0]} {value}'" for name, value in GP3.items())
    unit = f"systemd-run --quiet --wait -p MemoryMax={limit_mib}M -p RuntimeMaxSec={LONGEST_SECONDS} {throttle}"
    command = f"{COMPILER} -std=c++17 -O2 -fPIC -mavx -fno-exceptions -ftemplate-depth=900 -w -c /kernel.ii -o /out"
    done = guest.run(
        f"{PAGES_TO_AND_FROM_DISK}; TIMEFORMAT=%R; time {unit} {command} || echo failed; {PAGES_TO_AND_FROM_DISK}",
        timeout=2 * LONGEST_SECONDS,
    )
    before, *failed, after = done.stdout.split()
    result = Compile(float(done.stderr.split()[-1]), (int(after) - int(before)) // 256)
    assert not failed or result.seconds >= LONGEST_SECONDS, f"The compile failed: {done.stderr}"
    print(f"  {limit_mib} MiB, zswap {'on' if zswap else 'off'}: {in_words(result.seconds)}", flush=True)
    return result


def in_words(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < LONGEST_SECONDS else f"over {LONGEST_SECONDS} s"


def summary(runs: list[Compile]) -> str:
    times = [run.seconds for run in runs]
    traffic = median(run.disk_mib for run in runs)
    return f"{in_words(median(times))} ({in_words(min(times))} to {in_words(max(times))}), {traffic} MiB of disk I/O"


def compare(guest: Guest, limit_mib: int) -> None:
    off, on = [], []
    for _ in range(RUNS):
        off.append(compile_once(guest, limit_mib, zswap=False))
        on.append(compile_once(guest, limit_mib, zswap=True))
    print(f"zswap off: {summary(off)}\nzswap on: {summary(on)}")
    seconds_off, seconds_on = (median(run.seconds for run in runs) for runs in (off, on))
    stopped = max(seconds_off, seconds_on) >= LONGEST_SECONDS
    speedup = "unknown, since compiles were stopped" if stopped else f"{seconds_off / seconds_on:.2f}"
    print(f"speedup with zswap in {limit_mib} MiB: {speedup}", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, boot(memory_mib=GUEST_MIB, spare_disks_gib=[3]) as guest:
        source = Path(folder, "kernel.ii")
        subprocess.run([*compile_command(), "-E", tensorflow_tree() / KERNELS / KERNEL, "-o", source], check=True)
        guest.put(source, "/kernel.ii")
        assert not guest.module("ansible.builtin.apt", {"name": "clang-16", "update_cache": True})["failed"]
        guest.run(f"mkfs.ext4 -q {guest.spare_disks[0]}; mount {guest.spare_disks[0]} /mnt")
        assert not guest.module("tf_swapfile", {"path": "/mnt/swap", "size": "1GiB", "persist": False})["failed"]
        compressor, pool = guest.run(f"cat {ZSWAP}/compressor {ZSWAP}/zpool").stdout.split()
        print(f"Guest: {guest.engine.name}, with {compressor} and {pool} for zswap. First with room to spare:")
        compile_once(guest, 1500, zswap=False)
        for limit_mib in LIMITS_MIB:
            compare(guest, limit_mib)


if __name__ == "__main__":
    main()
