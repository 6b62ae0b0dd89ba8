"""Every step can be killed, and the next run finishes the job."""

import signal
import zipfile

import psutil
import pytest

from tests.chain.project import script, shell, write_files
from tests.local.controller import wait_until
from tests.unit.fleet.wheels import make_wheel

PATCH = "".join(
    f"--- a/{name}\n+++ b/{name}\n@@ -1 +1 @@\n-{name}\n+patched\n" for name in ("a.txt", "stop_in_patch.txt")
)
# In order. A step is recognised by a gate at which it waits, or by a file that appears while it runs.
STEPS = [
    ("fetch", None),
    ("checkout", None),
    ("making the venv", "venv/lib/*/site-packages/pip/*"),
    ("pip", "*venv*/lib/*/site-packages/many/part_1*.py"),
    ("configure", None),
    ("analysis", "source.build/bazel/*/server/server.pid.txt"),
    ("build", None),
    ("package", None),
    ("install", ".venv.headroom-new/.pip-*"),
    ("verify", None),
]


def gates_in_git(project):
    """git waits in the middle of a fetch, and between two files of a checkout."""
    settings = f"""
[uploadpack]
packObjectsHook = {project.folder}/pack
[core]
attributesFile = {project.folder}/attributes
[filter "checkout"]
smudge = "{project.gate} checkout; cat"
"""
    write_files(
        project.folder,
        {
            "gitconfig": settings,
            "attributes": "stop_in_checkout.txt filter=checkout\n",
            "pack": script(f"{project.gate} fetch", 'exec "$@"'),
        },
    )
    return {"GIT_CONFIG_GLOBAL": str(project.folder / "gitconfig")}


def wheel_of_many_files(folder):
    wheel = folder / "many-1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        # Its metadata comes first, so that pip takes it for installed from the start.
        archive.writestr("many-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: many\nVersion: 1\n")
        archive.writestr("many-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr("many-1.dist-info/RECORD", "")
        for number in range(6000):
            archive.writestr(f"many/part_{number}.py", "")
    return str(wheel)


def kill_at(project, step, file=None, how=signal.SIGKILL, **variables):
    project.hold(step)
    playbook = project.start(**variables)
    if file:
        wait_until(lambda: any(project.work.glob(file)) or playbook.poll() is not None, pause=0.01)
        assert playbook.poll() is None, f"it ended before {step}: {playbook.communicate()[0][-3000:]}"
    else:
        project.wait_for(step, playbook)
    project.kill_everything(playbook, how)
    project.let_go(step)


def test_a_kill_in_each_step_in_turn(project):
    files = {name: f"{name}\n" for name in ("a.txt", "stop_in_checkout.txt", "stop_in_patch.txt")}
    files["configure"] = script("echo half >generated.cfg", f"{project.gate} configure", "echo whole >generated.cfg")
    files["package"] = script(
        "mkdir -p dist", "echo half >dist/log", f"{project.gate} package", "cp -f bazel-bin/*.whl dist"
    )
    project.release("v3", files)
    write_files(project.folder, {"fix.patch": PATCH})
    project.variables.update(
        tf_source_ref="v3",
        tf_source_patches=[str(project.folder / "fix.patch")],
        tf_venv_packages=[wheel_of_many_files(project.folder)],
        tf_configure_command=["./configure"],
        tf_package_command=["./package"],
        tf_wheel_glob="dist/*.whl",
        tf_verify_code=f"import os, many.part_5999; os.system('{project.gate} verify')",
    )
    env = gates_in_git(project)
    for step, file in STEPS:
        kill_at(project, step, file, env=env)
    built = project.build()
    assert [built.files[name] for name in ("a.txt", "stop_in_patch.txt", "generated.cfg")] == [
        "patched\n",
        "patched\n",
        "whole\n",
    ]
    assert built.source["edited_files"] == ["a.txt", "stop_in_patch.txt"]

    kill_at(project, "clean-up", ".venv.headroom-trash", playbook="cleanup", tf_cleanup_venv=True)
    project.clean_up(tf_cleanup_venv=True, tf_cleanup_wheel=True)
    assert list(project.work.iterdir()) == []


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_after_a_kill_in_a_change_of_ref_the_old_ref_builds_from_its_own_files(project, how):
    project.release("v3", {"early.in": "v3", "helper.py": "v3 = 3", "stop_in_checkout.txt": "", "which.txt": "v3"})
    first = project.build()
    write_files(project.checkout, {"same.txt": "mine"})
    kill_at(project, "checkout", how=how, env=gates_in_git(project), tf_source_ref="v3")
    assert (project.checkout / "early.in").read_text() == "v3"
    built = project.build()
    assert built.source["edited_files"] == ["same.txt"]
    assert {name for name, text in built.files.items() if first.files.get(name) != text} == {"same.txt", "RECORD"}


def test_a_run_that_comes_before_a_killed_build_has_gone_finishes_it(project):
    project.variables["tf_venv_packages"] = [str(make_wheel(project.folder, "mine"))]
    project.hold("build")
    assert project.run(tf_build_wait=False).returncode == 0
    wait_until(lambda: project.has_reached("build"))
    supervisor = psutil.Process(int((project.state / "run.lock").read_text()))
    (guard,) = (child for child in supervisor.children() if "headroom-guard" in child.cmdline())
    assert guard in project.processes()
    guard.suspend()  # It holds the build's lock, as a killed process does until a slow disk lets it end.
    supervisor.kill()
    second = project.start()
    assert any("attached to the running build" in line for line in second.stdout)
    guard.resume()
    wait_until(lambda: guard not in project.processes())
    project.let_go("build")
    output = second.stdout.read()
    assert (second.wait(), "Verified" in output) == (0, True), output


def test_empty_files_of_ours_are_named_and_replaced(project):
    project.build()
    for name in (
        "source.build/manifest.json",
        "source/.git/headroom.json",
        "source.build/inputs.json",
        "source.build/git/index",
    ):
        (project.work / name).write_text("")
    assert "manifest.json is missing or damaged" in project.refusal(playbook="build-status")
    built = project.build()
    assert (built.source["ref"], built.source["edited_files"]) == ("v1", [])


@pytest.mark.parametrize("damage", ["rm record.json", ": >record.json"])
def test_cancel_stops_a_build_whose_record_is_lost(project, damage):
    project.hold("build")
    assert project.run(tf_build_wait=False).returncode == 0
    wait_until(lambda: project.has_reached("build"))
    shell(damage, project.state)
    assert "Build cancelled" in project.run(playbook="build-cancel").stdout
    assert project.processes() == []
