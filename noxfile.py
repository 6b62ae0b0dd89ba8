"""The version matrix and the two Molecule scenarios. `make test-matrix` runs them all; see docs/testing.md."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import nox

sys.path.insert(0, str(Path(__file__).parent))

from tests.lab import COMPILERS, REPOSITORY, bazel_tool, boot, conda_tool
from tests.lab.docker import docker_lab
from tests.lab.image import why_no_image
from tests.lab.vagrant import vagrant_lab
from tests.matrix.cells import AXES, choose_cells

nox.options.envdir = ".venv/nox"
nox.options.reuse_venv = "yes"
nox.options.allow_parallel = True
nox.options.download_python = "never"

# By name, since nox writes a session's arguments into its JSON report.
CELLS = {str(cell): cell for cell in choose_cells(lambda release: not why_no_image(release))}


@nox.session(python=False)
def vagrant(session):
    """The vagrant scenario, on the lab's own box and libvirt."""
    with vagrant_lab() as environment:
        run_scenario(session, "vagrant", environment, Path(sys.executable).parent)


@nox.session
def docker(session):
    """The docker scenario, on a daemon inside a lab guest."""
    install_docker_requirements(session)
    with docker_lab() as environment:
        run_scenario(session, "docker", environment, session.bin)


@nox.session
@nox.parametrize("options", list(AXES["gpu"].values()), ids=list(AXES["gpu"]))
def gpu(session, options):
    """The docker scenario with a GPU, on your own daemon."""
    if not Path("/dev/nvidiactl").exists():
        session.skip("this machine has no NVIDIA GPU")
    if not os.environ.get("HEADROOM_USE_MY_DOCKER"):
        session.skip("a lab guest has no GPU; set HEADROOM_USE_MY_DOCKER=1 to use this machine's Docker")
    install_docker_requirements(session)
    environment = {
        "HEADROOM_DOCKER_OPTIONS": json.dumps(options),
        "HEADROOM_SCENARIO_VARIABLES": json.dumps({"tf_scenario_has_gpu": True}),
    }
    run_scenario(session, "docker", environment, session.bin)


@nox.session(python=False)
@nox.parametrize("name", list(CELLS), ids=list(CELLS))
def cell(session, name):
    """Converge and verify on a lab guest.

    Without Molecule, which refuses ansible-core 2.17.
    """
    cell = CELLS[name]
    if reason := why_no_image(cell.os):
        session.skip(reason)
    # With cryptography 51, older ansible-core prints a deprecation warning of its own.
    packages = (f"ansible-core=={cell.ansible_core}.*", "cryptography<51")
    controller = conda_tool(f"core{cell.ansible_core}", f"python={cell.controller_python}", "pip", pip=packages)
    python, bazel = conda_tool(f"python{cell.python.replace('.', '')}", f"python={cell.python}"), bazel_tool(cell.bazel)
    variables = {**bazel.variables, "tf_python": f"{python.mount_point}/bin/python3"}
    if cell.runs_modules_on_its_python:
        variables["ansible_python_interpreter"] = variables["tf_python"]
    with boot(release=cell.os, packages=COMPILERS, tools=[bazel, python]) as guest:
        scratch = guest.hardware.folder
        (scratch / "inventory").mkdir()
        shutil.copy(guest.inventory, scratch / "inventory")
        environment = {
            "MOLECULE_EPHEMERAL_DIRECTORY": str(scratch),
            "ANSIBLE_COLLECTIONS_PATH": str(REPOSITORY / "playbooks/collections"),
            "ANSIBLE_SSH_CONTROL_PATH_DIR": str(scratch),
            "HEADROOM_BAZEL_VERSION": cell.bazel,
            "HEADROOM_SCENARIO_VARIABLES": json.dumps(variables),
        }
        playbook = [controller.folder / "bin/ansible-playbook", "-i", scratch / "inventory"]
        with shell_on_failure(session, guest.ssh_command):
            run(session, [*playbook, "molecule/shared/prepare.yml"], environment)
            steps = ["molecule/shared/converge.yml", "molecule/shared/verify.yml"]
            run(session, [*playbook, *steps, "-e", json.dumps(variables)], environment)


def install_docker_requirements(session):
    session.install("-q", "--no-compile", "-r", "requirements-docker.txt", "-c", "constraints.txt")


def run_scenario(session, name, environment, programs):
    with tempfile.TemporaryDirectory(prefix="molecule-") as scratch:
        path = os.pathsep.join([str(programs), environment.get("PATH", os.environ["PATH"])])
        environment = {**environment, "PATH": path, "MOLECULE_EPHEMERAL_DIRECTORY": scratch}
        keep = ["--destroy=never"] if "--shell" in session.posargs else []
        shells = {
            "docker": ["docker", "exec", "-it", "--user=builder", "headroom-molecule", "bash"],
            "vagrant": ["ssh", "-F", f"{scratch}/vagrant/ssh_config", "builder"],
        }
        with shell_on_failure(session, shells[name], environment):
            run(session, [Path(programs, "molecule"), "test", "-s", name, *keep], environment)


def run(session, command, environment):
    """Show the output as it comes, and fail on a deprecation warning."""
    session.log(" ".join(map(str, command)))
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    deprecations = []
    with subprocess.Popen(command, env={**os.environ, **environment}, text=True, **pipes) as process:
        for line in process.stdout:
            print(line, end="", flush=True)
            deprecations += [line.strip()] if "deprecat" in line.lower() else []
    if process.returncode:
        session.error(f"{Path(command[0]).name} exited with {process.returncode}")
    if deprecations:
        session.error(deprecations[0])


@contextmanager
def shell_on_failure(session, shell, environment=None):
    try:
        yield
    except Exception:
        if "--shell" in session.posargs:
            session.warn("This shell is in the failed cell, which is thrown away when you leave.")
            subprocess.run(shell, env={**os.environ, **(environment or {})})
        raise
