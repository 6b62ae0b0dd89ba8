"""What cleanup removes and keeps, and what a termination would lose."""

import subprocess
from dataclasses import asdict

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.build.losses import survey
from ansible_collections.headroom.tensorflow.plugins.module_utils.cleanup.leftovers import CleanupRequest, clean_up
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.losses import losses
from ansible_collections.headroom.tensorflow.plugins.module_utils.source.checkout import Wanted, ensure_checkout
from ansible_collections.headroom.tensorflow.plugins.module_utils.source.fetch import Login
from ansible_collections.headroom.tensorflow.plugins.module_utils.venv.environment import Venv
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.record import Fingerprint, Record
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.register import register
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.spec import Recipe, Resources, Spec
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.store import Store
from tests.unit.fleet.wheels import make_wheel

COMMIT = "git -c user.name=test -c user.email= commit -q --allow-empty -m test"
PATCH = {"name": "two.patch", "text": "--- a/a.cc\n+++ b/a.cc\n@@ -1 +1 @@\n-one\n+two\n"}


def shell(script, folder):
    subprocess.run(["sh", "-ec", script], cwd=folder, check=True)


@pytest.fixture
def store(tmp_path):
    """A patched checkout after its build."""
    shell(f"git init -q -b main up; cd up; echo one >a.cc; echo '*.log' >.gitignore; git add .; {COMMIT}", tmp_path)
    store, upstream = Store(tmp_path / "work" / "source"), str(tmp_path / "up")
    ensure_checkout(store.workspace, Wanted(upstream, "main", Login(upstream), [PATCH]))
    make_wheel(store.wheels)
    store.write_record(Record(Fingerprint("", "", ""), 0, state="succeeded"))
    store.run_lock.touch()
    shell(f"mkdir -p bazel/out; ln -s {upstream} bazel/out/link; chmod 555 bazel/out", store.folder)
    return store


def clean(store, everything=False, dry_run=False):
    work = store.workspace.parent
    found = clean_up(CleanupRequest(work, store, Venv(str(work / "venv")), [], everything, everything), dry_run)
    return {leftover.path.name: leftover.kept_because for leftover in found}


def test_the_wheel_stays_until_asked_and_the_users_files_for_ever(store, tmp_path):
    work = store.workspace.parent
    shell("mkdir bin venv; touch bin/bazel venv/pyvenv.cfg notes source.build/notes", work)
    foreseen = clean(store, dry_run=True)
    assert store.bazel_root.exists()
    assert clean(store) == foreseen
    assert [path.exists() for path in (store.workspace, store.bazel_root, store.wheels)] == [False, False, True]
    assert all(clean(store).values())
    assert clean(store, everything=True)["venv"] == "headroom did not make it"
    left = {str(path.relative_to(work)) for path in work.rglob("*") if path.is_file()}
    assert left == {"bin/bazel", "venv/pyvenv.cfg", "notes", "source.build/notes"}
    assert (tmp_path / "up" / "a.cc").exists()


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("echo three >>a.cc", "a.cc"),
        ("touch ignored.log", "ignored.log"),
        (COMMIT, "commits"),
        ("git branch mine", "branches"),
        ("git remote add origin elsewhere", "not a checkout that headroom made"),
        ("rm -rf .git", "not a checkout that headroom made"),
    ],
)
def test_a_checkout_with_the_users_work_stays(store, script, words):
    shell(script, store.workspace)
    assert words in clean(store, everything=True)["source"]
    assert (store.workspace / "a.cc").exists()


def test_a_tool_in_a_venv_that_stays_goes_on_working(store):
    (store.bazel_root / "tool").touch()
    shell(f"mkdir -p venv/bin; ln -s {store.bazel_root}/tool venv/bin/tool", store.workspace.parent)
    assert "tool would stop working" in clean(store)["bazel"]
    assert (store.workspace.parent / "venv/bin/tool").exists()


def test_a_wheel_is_fetched_only_if_its_very_bytes_are(store, tmp_path):
    builds, artifacts = [asdict(survey(store))], tmp_path / "artifacts"
    older = make_wheel(artifacts / "host", code="value = 0")
    assert ["not been fetched" in loss for loss in losses(builds, artifacts)] == [True]
    older.write_bytes((store.wheels / older.name).read_bytes())
    assert not list(losses(builds, artifacts))


def test_what_an_unfinished_build_elsewhere_uses_stays(store, tmp_path):
    work, other = store.workspace.parent, Store(tmp_path / "elsewhere")
    shell("mkdir venv; touch venv/headroom-venv-1", work)
    other.create()
    other.write_spec(Spec(Recipe([], "", f"{work}/venv/bin/python"), Resources(1, 1, 1, 1, 1), "bazel"))
    other.write_record(Record(Fingerprint("", "", ""), 0))
    register(other)
    assert clean(store, everything=True)["venv"] == f"the unfinished build in {other.workspace} needs it"
    other.write_record(Record(Fingerprint("", "", ""), 0, state="failed"))
    assert clean(store, everything=True)["venv"] is None
