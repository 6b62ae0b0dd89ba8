"""The host's NVIDIA GPUs."""

from __future__ import annotations

import glob

from ..commands import run
from .facts import Gpu

_TIMEOUT_SECONDS = 20


def read_gpus() -> tuple[Gpu, ...]:
    query = ["nvidia-smi", "--query-gpu=name,driver_version,compute_cap", "--format=csv,noheader"]
    done = run(query, timeout=_TIMEOUT_SECONDS)
    rows = (line.rsplit(", ", 2) for line in done.stdout.splitlines() if done.returncode == 0)
    return tuple(Gpu(*row) for row in rows if len(row) == 3)


def has_gpu() -> bool:
    """A driver that does not match its libraries stops nvidia-smi, and CUDA with it. The device is still there."""
    return bool(read_gpus() or glob.glob("/dev/nvidia[0-9]*"))
