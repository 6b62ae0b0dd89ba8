"""Run playbooks and servers on this machine, with no root, no swap and no systemd."""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.lab import REPOSITORY, LabError, bazel_tool
from tests.lab.process import Tethered

BIN = Path(sys.executable).parent


def wait_for(what, ready, seconds=120):
    deadline = time.monotonic() + seconds
    while not ready():
        if time.monotonic() > deadline:
            raise LabError(f"Gave up waiting for {what() if callable(what) else what}")
        time.sleep(0.2)


@contextmanager
def serving(command, port, log):
    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    server = Tethered([str(word) for word in command], log)
    try:
        wait_for(lambda: f"{command[0]}:\n{log.read_text()[-2000:]}", listens, 60)
        yield
    finally:
        server.kill()


def playbook(name, variables, *cli, hosts=None, environment=None, succeeds=True):
    """Gives all that it printed. The variables travel in a file, as secrets should."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "variables.json").write_text(json.dumps(variables, default=str))
        Path(scratch, "hosts.json").write_text(json.dumps({"tf_builders": {"hosts": hosts or {}}}, default=str))
        command = [BIN / "ansible-playbook", f"playbooks/{name}.yml", "-i", f"{scratch}/hosts.json"]
        done = subprocess.run(
            [*command, "-e", f"@{scratch}/variables.json", *cli],
            cwd=REPOSITORY,
            env={**os.environ, **(environment or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
    assert (done.returncode == 0) == succeeds, done.stdout[-6000:]
    return done.stdout


def this_machine(folder):
    """The variables of a host that is only a folder."""
    return {
        "ansible_connection": "local",
        "ansible_python_interpreter": sys.executable,
        "tf_python": sys.executable,
        "tf_become": False,
        "tf_swap": "never",
        "tf_build_runner": "process",
        "tf_apt_packages": [],
        "tf_bazel": str(bazel_tool().bazel),
        "tf_bazel_heap": "256MiB",
        "tf_work_dir": str(folder / "work"),
        "tf_artifacts_dir": str(folder / "artifacts"),
    }


def changes(output):
    return sum(map(int, re.findall(r"changed=(\d+)", output)))


def processes(log):
    """From Bazel's closing line, how many actions ran in each way: {"remote cache hit": 4, "internal": 1}."""
    line = re.findall(r"INFO: \d+ process(?:es)?: (.*)\.", log)[-1]
    return {way: int(count) for count, way in (part.split(" ", 1) for part in line.split(", "))}
