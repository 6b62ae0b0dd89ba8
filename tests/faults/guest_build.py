"""tf_build in a guest, called alone: the roles around it would only add minutes."""

import json
import shlex
import time
from contextlib import contextmanager

from tests.lab import COMPILERS, bazel_tool, boot
from tests.workspace import COMMIT_ALL, module_arguments

WORKSPACE = "/home/builder/source"
STATE = f"{WORKSPACE}.build"


@contextmanager
def boot_builder(memory_mib=1024):
    with boot(memory_mib=memory_mib, packages=COMPILERS, tools=[bazel_tool()]) as guest:
        guest.run("apt-get update && apt-get install --yes python3-pyelftools")
        yield guest


class GuestBuild:
    def __init__(self, guest, folder, **arguments):
        self.guest, self.folder = guest, folder
        bazel = bazel_tool()
        guest.run(f"rm -f {WORKSPACE}/*.cc")
        guest.put(folder, WORKSPACE, root=False)
        guest.run(f"cd {WORKSPACE}; echo '/bazel-*' >.gitignore; {COMMIT_ALL}; sync", root=False)
        through_bazelisk = {"bazel": f"{bazel.mount_point}/bazelisk", "bazel_mirror": bazel.mirror_url}
        self.arguments = module_arguments(WORKSPACE, user="builder", progress_interval=15, **through_bazelisk)
        self.arguments.update(arguments)

    def call(self, **changes):
        return self.guest.module("headroom.tensorflow.tf_build", {**self.arguments, **changes})

    def controller(self):
        """A running ansible-playbook that waits for the build."""
        playbook = self.folder.with_name("playbook.json")
        task = {"headroom.tensorflow.tf_build": self.arguments}
        playbook.write_text(json.dumps([{"hosts": "all", "gather_facts": False, "become": True, "tasks": [task]}]))
        return self.guest.start_playbook(playbook)

    def record(self):
        return json.loads(self.guest.run(f"cat {STATE}/record.json").stdout)

    def outcomes(self):
        return [attempt["outcome"] for attempt in self.record()["attempts"]]

    def supervisor(self):
        return int(self.guest.run(f"cat {STATE}/run.lock").stdout)

    def bazel_servers(self):
        return self.guest.run("pgrep -f 'A-server[.]jar'", check=False).stdout.split()

    def wait_until(self, condition, seconds=600):
        deadline = time.monotonic() + seconds
        while self.guest.run(
            f"timeout 30 sh -c {shlex.quote(f'until {condition}; do sleep 2; done')}", check=False
        ).returncode:
            assert time.monotonic() < deadline, f"gave up waiting for {condition}: {self.record()}"
            time.sleep(1)


def read_until(controller, text):
    shown = ""
    while text not in shown:
        line = controller.stdout.readline()
        assert line, f"the controller ended without saying {text!r}:\n{shown}"
        shown += line
    return shown
