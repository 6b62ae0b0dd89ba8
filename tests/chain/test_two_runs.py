"""A run delivers what it asked for or refuses, whatever other runs do. Each build is found through the register."""

import sys

from tests.chain.project import Delivery, script, shell, write_files
from tests.local.controller import OMITTED, diagnosis, finish, wait_until
from tests.unit.fleet.wheels import make_wheel


def state_of(folder):
    return shell("find . -type f ! -name '*.lock' -printf '%p %T@\\n' | sort", folder)


def test_a_run_that_comes_while_another_makes_the_venv_or_verifies_is_refused(project):
    python = project.folder / "python"
    write_files(
        project.folder, {"python": script(f'[ "$2" != venv ] || {project.gate} venv', f'exec {sys.executable} "$@"')}
    )
    project.variables.update(tf_python=str(python), tf_verify_code=f"import os; os.system('{project.gate} verify')")
    for step in ("venv", "verify"):
        project.hold(step)
    first = project.start()
    for step in ("venv", "verify"):
        project.wait_for(step, first)
        assert "Another run, with other settings" in project.refusal(tf_source_ref="v2")
        project.let_go(step)
    assert Delivery(finish(first)).files["which.txt"] == "v1"


def test_a_refused_run_has_changed_nothing_and_an_equal_one_shares_the_build(project):
    # A file may hold something new, so the venv is never known to be up to date.
    project.variables["tf_venv_packages"] = [str(make_wheel(project.folder, "mine"))]
    project.hold("build")
    first = project.start()
    project.wait_for("build", first)
    before = state_of(project.work / "venv"), state_of(project.checkout)
    package = str(make_wheel(project.folder, "extra"))
    assert "tf_venv_packages now has" in project.refusal(tf_venv_packages=[package])
    assert "tf_source_ref was v1, and is now v2" in project.refusal(tf_source_ref="v2")
    assert "uses" in project.refusal(tf_checkout_dir=str(project.work / "other"), tf_venv_packages=[package])
    assert (state_of(project.work / "venv"), state_of(project.checkout)) == before
    assert not (project.work / "other").exists()

    write_files(project.checkout, {"mine.txt": "mine"})
    assert "belong to the next build" in project.refusal()
    (project.checkout / "mine.txt").unlink()
    second = project.start()
    assert next(line for line in second.stdout if "attached to the running build" in line)
    project.let_go("build")
    assert "Verified" in second.stdout.read()
    assert (finish(second).returncode, Delivery(finish(first)).files["which.txt"]) == (0, "v1")


def test_a_run_whose_build_was_replaced_delivers_nothing(project):
    playbook = project.folder / "in-steps.yml"
    roles = [f"headroom.tensorflow.tf_{name}" for name in ("source", "venv", "build")]
    later = f"[command: '{project.gate} pause', import_role: {{name: headroom.tensorflow.tf_wheel}}]"
    playbook.write_text(f"- {{hosts: all, gather_facts: false, roles: {roles}, tasks: {later}}}")
    project.hold("pause")
    first = project.start(playbook=playbook)
    project.wait_for("pause", first)
    assert project.build(tf_build_flags=["--define=flavour=other"]).files["flavour.txt"] == "other\n"
    project.let_go("pause")
    done = finish(first)
    assert ("Another run has since asked" in diagnosis(done), "Verified" in done.stdout) == (True, False)


def test_each_build_is_found_with_no_settings_and_a_named_one_wins(project, no_other_earlier_build):
    other, unnamed = {"tf_work_dir": str(project.folder / "other"), "tf_source_ref": "v2"}, {"tf_work_dir": OMITTED}
    project.build()
    project.hold("build")
    assert project.run(tf_build_wait=False, **other).returncode == 0
    wait_until(lambda: project.has_reached("build"))
    assert project.build(playbook="build-attach").files["which.txt"] == "v1"
    assert "Build running" in project.run(playbook="build-status", **unnamed).stdout
    assert "$ " in project.run(playbook="build-log", **unnamed).stdout
    mistyped = project.run(playbook="build-cancel", tf_work_dir=str(project.folder / "othre")).stdout
    assert ("Build absent" in mistyped, "other/source" in mistyped) == (True, True)
    assert "Build cancelled" in project.run(playbook="build-cancel", **unnamed).stdout


def test_two_runs_that_fetch_wheels_of_one_name_keep_both(project):
    project.variables["tf_verify_code"] = (
        f"import os; os.system('touch {project.folder}/checking.$$; {project.gate} verify')"
    )
    project.hold("verify")
    runs = [
        project.start(tf_work_dir=str(project.folder / name), tf_build_flags=[f"--define=flavour={name}"])
        for name in "ab"
    ]
    wait_until(lambda: len(list(project.folder.glob("checking.*"))) == 2)
    project.let_go("verify")
    assert [finish(run).returncode for run in runs] == [0, 0]
    assert len({wheel.read_bytes() for wheel in project.folder.glob("artifacts/**/*.whl")}) == 2


def test_twenty_hosts_build_at_once_with_the_default_forks(project):
    project.release(
        "v3", {"configure": script(f"touch {project.folder}/building.$$", f"{project.gate} configure", "false")}
    )
    hosts = "".join(f"host{number} tf_checkout_dir={project.work}/source{number}\n" for number in range(20))
    write_files(project.folder, {"hosts.ini": f"[tf_builders]\n{hosts}"})
    project.hold("configure")
    playbook = project.start(
        "-i", str(project.folder / "hosts.ini"), tf_source_ref="v3", tf_configure_command=["./configure"]
    )
    wait_until(lambda: len(list(project.folder.glob("building.*"))) == 20 or playbook.poll() is not None)
    assert playbook.poll() is None, playbook.stdout.read()[-3000:]
    project.kill_everything(playbook)


def test_a_warm_bazel_serves_the_next_build_and_then_ends_by_itself(project):
    def servers():
        return [process.pid for process in project.processes() if process.name() == "java"]

    project.build()
    (server,) = servers()
    write_files(project.checkout, {"same.txt": "edited"})
    assert (project.build(tf_keep_warm=20).files["same.txt"], servers()) == ("edited", [server])
    wait_until(lambda: not project.processes(), seconds=120)
