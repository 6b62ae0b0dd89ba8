"""The right to change this host's swap, and the lock that lets one run at a time do so."""

from __future__ import annotations

import os
import re
from contextlib import contextmanager
from typing import Iterator

from ..errors import Refusal
from ..locking import locked
from ..system.container import detect_container
from ..system.text import read_text
from .managers import is_wsl

_LOCK = "/run/headroom-swap.lock"
_CAP_SYS_ADMIN = 1 << 21
_HOST_USER_MAP = ["0", "0", "4294967295"]


def reason_to_skip(if_unsupported: str | None) -> Refusal | None:
    """Why this host cannot have swap, if the user wants such a host passed over. Otherwise that is raised."""
    try:
        require_control_of_swap()
    except Refusal as refusal:
        has_forgotten_become = refusal.reason == "no_privilege" and os.geteuid() != 0
        if if_unsupported != "skip" or has_forgotten_become:
            raise
        return Refusal(refusal.reason, f"Swap was skipped on this host. {refusal}")
    return None


def require_control_of_swap() -> None:
    if is_wsl():
        raise Refusal(
            "container",
            "This is WSL, whose swap is set in Windows. Put swap=8GB, or the size that you want, under [wsl2] in "
            "%UserProfile%\\.wslconfig, and run `wsl --shutdown`.",
        )
    container = detect_container()
    if container:
        raise Refusal(
            "container",
            f"This is a container ({container}). Swap belongs to the whole machine, and would outlive even a "
            "privileged container. Run this against the machine that hosts it.",
        )
    if os.geteuid() != 0:
        raise Refusal("no_privilege", "Only root can manage swap. Set `become: true`, or pass -b.")
    capabilities = re.findall(r"CapEff:\s*(\w+)", read_text("/proc/self/status"))
    in_user_namespace = read_text("/proc/self/uid_map").split() not in ([], _HOST_USER_MAP)
    if in_user_namespace or not all(int(mask, 16) & _CAP_SYS_ADMIN for mask in capabilities):
        raise Refusal("no_privilege", "This root lacks the host's CAP_SYS_ADMIN. Connect as an unconfined root.")
    if not os.path.exists("/proc/swaps"):
        raise Refusal("no_swap_support", "There is no /proc/swaps. Mount /proc, or boot a kernel with CONFIG_SWAP.")


@contextmanager
def exclusive(lock: str = _LOCK, patience_seconds: float = 3600) -> Iterator[None]:
    """Children inherit the lock, so the next run also waits for a dd or a swapoff that outlived a killed one."""
    with locked(lock, patience_seconds) as descriptor:
        os.set_inheritable(descriptor, True)
        yield
