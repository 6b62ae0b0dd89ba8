"""Builds on this machine, as a plain process: real Bazel at full speed, with no swap, cgroup or root involved."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import psutil

from tests.lab import REPOSITORY, bazel_tool, host
from tests.workspace import COMMIT_ALL, module_arguments

OMITTED = object()  # for a variable that a run must not have at all
REGISTER = ".local/state/headroom/builds-1"
_SETTINGS = tempfile.TemporaryDirectory(prefix="headroom-settings-")


def environment_for(folder, env=None):
    """A home of its own, so that the register holds only this test's builds, and the disk is not searched."""
    home = Path(_SETTINGS.name, sha256(bytes(folder)).hexdigest()[:12])
    if not home.exists():
        (home / REGISTER).mkdir(parents=True)
        (home / REGISTER / "searched").touch()
        for name in (".config", ".pip"):
            (home / name).symlink_to(Path.home() / name)
    return {**os.environ, "HOME": str(home), **(env or {})}


class LocalBuild:
    def __init__(self, workspace, bazel=None, **arguments):
        host.require({"g++": "g++", "git": "git"})
        subprocess.run(COMMIT_ALL, shell=True, cwd=workspace, check=True)
        self.state = workspace.with_name(workspace.name + ".build")
        bazel = str((bazel or bazel_tool()).bazel)
        self.arguments = module_arguments(workspace, runner="process", bazel=bazel, python=sys.executable, **arguments)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.record().get("state") == "running":
            self.call(state="cancelled")

    def call(self, env=None, **changes):
        """tf_build's result, with what was printed as `shown`."""
        with tempfile.TemporaryDirectory() as results:
            command = [Path(sys.executable).with_name("ansible"), "localhost", "--tree", results]
            command += ["-m", "headroom.tensorflow.tf_build", "-a", json.dumps({**self.arguments, **changes})]
            env = environment_for(self.state, env)
            done = subprocess.run(
                command, cwd=REPOSITORY, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True
            )
            result = json.loads(Path(results, "localhost").read_text())
        return {**result, "failed": done.returncode != 0, "shown": done.stdout}

    def record(self):
        path = self.state / "record.json"
        return json.loads(path.read_text()) if path.exists() else {}

    def supervisor(self):
        return psutil.Process(int((self.state / "run.lock").read_text()))

    def processes(self):
        """Whatever mentions the build's folder, or works in it."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if str(self.state) in " ".join([*process.cmdline(), process.cwd()]):
                    found.append(process)
        return found


def start_playbook(folder, variables, *cli, playbook="playbooks/small-ec2-build.yml", env=None, root=REPOSITORY):
    """Everything lands under `folder`. With tf_become false there is no swap, apt or systemd unit."""
    host.require({"g++": "g++", "git": "git"})
    settings = {
        "ansible_python_interpreter": sys.executable,
        "tf_python": sys.executable,
        "tf_work_dir": str(folder / "work"),
        "tf_artifacts_dir": str(folder / "artifacts"),
        "tf_bazel": str(bazel_tool().bazel),
        "tf_keep_warm": 0,
        **variables,
        "tf_become": False,
    }
    # In a file, as a user keeps a secret: the process list shows the command line.
    with tempfile.NamedTemporaryFile("w", suffix=".json", dir=_SETTINGS.name, delete=False) as file:
        json.dump({name: value for name, value in settings.items() if value is not OMITTED}, file)
    command = [Path(sys.executable).with_name("ansible-playbook"), playbook, "-i", "localhost,", "-c", "local"]
    return subprocess.Popen(
        [*command, *cli, "-e", f"@{file.name}"],
        cwd=root,
        env=environment_for(folder, env),
        text=True,
        errors="replace",
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )


def finish(process):
    output, _ = process.communicate()
    return subprocess.CompletedProcess(process.args, process.returncode, output, "")


def run_playbook(folder, variables, *cli, **options):
    return finish(start_playbook(folder, variables, *cli, **options))


def diagnosis(done):
    assert done.returncode != 0
    return " ".join(done.stdout.rpartition("[localhost]\n")[2].split())


def wait_until(condition, seconds=300, pause=0.2):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {condition}"
        time.sleep(pause)
    return found
