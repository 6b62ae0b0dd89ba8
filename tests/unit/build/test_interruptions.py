"""A change of ref and submodule, stopped before and after each of its git commands."""

import itertools
import os
import shutil
import subprocess
import sys

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.source.checkout import Wanted, ensure_checkout
from ansible_collections.headroom.tensorflow.plugins.module_utils.source.fetch import Login
from ansible_collections.headroom.tensorflow.plugins.module_utils.source.users_work import find_users_work
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace import git
from tests.chain.project import shell

UPSTREAM = """
git init -q library; cd library; echo one >lib; git add .; git commit -qm one; cd ..
git init -q upstream; cd upstream
echo same >same; echo 1 >version; echo 1 >becomes_folder; git add .; git commit -qm v1; git tag v1
echo 2 >version; rm becomes_folder; mkdir becomes_folder; echo 2 >becomes_folder/file
git submodule -q add ../library sub; git add -A; git commit -qm v2; git tag v2
"""
FILES = {
    "v1": {"same": "same\n", "version": "1\n", "becomes_folder": "1\n"},
    "v2": {"same": "same\n", "version": "2\n", "becomes_folder/file": "2\n", "sub/lib": "one\n"},
}
WRITING = {"init", "fetch", "tag", "checkout"}


class Killed(BaseException):
    pass


@pytest.mark.parametrize(("first", "interrupted", "last"), [(None, "v2", "v2"), ("v1", "v2", "v1"), ("v2", "v1", "v2")])
def test_the_next_run_gives_exactly_its_own_ref(tmp_path, monkeypatch, first, interrupted, last):
    shell(UPSTREAM, tmp_path)
    dest, upstream, run = tmp_path / "source", str(tmp_path / "upstream"), git.run

    def check_out(ref):
        return ensure_checkout(dest, Wanted(upstream, ref, Login(upstream)))

    def is_killed_at(moment):
        moments = itertools.count()

        def run_or_die(command, **options):
            writes = bool(WRITING.intersection(command)) and not {"--check", "--numstat", "--list"}.intersection(
                command
            )
            if writes and next(moments) == moment:
                raise Killed
            done = run(command, **options)
            if writes and next(moments) == moment:
                raise Killed
            return done

        with monkeypatch.context() as patched:
            patched.setattr(git, "run", run_or_die)
            try:
                check_out(interrupted)
            except Killed:
                return True
        return False

    for moment in itertools.count():
        shutil.rmtree(dest, ignore_errors=True)
        if first:
            check_out(first)
        if not is_killed_at(moment):
            break
        check_out(last)
        names = (str(path.relative_to(dest)) for path in dest.rglob("*") if path.is_file())
        assert {name: (dest / name).read_text() for name in names if ".git" not in name} == FILES[last], moment
        assert find_users_work(git.Git(dest)) is None, moment
    assert moment >= 6


ASKED_AT_ANY_MOMENT = """
import os, signal, sys
from ansible_collections.headroom.tensorflow.plugins.module_utils.supervisor.stopping import StopRequest
for moment in range(1, 40):
    stop, lines = StopRequest(), iter(range(1, 1000))
    def signal_at_that_line(frame, event, _):
        if next(lines) == moment:
            os.kill(os.getpid(), signal.SIGTERM)
        return signal_at_that_line
    sys.settrace(signal_at_that_line)
    while not stop.comes_within(0):
        pass
    sys.settrace(None)
"""


def test_a_signal_between_any_two_lines_stops_a_waiting_supervisor():
    environment = {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.run([sys.executable, "-c", ASKED_AT_ANY_MOMENT], env=environment, timeout=60).returncode == 0
