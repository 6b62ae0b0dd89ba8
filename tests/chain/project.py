"""A small project with an upstream repository, and a user who builds it with the playbooks.

Its wheel holds every *.py, *.txt and *.cfg of the checkout, so a test can read what was really built.
"""

import json
import re
import subprocess
import zipfile
from contextlib import suppress
from pathlib import Path
from signal import SIGCONT, SIGKILL, SIGSTOP

import psutil

from tests.bazel_versions import BAZEL_VERSION
from tests.lab import REPOSITORY
from tests.local.controller import diagnosis, finish, start_playbook, wait_until
from tests.workspace import QUICK_JAVA

BUILD = """
load(":version.bzl", "VERSION")

genrule(name = "early", srcs = ["early.in"], outs = ["early.txt"], cmd = "cp $< $@")

genrule(name = "flavour", srcs = ["early.txt"], outs = ["flavour.txt"], cmd = "echo $(flavour) >$@")

genrule(
    name = "wheel",
    srcs = glob(["**/*.py", "**/*.txt", "*.cfg"], exclude = ["make_wheel.py", "dist/**", "bazel-*/**", "out-*/**"]) +
           ["early.txt", "flavour.txt"],
    outs = ["demo-%s-py3-none-any.whl" % VERSION],
    cmd = "{gate} build; python3 $(location make_wheel.py) $@ $(SRCS); {gate} built",
    tools = ["make_wheel.py"],
)

filegroup(name = "indirect", data = [":wheel"])
"""
# Waits while the test holds the gate of that name.
GATE = """#!/bin/sh
[ -e "$0.$1" ] || exit 0
touch "$0.$1.reached"
while [ -e "$0.$1" ]; do sleep 0.1; done
"""
GIT = "git -c user.name=test -c user.email=test@example.invalid -c protocol.file.allow=always"


