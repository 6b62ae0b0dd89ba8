"""What a user sees: quiet runs, one diagnosis, and coming back to a build with no settings."""

import json
import os
import re

from tests.chain.project import Delivery, script, write_files
from tests.local.controller import finish, run_playbook, start_playbook


def from_another_laptop(project):
    """None of the build's settings, and some that are wrong for it."""
    variables = {"tf_work_dir": str(project.folder / "elsewhere"), "tf_build_search": [str(project.folder)]}
    write_files(project.folder, {"hosts.ini": "localhost tf_verify_import=other tf_source_ref=v2 tf_verify_code=1/0\n"})
    return project.folder, variables, "-i", str(project.folder / "hosts.ini")


def test_a_build_is_followed_and_finished_with_no_settings(project, no_other_earlier_build):
    project.hold("build")
    started = project.start(tf_verify_code="print('checked as first asked')", tf_build_env={"TOKEN": "first-canary"})
    project.wait_for("build", started)
    assert "Ctrl-C leaves it running" in next(line for line in started.stdout if "started the build" in line)
    started.kill()

    status = project.run(playbook="build-status").stdout
    assert (len(status.splitlines()) <= 11, "build-attach.yml" in status) == (True, True), status
    said = project.refusal(tf_build_flags=["--define=flavour=other"], tf_build_env={"TOKEN": "second-canary"})
    assert "tf_build_flags now has --define=flavour=other. tf_build_env differs in TOKEN." in said
    assert "canary" not in said
    assert "tf_source_ref was v1, and is now v2" in project.refusal(tf_source_ref="v2")

    laptop = from_another_laptop(project)
    following = start_playbook(*laptop, "-e", "tf_log_follow=true", playbook="playbooks/build-log.yml")
    attached = start_playbook(*laptop, playbook="playbooks/build-attach.yml")
    assert next(line for line in attached.stdout if "attached to the running build" in line)
    assert next(line for line in following.stdout if line.startswith("$ "))
    project.let_go("build")
    assert "Build completed successfully" in following.stdout.read()
    output = attached.stdout.read()
    assert (finish(following).returncode, finish(attached).returncode) == (0, 0), output
    assert "checked as first asked" in output
    assert len(list(project.folder.glob("artifacts/localhost/demo-1.0-*.whl*"))) == 3


def test_attaching_resumes_an_interrupted_build_and_says_when_there_is_none(project):
    nothing = run_playbook(*from_another_laptop(project), playbook="playbooks/build-attach.yml")
    assert (nothing.returncode != 0, "There is no build in" in nothing.stdout) == (True, True)
    project.hold("build")
    started = project.start()
    project.wait_for("build", started)
    project.kill_everything(started)
    project.let_go("build")
    delivered = Delivery(run_playbook(*from_another_laptop(project), playbook="playbooks/build-attach.yml"))
    assert delivered.files["which.txt"] == "v1"


def test_runs_are_quiet_a_failure_is_told_once_and_nothing_earlier_is_lost(project):
    first = project.build()
    again = project.build()
    assert len(again.output.splitlines()) <= 30, again.output
    assert len(re.findall("^TASK", project.build("-v").output, re.MULTILINE)) > again.output.count("TASK") + 3

    build_file = (project.checkout / "BUILD").read_text()
    broken = build_file.replace('cmd = "cp $< $@"', "cmd = \"echo 'int x = ;' >mine.cc; g++ -c mine.cc\"")
    write_files(project.checkout, {"BUILD": broken})
    failed = project.run().stdout
    assert (failed.count("Cause:"), "in mine.cc, line 1" in failed) == (1, True), failed
    assert not re.search("Origin:|fatal:", failed)
    home = first.wheel.parent
    assert "mine.cc:1:9: error" in (home / "failed-build.log").read_text()
    assert "in mine.cc" in (home / "failed-build.html").read_text()

    write_files(project.checkout, {"BUILD": build_file, "same.txt": "changed"})
    second = project.build()
    assert (second.wheel, second.files["same.txt"]) == (first.wheel, "changed")
    (kept,) = home.glob("earlier/*/*.whl")
    assert (kept.read_bytes(), len(os.listdir(kept.parent))) == (first.content, 3)
    assert not list(home.glob("failed-build.*"))


def test_a_run_with_nothing_to_do_is_short_under_ansibles_own_callback(project):
    project.build()
    for keep_warm in (600, 0, 0):  # With a warm Bazel, and then without.
        again = project.build(env={"ANSIBLE_STDOUT_CALLBACK": "default"}, tf_keep_warm=keep_warm)
        assert (again.changed, len(again.output.splitlines()) < 60) == (False, True), again.output


def test_a_long_log_comes_home_whole_and_a_new_run_counts_from_nothing(project):
    project.release("v3", {"configure": script("echo first line", "seq 1500000", "sleep 6", "false")})
    project.variables.update(tf_source_ref="v3", tf_configure_command=["./configure"])
    project.refusal()
    lines = (project.folder / "artifacts/localhost/failed-build.log").read_text().splitlines()
    assert lines[lines.index("first line") + 1 :][:1500000] == [str(number) for number in range(1, 1500001)]
    started = json.loads((project.state / "record.json").read_text())["started"]
    project.refusal()
    record = json.loads((project.state / "record.json").read_text())
    assert (record["started"] > started + 6, len(record["attempts"])) == (True, 1)
