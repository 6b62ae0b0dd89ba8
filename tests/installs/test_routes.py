"""Each way to install the collection, then a build by its collection name, from a folder that knows no checkout."""

import json
import os
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
import yaml

from tests.lab import COMPILERS, REPOSITORY, bazel_tool, boot
from tests.workspace import write_workspace

BIN = Path(sys.executable).parent
VERSION = yaml.safe_load((REPOSITORY / "galaxy.yml").read_text())["version"]
GIT_URL = f"git+{REPOSITORY.as_uri()}"  # What is committed, not the working tree.


def run(*command, cwd, **environment):
    clean = {name: value for name, value in os.environ.items() if not name.startswith(("ANSIBLE_", "PYTHON"))}
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(command, cwd=cwd, env={**clean, **environment}, text=True, **pipes)
    assert done.returncode == 0, done.stdout[-6000:]
    return done.stdout


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    """The wheel is made from the sdist, as an index's would be."""
    folder = tmp_path_factory.mktemp("dist")
    run(BIN / "ansible-galaxy", "collection", "build", "--output-path", folder, cwd=REPOSITORY)
    run(sys.executable, "-m", "build", "--outdir", folder, cwd=REPOSITORY)
    patterns = {"tarball": "headroom-tensorflow-*", "sdist": "headroom_*.tar.gz", "wheel": "*.whl"}
    return {kind: next(folder.glob(pattern)) for kind, pattern in patterns.items()}


@pytest.fixture(scope="module")
def guest():
    with boot(memory_mib=2048, packages=COMPILERS, tools=[bazel_tool()]) as guest:
        yield guest


def with_galaxy(source, folder):
    run(BIN / "ansible-galaxy", "collection", "install", source, cwd=folder, ANSIBLE_HOME=str(folder))
    return BIN, folder / "collections/ansible_collections/headroom/tensorflow"


def with_pip(source, folder):
    run(sys.executable, "-m", "venv", "venv", cwd=folder)
    run("venv/bin/pip", "install", "--no-compile", source, "--constraint", REPOSITORY / "constraints.txt", cwd=folder)
    return folder / "venv/bin", next(folder.glob("venv/lib/*/site-packages/ansible_collections/headroom/tensorflow"))


@pytest.mark.parametrize("kind", ["tarball", "sdist", "wheel"])
def test_a_package_holds_the_modules_and_no_tests(packages, kind):
    with (zipfile.ZipFile if kind == "wheel" else tarfile.open)(packages[kind]) as archive:
        names = archive.namelist() if kind == "wheel" else archive.getnames()
    parts = {part for name in names for part in Path(name).parts}
    assert {"tf_swapfile.py", "small_ec2_build.yml", "report.html.j2", "LICENSE"} <= parts
    assert not parts & {"tests", "lab", "molecule", "noxfile.py", "collections", "__pycache__", ".venv", ".github"}


@pytest.mark.parametrize(
    ("install", "source"),
    [(with_galaxy, "tarball"), (with_galaxy, "git"), (with_pip, "wheel"), (with_pip, "git")],
)
def test_an_installed_collection_builds_a_wheel(packages, guest, tmp_path, install, source):
    programs, installed = install(GIT_URL if source == "git" else packages[source], tmp_path)
    assert (installed / "plugins/modules/tf_swapfile.py").is_file()
    assert not (installed / "tests").exists()
    if install is with_pip:
        assert "The peak was" in run(programs / "headroom", "run", "--", "true", cwd=tmp_path)
        assert run(programs / "headroom", "--version", cwd=tmp_path).split() == ["headroom", VERSION]

    variables = {**write_workspace(tmp_path / "workspace"), **bazel_tool().variables}
    variables["tf_work_dir"] = f"~/{install.__name__}-{source}"
    output = run(
        *(programs / "ansible-playbook", "headroom.tensorflow.small_ec2_build"),
        *("-i", guest.inventory, "-e", json.dumps(variables)),
        cwd=tmp_path,
        ANSIBLE_HOME=str(tmp_path),
        ANSIBLE_SSH_CONTROL_PATH_DIR=str(guest.hardware.folder),
    )
    assert "total: 3" in output
    assert "WARNING" not in output
    assert (tmp_path / "artifacts/guest/parts-1.0-py3-none-any.whl").is_file()
