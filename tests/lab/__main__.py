"""`python -m tests.lab up|down|ssh FOLDER`: a guest that stays up between commands, for Molecule and for people."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

from tests.lab import COMPILERS, LabError, bazel_tool, boot

LIFETIME_SECONDS = 4 * 3600


def hold(options: argparse.Namespace) -> None:
    """Keep a guest up while its description exists, and no longer than its lifetime."""
    description = options.folder / "guest.json"
    tools = [bazel_tool()] if options.bazel else []
    packages = COMPILERS if options.compilers else ()
    with boot(memory_mib=options.memory_mib, release=options.release, packages=packages, tools=tools) as guest:
        variables = {**guest.host_variables, **(tools[0].variables if tools else {})}
        (options.folder / "inventory.json").write_text(json.dumps({"all": {"hosts": {guest.name: variables}}}))
        draft = description.with_suffix(".draft")
        draft.write_text(json.dumps({"ssh": guest.ssh_command, "scratch": str(guest.hardware.folder), **variables}))
        draft.rename(description)
        deadline = time.monotonic() + LIFETIME_SECONDS
        while description.exists() and time.monotonic() < deadline:
            time.sleep(0.5)
        description.unlink(missing_ok=True)


def up(options: argparse.Namespace) -> None:
    down(options)
    options.folder.mkdir(parents=True, exist_ok=True)
    log = options.folder / "lab.log"
    with log.open("w") as output, log.open() as reader:
        holder = subprocess.Popen(
            [sys.executable, "-m", "tests.lab", "hold", *sys.argv[2:]],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        try:
            while holder.poll() is None and not (options.folder / "guest.json").exists():
                time.sleep(0.3)
                sys.stderr.write(reader.read())
        except KeyboardInterrupt:
            holder.terminate()
            raise
    if holder.returncode is not None:
        raise LabError(f"The guest did not come up; see {log}")
    print(f"The guest is up. Its inventory is {options.folder / 'inventory.json'}")


def down(options: argparse.Namespace) -> None:
    description = options.folder / "guest.json"
    if description.exists():
        scratch = Path(json.loads(description.read_text())["scratch"])
        description.unlink()
        deadline = time.monotonic() + 30
        while scratch.exists() and time.monotonic() < deadline:
            time.sleep(0.2)


def ssh(options: argparse.Namespace) -> None:
    description = options.folder / "guest.json"
    if not description.exists():
        raise LabError(f"No guest is up. Start one: python -m tests.lab up {options.folder}")
    os.execvp("ssh", [*json.loads(description.read_text())["ssh"], *options.command])


def main() -> None:
    actions = {action.__name__: action for action in (up, down, ssh, hold)}
    parser = argparse.ArgumentParser(prog="python -m tests.lab", description=__doc__)
    parser.add_argument("action", choices=actions)
    parser.add_argument("folder", type=Path, help="where the guest's inventory is kept")
    parser.add_argument("command", nargs="*", help="for ssh: what to run in place of a shell")
    parser.add_argument("--memory-mib", type=int, default=1024)
    parser.add_argument("--release", default="bookworm", help="a Debian or Ubuntu release, by its code name")
    parser.add_argument("--bazel", action="store_true", help="add Bazelisk and a Bazel mirror")
    parser.add_argument("--compilers", action="store_true", help="install g++, git and venv beforehand")
    options = parser.parse_args()
    try:
        actions[options.action](options)
    except LabError as error:
        sys.exit(f"lab: {error}")


main()
