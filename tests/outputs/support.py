"""A project in C, and what its builds bring home."""

import json
import subprocess

from tests.chain.project import Project, shell

WITHOUT_A_WHEEL = {"tf_wheel_glob": "", "tf_verify_import": "", "tf_build_targets": []}
CROSS_TOOLS = {"aarch64-linux-gnu-g++": "g++-aarch64-linux-gnu", "qemu-aarch64": "qemu-user"}


class Outputs:
    def __init__(self, project: Project, *cli, **variables):
        self.done = project.run(*cli, **variables)
        assert self.done.returncode == 0, self.done.stdout[-5000:] + project.log()[-3000:]
        self.said, self.changed = self.done.stdout, "changed=0 " not in self.done.stdout
        self.home = project.folder / "artifacts/localhost"
        self.folder = self.home / "outputs"
        (path,) = self.home.glob("*.json")
        self.manifest = json.loads(path.read_text())
        self.report = path.with_suffix(".html").read_text()
        self.names = shell("find . ! -type d | cut -c3- | sort", self.folder).split()

    def printed(self, program):
        return subprocess.check_output([self.folder / program], text=True).strip()