def shell(script, folder):
    """In the script, `git` needs no configuration."""
    prelude = f'git() {{ command {GIT} "$@"; }}; '
    done = subprocess.run(["bash", "-ec", prelude + script], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def write_files(folder, files):
    for name, text in files.items():
        path = folder / name
        if text is None:
            path.unlink()
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        if text.startswith("#!"):
            path.chmod(0o755)


class Project:
    def __init__(self, folder):
        self.folder, self.upstream, self.work = folder, folder / "upstream", folder / "work"
        self.checkout, self.state = self.work / "source", self.work / "source.build"
        self.tree = self.work / "source.tree"
        self.gate = folder / "gate"
        self.older_processes = set(psutil.process_iter())
        self.variables = {
            "tf_recipe": "custom",
            "tf_source_repo": self.upstream.as_uri(),
            "tf_source_ref": "v1",
            "tf_build_targets": ["//:wheel"],
            "tf_wheel_glob": "bazel-bin/*.whl",
            "tf_verify_import": "demo",
            "tf_bazel_heap": "256MiB",
            "tf_disk_needed": "100MiB",
            "tf_keep_warm": 600,
        }
        write_files(folder, {"gate": GATE})
        shell("git init -q -b main upstream", folder)
        files = {
            ".bazelversion": f"{BAZEL_VERSION}\n",
            ".bazelrc": "common --noenable_bzlmod\nbuild --spawn_strategy=local --define=flavour=plain\n"
            f"{QUICK_JAVA}try-import %workspace%/bazel-fix.rc\n",
            ".gitignore": "ignored*\n",
            "WORKSPACE": "",
            "BUILD": BUILD.format(gate=self.gate),
            "make_wheel.py": (REPOSITORY / "examples/custom-op/workspace/make_wheel.py").read_text(),
            "__init__.py": "from . import helper\n",
            "helper.py": "",
            "early.in": "early",
            "same.txt": "same\n",
        }
        self.release("v1", {**files, "version.bzl": 'VERSION = "1.0"\n', "which.txt": "v1"})
        self.release("v2", {"version.bzl": 'VERSION = "2.0"\n', "which.txt": "v2", "new_in_v2.txt": "new"})

    def release(self, tag, files, script="true"):
        write_files(self.upstream, files)
        shell(f"{script}; git add --all; git commit -q --allow-empty -m {tag}; git tag -f {tag}", self.upstream)

    def use_scripts(self, *tags):
        """A configure and a package step that write in the tree, and that wait at gates of their names."""
        scripts = {
            "configure": script("echo configured >generated.cfg", f"{self.gate} configure"),
            "package": script(
                "mkdir -p dist",
                f"{self.gate} package",
                "cp -f bazel-bin/demo-$(cut -d'\"' -f2 version.bzl)-*.whl dist",
                "echo stamped >>same.txt",
            ),
        }
        for tag in tags or ["v1"]:
            shell(f"git checkout -q {tag}", self.upstream)
            self.release(tag, scripts)
        self.variables.update(
            tf_configure_command=["./configure"], tf_package_command=["./package"], tf_wheel_glob="dist/*.whl"
        )

    def add_rule(self, rule, files=None):
        """A rule whose output made.txt goes into the wheel, at the tag v3."""
        build = (self.upstream / "BUILD").read_text().replace('"flavour.txt"],\n', '"flavour.txt", "made.txt"],\n')
        self.release("v3", {"BUILD": f"{build}\n{rule}\n", **(files or {})})
        self.variables["tf_source_ref"] = "v3"

    def commit_of(self, tag):
        return shell(f"git rev-parse {tag}", self.upstream)

    def start(self, *cli, playbook="small-ec2-build", env=None, root=REPOSITORY, **variables):
        options = {
            "playbook": playbook if isinstance(playbook, Path) else f"playbooks/{playbook}.yml",
            "env": env,
            "root": root,
        }
        return start_playbook(self.folder, {**self.variables, **variables}, *cli, **options)

    def run(self, *cli, **variables):
        return finish(self.start(*cli, **variables))

    def build(self, *cli, **variables):
        return Delivery(self.run(*cli, **variables))

    def refusal(self, *cli, **variables):
        done = self.run(*cli, **variables)
        assert "Verified" not in done.stdout
        return diagnosis(done)

    def clean_up(self, **variables):
        done = self.run(playbook="cleanup", **variables)
        assert done.returncode == 0, done.stdout[-3000:]
        return " ".join(done.stdout.split())

    def hold(self, step):
        Path(f"{self.gate}.{step}.reached").unlink(missing_ok=True)
        Path(f"{self.gate}.{step}").touch()

    def has_reached(self, step):
        return Path(f"{self.gate}.{step}.reached").exists()

    def wait_for(self, step, process):
        wait_until(lambda: self.has_reached(step) or process.poll() is not None)
        assert self.has_reached(step), process.communicate()[0][-3000:]

    def let_go(self, step):
        Path(f"{self.gate}.{step}").unlink()

    def log(self):
        return "".join(path.read_text(errors="replace") for path in sorted(self.state.glob("attempt-*.log")))

    def processes(self):
        """Whatever our playbooks left at work in this project's folder."""
        found = []
        for process in set(psutil.process_iter()) - self.older_processes:
            with suppress(psutil.Error):
                if Path(process.cwd()).is_relative_to(self.folder):
                    found.append(process)
        return found

    def kill_everything(self, playbook=None, signal=SIGKILL):
        """As a power cut would, but for the page cache."""
        doomed = set()
        while running := {*self.processes(), *family_of(playbook)} - doomed:  # One may fork before it is stopped.
            send(SIGSTOP, running)
            doomed |= running
        send(signal, doomed)
        send(SIGCONT, doomed)
        if playbook:
            playbook.communicate()
        wait_until(lambda: doomed.isdisjoint(self.processes()))  # One that waits for the disk dies only afterwards.


def family_of(playbook):
    if playbook:
        with suppress(psutil.Error):
            return [psutil.Process(playbook.pid), *psutil.Process(playbook.pid).children(recursive=True)]
    return []


def send(signal, processes):
    for process in processes:
        with suppress(psutil.Error):
            process.send_signal(signal)


class Delivery:
    """The wheel that a successful run names, with its manifest."""

    def __init__(self, done):
        assert done.returncode == 0, done.stdout[-5000:]
        assert "Verified" in done.stdout
        self.output = done.stdout
        self.wheel = Path(re.findall(r"^  Wheel +(.*)$", done.stdout, re.MULTILINE)[-1])
        self.content = self.wheel.read_bytes()
        self.manifest = json.loads(Path(f"{self.wheel}.json").read_text())
        self.source = self.manifest["source"]
        self.changed = "changed=0 " not in done.stdout
        with zipfile.ZipFile(self.wheel) as archive:
            self.files = {Path(name).name: archive.read(name).decode() for name in archive.namelist()}


def script(*lines):
    return "#!/bin/sh\nset -e\n" + "".join(f"{line}\n" for line in lines)
