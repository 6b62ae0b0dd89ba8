"""Real pip in a real venv, with no index."""

import subprocess
import sys

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.tensorflow.releases import older_numpy_needed
from ansible_collections.headroom.tensorflow.plugins.module_utils.venv.environment import (
    Venv,
    ensure_venv,
)
from ansible_collections.headroom.tensorflow.plugins.module_utils.venv.install import (
    Check,
    install_official,
    install_wheel,
)
from ansible_collections.headroom.tensorflow.plugins.module_utils.venv.packages import packages_for_build
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.store import Store
from tests.unit.fleet.wheels import make_wheel

CHECK = Check("tensorflow", "import tensorflow; assert tensorflow.value > 0")


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    path = tmp_path_factory.mktemp("install") / "the venv"
    ensure_venv(str(path), sys.executable, [], dry_run=False)
    return Venv(str(path))


@pytest.fixture(autouse=True)
def index(tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))


def install(venv, folder, name="tensorflow", **wheel):
    return install_wheel(str(make_wheel(folder, name, package="tensorflow", **wheel)), [], venv, [CHECK], dry_run=False)


def reported(venv):
    return subprocess.check_output([venv.path / "bin" / "report"], text=True).strip()


def contents(venv):
    return {path: path.read_bytes() for path in venv.path.parent.rglob("*") if path.is_file()}


def test_a_rebuilt_wheel_and_the_official_one_replace_each_other(venv, tmp_path):
    assert install(venv, tmp_path / "built", code="value = 1").changed
    assert install(venv, tmp_path / "built", code="value = 2").changed
    assert not install(venv, tmp_path / "built", code="value = 2").changed
    assert reported(venv) == "2"

    make_wheel(tmp_path, "tensorflow_cpu", package="tensorflow", code="value = 3")
    assert install_official("tensorflow-cpu==1.0", [], venv, CHECK, dry_run=False).changed
    assert not install_official("tensorflow-cpu==1.0", [], venv, CHECK, dry_run=True).changed
    assert (reported(venv), "tensorflow" in venv.installed()) == ("3", False)
    with pytest.raises(Refusal, match=r"no tensorflow-cpu==7.0 for Python 3\.[\d.]+ on \w+\. .* host: 1\.0"):
        install_official("tensorflow-cpu==7.0", [], venv, CHECK, dry_run=False)
    assert reported(venv) == "3"


def test_a_failed_install_changes_not_one_byte(venv, tmp_path):
    install(venv, tmp_path, code="value = 4")
    before = contents(venv)
    make_wheel(tmp_path, "helper")
    failures = {
        "exit status 132": {"code": "import os, signal; os.kill(os.getpid(), signal.SIGILL)", "requires": "helper"},
        "no version at all": {"code": "value = 5", "requires": "absent"},
    }
    for words, wheel in failures.items():
        with pytest.raises(Refusal) as refusal:
            install(venv, tmp_path, version="2.0", **wheel)
        assert words in f"{refusal.value} {getattr(refusal.value, 'output', '')}"
        assert contents(venv) == before


def test_a_wheel_that_is_installed_already_is_still_checked(venv, tmp_path):
    install(venv, tmp_path, code="value = 6")
    (wheel,) = tmp_path.glob("tensorflow-*.whl")
    with pytest.raises(Refusal) as refusal:
        install_wheel(
            str(wheel), [], venv, [Check("tensorflow", "import tensorflow; assert tensorflow.value == 7")], False
        )
    assert refusal.value.reason == "verify_failed"
    assert str(refusal.value).endswith("the venv is as it was.")


def test_a_namespace_package_is_refused_with_the_way_forward(venv, tmp_path):
    wheel = str(make_wheel(tmp_path, "inner", package="outer/inner"))
    with pytest.raises(Refusal) as refusal:
        install_wheel(wheel, [], venv, [Check("outer", "")], dry_run=False)
    assert "Set tf_verify_import to a module inside it" in refusal.value.output
    assert install_wheel(wheel, [], venv, [Check("outer.inner", "")], dry_run=False).changed


def test_a_kill_between_the_two_renames_is_mended(venv):
    installed = venv.installed()
    venv.path.rename(venv.retired)
    venv.draft.mkdir()
    assert not ensure_venv(str(venv.path), sys.executable, [], dry_run=False)
    assert (venv.installed(), venv.draft.exists()) == (installed, False)


