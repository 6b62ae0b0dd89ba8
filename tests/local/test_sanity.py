"""Ansible's own checks. `ansible-test sanity` wants the internet, so its validator is called directly."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import ansible_test
import pytest
import yaml

from tests.lab import REPOSITORY

VALIDATOR = Path(ansible_test.__file__).parent / "_util/controller/sanity/validate-modules/validate.py"
COLLECTION = "ansible_collections/headroom/tensorflow"


def complaints(*command, **options):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options)
    return done.returncode, (done.stdout + done.stderr).strip()


@pytest.mark.parametrize(
    ("kind", "folder"),
    [("module", "modules"), ("lookup", "lookup"), ("callback", "callback"), ("inventory", "inventory")],
)
def test_validate_modules(tmp_path, kind, folder):
    root = tmp_path / COLLECTION
    for name in ("plugins", "meta"):
        shutil.copytree(REPOSITORY / name, root / name)
    version = yaml.safe_load((REPOSITORY / "galaxy.yml").read_text())["version"]
    files = [path.relative_to(root) for path in root.glob(f"plugins/{folder}/*.py")]
    options = ["--arg-spec", "--plugin-type", kind, "--collection", COLLECTION, "--collection-version", version]
    environment = {**os.environ, "ANSIBLE_COLLECTIONS_PATH": str(tmp_path), "PYTHONPATH": str(tmp_path)}
    assert complaints(sys.executable, VALIDATOR, *options, *files, cwd=root, env=environment) == (0, "")
