"""Power this instance off once nothing needs it, or once it has run for too long. EC2 then stops billing for it.

This file goes into the instance's user data and runs there as root at every boot, so it stands alone.
Its arguments are the idle seconds and the lifetime in seconds.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Iterator, NamedTuple, Sequence

# A stored format: the seconds that the instance has run in all and of its lifetime, and the boot in which that ended.
CLOCK = Path("/var/lib/headroom/running-1.json")
_SECONDS_BETWEEN_LOOKS = 3
_SECONDS_BETWEEN_SAVES = 60
_LOAD_OF_WORK = 0.3
# What is left in a terminal when nothing runs there.
_WAITS_FOR_A_PERSON = ("bash", "sh", "dash", "zsh", "fish", "sudo", "su", "agetty", "login", "screen", "tmux: client")


class Process(NamedTuple):
    pid: int
    parent: int
    name: str
    has_terminal: bool = False
    builds: bool = False


def is_needed(processes: Sequence[Process], load: float) -> bool:
    """Something is running: a build, a command over SSH or under tmux, or anything that keeps the processor busy.

    A connection alone may be a closed laptop's.
    """
    servers = {process.pid for process in processes if process.name.startswith("sshd")}
    return load >= _LOAD_OF_WORK or any(
        process.builds
        or (process.parent in servers and process.pid not in servers)
        or (process.has_terminal and process.name not in _WAITS_FOR_A_PERSON)
        for process in processes
    )


def read_processes() -> Iterator[Process]:
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):
            name, _, rest = (folder / "stat").read_text(errors="replace").partition("(")[2].rpartition(")")
            supervises = b"supervisor.pyz\0supervise" in (folder / "cmdline").read_bytes()
            builds, fields = supervises and not (folder / "cwd/warm").exists(), rest.split()
            yield Process(int(folder.name), int(fields[1]), name, fields[4] != "0", builds)


def boot_id() -> str:
    return Path("/proc/sys/kernel/random/boot_id").read_text().strip()


def read_clock() -> tuple[float, float]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        stored = json.loads(CLOCK.read_bytes())
        # Whoever starts it again after a power-off means to, and gets a new lifetime.
        has_new_lifetime = stored.get("ended_in") not in (None, boot_id())
        return float(stored["total"]), 0 if has_new_lifetime else float(stored["lifetime"])
    return 0, 0


def write_clock(total: float, lifetime: float, ended_in: str | None = None) -> None:
    with suppress(OSError):  # A full disk must not keep the instance running.
        CLOCK.parent.mkdir(exist_ok=True)
        CLOCK.with_suffix(".new").write_text(json.dumps({"total": total, "lifetime": lifetime, "ended_in": ended_in}))
        os.replace(CLOCK.with_suffix(".new"), CLOCK)


def main(idle_limit: float, lifetime_limit: float) -> None:
    total, lifetime = read_clock()
    started = last_needed = time.monotonic()
    last_saved = started - _SECONDS_BETWEEN_SAVES
    while True:
        now = time.monotonic()
        if is_needed(list(read_processes()), os.getloadavg()[0]):
            last_needed = now
        has_run_out = lifetime + now - started >= lifetime_limit
        if has_run_out or now - last_needed >= idle_limit:
            break
        if now - last_saved >= _SECONDS_BETWEEN_SAVES:
            write_clock(total + now - started, lifetime + now - started)
            last_saved = now
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    write_clock(total + now - started, lifetime + now - started, boot_id())
    why = "it has reached its maximum lifetime" if has_run_out else "nothing needs it"
    print(f"headroom powers this instance off: {why}.", flush=True)
    subprocess.run(["systemctl", "poweroff", "--ignore-inhibitors"], check=True)


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