def test_a_file_that_something_else_left_in_the_package_does_not_pass_for_the_wheels(venv, tmp_path):
    install(venv, tmp_path, code="value = 6")
    stray = venv.site_packages() / "tensorflow/stray.py"
    stray.write_text("value = 7")
    with pytest.raises(Refusal, match=r"loads tensorflow/stray\.py, which is in the venv and not in"):
        install(venv, tmp_path, code="from .stray import value")
    assert stray.exists()


def test_pip_is_asked_again_only_when_the_requirements_or_the_venv_changed(tmp_path, monkeypatch):
    make_wheel(tmp_path, "helper", package="helper")
    make_wheel(tmp_path, "other", package="other")
    path = str(tmp_path / "venv")
    assert ensure_venv(path, sys.executable, ["helper"], dry_run=False)
    with monkeypatch.context() as patch:
        patch.setenv("PIP_REQUIRE_HASHES", "nonsense")  # Any call of pip would fail.
        assert not ensure_venv(path, sys.executable, ["helper"], dry_run=False)
        with pytest.raises(Refusal):
            ensure_venv(path, sys.executable, ["helper", "other"], dry_run=False)
    Venv(path).uninstall({"helper"})
    assert ensure_venv(path, sys.executable, ["helper"], dry_run=False)
    assert "helper" in Venv(path).installed()


def test_a_build_sees_every_change_of_the_venv_but_its_own_delivery(tmp_path):
    path, ours, other = tmp_path / "venv", Store(tmp_path / "ours"), Store(tmp_path / "other")

    def seen_by(store):
        return packages_for_build(path, Venv(str(path)).site_packages(), store.job_name)

    make_wheel(tmp_path, "helper", package="helper")
    ensure_venv(str(path), sys.executable, [], dry_run=False)
    bare = seen_by(ours)
    for code in ("value = 1", "value = 2"):
        install(Venv(str(path), delivering=ours), tmp_path / "built", code=code, requires="helper")
        assert (seen_by(ours), seen_by(other).keys() - bare.keys()) == (bare, {"tensorflow", "helper"})
    Venv(str(path)).install("--force-reinstall", str(make_wheel(tmp_path / "new", "helper", code="value = 9")))
    assert seen_by(ours).keys() - bare.keys() == {"helper"}


def test_tensorflow_gets_a_numpy_that_it_can_use_by_every_route(tmp_path):
    """Its wheel asks for any NumPy, and the newest on offer breaks its import."""
    ensure_venv(str(tmp_path / "venv"), sys.executable, [], dry_run=False)
    venv, official = Venv(str(tmp_path / "venv")), "tensorflow==2.21.0"
    for version in ("2.5.5", "2.6.0"):
        make_wheel(tmp_path, "numpy", version)
    wheel = make_wheel(tmp_path, "tensorflow", "2.21.0", "value = 1", requires="numpy>=1.26.0")
    routes = [
        lambda: install_wheel(str(wheel), [], venv, [CHECK], dry_run=False),
        lambda: install_official(official, [], venv, CHECK, dry_run=False),
        lambda: venv.install_whole([official]),
    ]
    for route in routes:
        venv.uninstall({"tensorflow", "numpy"})
        route()
        assert venv.installed()["numpy"] == "2.5.5"
    venv.install_whole(["numpy==2.6.0"])
    assert venv.installed()["numpy"] == "2.6.0"


@pytest.mark.parametrize(
    ("installed", "needed"),
    [
        ({"tensorflow-cpu": "2.22.1", "numpy": "2.10.0"}, "numpy<2.6"),
        ({"tensorflow": "2.14.1", "numpy": "2.0.0"}, "numpy<2.0"),
        ({"tensorflow": "2.14.1", "numpy": "1.26.4"}, None),
        ({"tensorflow": "2.14.1"}, None),
        ({"tensorflow": "2.99.0", "numpy": "2.6.0"}, None),
        ({"numpy": "2.6.0"}, None),
    ],
)
def test_numpy_is_replaced_only_where_it_is_known_not_to_work(installed, needed):
    assert older_numpy_needed(installed) == needed
