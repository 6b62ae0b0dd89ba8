"""We change and remove only what we recorded making."""

import json
import shutil

import pytest

from tests.chain.project import shell, write_files
from tests.lab import bazel_tool
from tests.local.controller import diagnosis

EVERYTHING = {"tf_cleanup_wheel": True, "tf_cleanup_venv": True}


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def with_bazelisk(project):
    bazel = bazel_tool()
    project.variables.update(
        tf_bazel="", tf_bazelisk_file=str(bazel.bazelisk), tf_build_env={"USE_BAZEL_VERSION": str(bazel.bazel)}
    )


@pytest.mark.parametrize(
    ("theirs", "made_by", "says"),
    [
        ("source", "git init -q; echo mine >same.txt; echo mine >other; git add .", "has files and no commit"),
        ("venv", "mkdir bin lib; echo mine >bin/tool; echo mine >lib/data", "is not a venv"),
        ("bin", "echo mine >bazel", "headroom did not put it there"),
        ("source.tree", "echo mine >same.txt", "headroom did not make"),
        ("source.build", "mkdir tmp; echo mine >tmp/draft", "headroom did not make"),
    ],
)
def test_what_is_the_users_is_refused_and_never_cleaned_up(project, theirs, made_by, says):
    with_bazelisk(project)
    folder = project.work / theirs
    folder.mkdir(parents=True)
    shell(made_by, folder)
    before = files_in(folder)
    assert says in project.refusal()
    project.clean_up(**EVERYTHING)
    assert files_in(folder) == before


def test_the_users_own_bazelisk_and_empty_folders_are_used_and_stay(project):
    with_bazelisk(project)
    shell("mkdir -p work/source work/venv; mkdir -m 700 work/bin", project.folder)
    shutil.copy(bazel_tool().bazelisk, project.work / "bin/bazel")
    project.build()
    project.clean_up(**EVERYTHING)
    assert sorted(str(path.relative_to(project.work)) for path in project.work.rglob("*")) == [
        "bin",
        "bin/bazel",
        "source",
        "venv",
    ]
    assert (project.work / "bin").stat().st_mode & 0o777 == 0o700


def test_clean_up_keeps_the_users_work_and_then_leaves_nothing(project):
    with_bazelisk(project)
    project.build()
    write_files(project.work, {"source/bazel-fix.patch": "mine", "venv/notebook.ipynb": "mine"})
    said = project.clean_up(**EVERYTHING)
    assert "added or edited: bazel-fix.patch" in said
    assert "pip did not install: notebook.ipynb" in said
    shell("git add bazel-fix.patch; git commit -qm mine; git tag mine; git checkout -q v1", project.checkout)
    assert "commits, branches, tags or stashes of yours" in project.clean_up()
    shell("git tag -d mine; git reflog expire --expire=now --all; rm ../venv/notebook.ipynb", project.checkout)
    project.clean_up(**EVERYTHING)
    assert list(project.work.iterdir()) == []


def test_clean_up_fetches_a_wheel_first_and_refuses_over_hours_of_unfinished_work(project):
    wheel = project.build().wheel
    wheel.unlink()
    project.refusal(tf_build_targets=["//:missing"])
    record = json.loads((project.state / "record.json").read_text())
    record["attempts"][0]["started"] -= 7200
    (project.state / "record.json").write_text(json.dumps(record))
    project.refusal(tf_build_targets=["//:missing_too"])
    assert "holds 2h00m of work" in diagnosis(project.run(playbook="cleanup", **EVERYTHING))
    project.clean_up(tf_cleanup_force=True, **EVERYTHING)
    assert (wheel.exists(), list(project.work.iterdir())) == (True, [])
