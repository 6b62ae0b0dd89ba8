"""Files that each release really wrote open whole. tests/chain/test_upgrade.py runs the releases themselves."""

import json
import os
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.build import status, unit
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2 import power_off
from ansible_collections.headroom.tensorflow.plugins.module_utils.governor.peaks import read_peaks
from ansible_collections.headroom.tensorflow.plugins.module_utils.results.fit import read_needs
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.reading import read_settings
from ansible_collections.headroom.tensorflow.plugins.module_utils.source.folder import take_snapshot
from ansible_collections.headroom.tensorflow.plugins.module_utils.source.users_work import find_users_work
from ansible_collections.headroom.tensorflow.plugins.module_utils.swap import header, tuning
from ansible_collections.headroom.tensorflow.plugins.module_utils.venv import environment, extras
from ansible_collections.headroom.tensorflow.plugins.module_utils.venv.environment import Venv
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace import earlier
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.claims import Claims
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.git import Git
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.note import read_note
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.store import Store
from ansible_collections.headroom.tensorflow.plugins.module_utils.zram.plan import _MARK as ZRAM_MARK
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.report import render
from tests.chain.project import shell
from tests.released import FIRST_RELEASE, FROZEN, SECOND_RELEASE

HOME = "/home/builder/headroom"
WHEEL = "parts-1.0-py3-none-any.whl"
SECOND = FROZEN.with_name(SECOND_RELEASE)


@pytest.fixture(params=[FIRST_RELEASE, SECOND_RELEASE])
def store(tmp_path, request):
    """The work folder as the release left it."""
    store, folder, frozen = Store(tmp_path / "source"), tmp_path / "parts", FROZEN.with_name(request.param)
    shell(f"mkdir parts; tar -xf {frozen}/source.tar -C parts; cd parts; rm -f NOTE bazel-* .tf_configure.*", tmp_path)
    bundle, note = take_snapshot(folder, tmp_path).write_bundle(tmp_path / "bundle"), frozen / "checkout-note.json"
    commit = json.loads(note.read_text())["commit"]
    shell(
        f"git init -q source; cd source; git fetch -q {bundle}; git checkout -q {commit}; echo patched >NOTE", tmp_path
    )
    shutil.copy(note, store.workspace / ".git/headroom.json")
    written = shutil.copy(FROZEN / "tf_configure.bazelrc", store.workspace / ".tf_configure.bazelrc")
    shutil.copytree(frozen / "source.build", store.folder)
    store.control_lock.touch()
    if request.param == SECOND_RELEASE:
        shutil.copy(frozen / "headroom-checkout-1", store.workspace / ".git")
        os.utime(written, ns=(0, 1798594577479910865))  # As its byproducts.json has it.
    return store


def fields_of(read, stored):
    return {name: fields_of(read[name], value) for name, value in stored.items()} if isinstance(stored, dict) else read


def test_every_field_of_the_record_and_the_spec_is_read(store):
    for path, read in ((store.record, store.read_record()), (store.spec, store.read_spec())):
        stored = json.loads(path.read_text())
        stored.pop("expected_actions", None)  # Our own estimate, from which the time left came out wrong.
        assert fields_of(asdict(read), stored) == stored


def test_the_build_is_reported_and_can_be_delivered(store):
    report = status.report(store)
    assert (report["outcome"], report["wheel"]) == (
        "finished, and not verified yet",
        str(store.wheels / WHEEL),
    )
    assert read_settings(status.read_delivery(store, report["manifest"])).venv_dir.endswith("/headroom/venv")
    samples = store.read_samples()
    assert len(samples) == len(store.samples.read_text().strip().splitlines())
    assert "has not been checked" in render(report["manifest"], samples, "guest")
    shutil.copy(store.manifest, store.wheels / f"{WHEEL}.json")
    needs = read_needs(store.wheels / WHEEL)
    assert (needs.architecture, needs.python, needs.cpu_flags, needs.check) == ("x86_64", "3.11", (), {})


def test_the_checkout_loses_its_patches_and_byproducts_and_keeps_the_users_files(store):
    was_first = earlier.is_from_first_release(store)
    (store.workspace / "mine").write_text("mine")
    earlier.migrate(store)
    assert not earlier.needs_migration(store)
    assert find_users_work(Git(store.workspace)) == "it has files that you added or edited: mine"
    assert [patch["name"] for patch in read_note(store.workspace).patches] == ["note.patch"]
    assert earlier.is_from_first_release(store) == was_first == (store.read_record().format == 1)


def test_the_small_files_of_the_second_release(tmp_path, monkeypatch):
    assert read_peaks(Store(SECOND / "source").peaks) == {"part_002.cc": 365518848}
    shutil.copy(SECOND / "headroom-files.json", tmp_path / ".headroom-files.json")
    assert list(Claims(tmp_path).hashes) == ["bin", "bin/bazel"]
    monkeypatch.setattr(Venv, "installed", lambda _: {"pip": "23.0.1", "psutil": "7.2.2", "setuptools": "66.1.1"})
    assert environment._satisfied_requirements(Venv(str(SECOND / "venv"))) == ["psutil"]
    monkeypatch.setattr(power_off, "CLOCK", SECOND / "running-1.json")
    assert power_off.read_clock() == (5400.5, 1800.25)
    assert ZRAM_MARK.match((SECOND / "swap/zram.conf").read_text())[1] == "yes"
    monkeypatch.setattr(os, "getxattr", lambda _, name: (SECOND / "swap" / name).read_bytes())
    assert header.read_header(str(SECOND / "swap/made.header")).purpose == "build"


def test_the_unit_of_an_interrupted_build_is_still_its_own(tmp_path):
    names = {path.name for path in unit.unit_files(Store(Path(HOME, "source")))}
    assert names == {path.name for path in SECOND.glob("unit/headroom-*")}
    store = Store(tmp_path / "source")
    store.create()
    shutil.copy(SECOND / "unit/running-record.json", store.record)
    assert status.observe(store).status == "interrupted"


def test_the_venv_marks(tmp_path, monkeypatch):
    venv = Venv(str(shutil.copytree(FROZEN / "venv", tmp_path / "venv")))
    assert venv.mark.exists()
    installed = []
    monkeypatch.setattr(Venv, "install", lambda _, *arguments: installed.append(arguments))
    monkeypatch.setattr(os.path, "isdir", lambda path: True)
    monkeypatch.setattr(extras, "_digest", lambda _: "81901ec902eb5058005f15cc89142f05a0ef9ae190883e73820f914f376bddf7")
    assert not extras.install_packages(venv, ["/home/builder/extra"])
    assert installed == []


def test_the_swap_label_and_the_adoption_mark(monkeypatch):
    made, adopted = (str(FROZEN / f"swap/{name}.header") for name in ("made", "adopted"))
    assert (header.is_ours(made), header.read_header(made).size) == (True, 64 * 2**20)
    assert not header.is_ours(adopted)
    # Only root can set a trusted attribute, so this one is kept as a file of its name.
    monkeypatch.setattr(os, "getxattr", lambda _, name: (FROZEN / "swap" / name).read_bytes())
    assert header.is_ours(adopted)


@pytest.mark.parametrize(("setting", "now", "before"), [(tuning.SWAPPINESS, "10", "60"), (tuning.ZSWAP, "Y", "N")])
def test_the_tuning_files(setting, now, before):
    name = setting.config.removeprefix("/etc/").replace("/", "-")
    current = tuning.Values(now, (FROZEN / "swap" / name).read_text())
    assert tuning.plan_setting(setting, current, now) == current
    assert tuning.plan_setting(setting, current, None) == tuning.Values(before, "")
