"""Each tool has folder names that it skips in silence. Every tracked file must reach the tools that should see it."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import mypy.main
import yaml

from tests.lab import REPOSITORY

MAKEFILE = (REPOSITORY / "Makefile").read_text()


def printed(*command):
    return subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True).stdout


def tracked(*patterns):
    names = printed("git", "ls-files", "--", *patterns).splitlines()
    assert names, f"git lists no {patterns}"
    return {name for name in names if (REPOSITORY / name).is_file()}


def files_with_tests():
    return {name for name in tracked("*.py") if re.search(r"^def test_", (REPOSITORY / name).read_text(), re.MULTILINE)}


def test_pytest_collects_every_file_that_holds_a_test():
    # The fleet suite has its own venv, so here pytest reaches its files and cannot import them.
    listing = printed(sys.executable, "-m", "pytest", "--collect-only", "--quiet", "--noconftest", "tests")
    reached = re.findall(r"^(?:ERROR (?=tests/fleet/))?(tests/\S+\.py)(?:::| - |$)", listing, re.MULTILINE)
    assert files_with_tests() - set(reached) == set()


def test_ci_runs_every_suite():
    workflow = yaml.safe_load((REPOSITORY / ".github/workflows/test.yml").read_text())
    in_make_test = re.findall(r"tests/(\w+)", re.search(r"^test:.*\n(\t.*\n)+", MAKEFILE, re.MULTILINE)[0])
    in_ci_script = re.findall(r"make test-(\w+)", (REPOSITORY / ".ci/run").read_text())
    run = {*in_make_test, *in_ci_script, *workflow["jobs"]["slow"]["strategy"]["matrix"]["suite"]}
    assert {Path(name).parts[1] for name in files_with_tests()} - run == {"tensorflow_core"}  # It takes hours.


def test_ruff_reads_every_python_file():
    read = printed(sys.executable, "-m", "ruff", "check", "--show-files").splitlines()
    assert tracked("*.py") - {str(Path(path).relative_to(REPOSITORY)) for path in read} == set()


def test_mypy_reads_all_the_source(monkeypatch):
    monkeypatch.chdir(REPOSITORY)
    commands = re.findall(r"bin/mypy (.*)", MAKEFILE)
    sources = [source for command in commands for source in mypy.main.process_options(shlex.split(command))[0]]
    read = {str(Path(source.path).resolve().relative_to(REPOSITORY)) for source in sources}
    assert tracked("*.py", ":!tests", ":!noxfile.py") - read == set()
