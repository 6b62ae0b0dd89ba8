"""Folders, submodules, patches, and the settings that say where things go."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.chain.project import script, shell, write_files
from tests.lab import REPOSITORY

MAKE_LIBRARY = "git init -q library; cd library; echo one >lib.txt; git add .; git commit -qm one"


def test_a_folder_arrives_whole_and_its_manifest_names_the_users_commit(project):
    shell(MAKE_LIBRARY, project.folder)
    project.release("v3", {"ignored.txt": "committed"}, "git add -f ignored.txt; git submodule -q add ../library sub")
    shell("git init -q nested; echo inner >nested/inner.txt", project.upstream)
    write_files(project.upstream, {"same.txt": "dirty", "ignored_secret.txt": "stays home"})
    built = project.build("-vvv", tf_source_folder=str(project.upstream))
    assert "source.bundle TO" in built.output
    assert [built.files[name] for name in ("ignored.txt", "lib.txt", "inner.txt")] == ["committed", "one\n", "inner\n"]
    assert "ignored_secret.txt" not in built.files
    assert (built.source["commit"], built.source["dirty"]) == (project.commit_of("v3"), True)
    assert built.source["edited_files"] == ["nested/", "same.txt"]

    write_files(project.upstream, {"same.txt": "edited again"})
    built = project.build("-vvv", tf_source_folder=str(project.upstream))
    assert ("source.bundle TO" in built.output, built.files["same.txt"]) == (False, "edited again")
    shell(f"git clone -q --recursive upstream again; cd again; git apply {built.wheel}.patch", project.folder)
    assert [(project.folder / "again" / name).read_text() for name in ("same.txt", "nested/inner.txt")] == [
        "edited again",
        "inner\n",
    ]

    project.release("v4", {}, "rm -rf nested/.git")
    built = project.build(tf_source_folder=str(project.upstream))
    assert (built.source["commit"], built.source["dirty"]) == (project.commit_of("v4"), False)


@pytest.mark.parametrize("has_git", [True, False])
def test_results_inside_the_source_folder_are_not_sent_back(project, has_git):
    shell("true" if has_git else "rm -rf .git", project.upstream)
    project.variables.update(
        tf_source_folder=str(project.upstream), tf_artifacts_dir=str(project.upstream / "artifacts")
    )
    project.build()
    again = project.build()
    assert (again.changed, "WARNING" in again.output) == (False, False)


def test_submodules_follow_the_ref_and_keep_the_users_files(project):
    shell(MAKE_LIBRARY, project.folder)
    project.release("v3", {}, "git submodule -q add ../library sub")
    shell("echo two >lib.txt; git commit -qam two", project.folder / "library")
    project.release("v4", {}, "git -C sub pull -q")
    built = project.build(tf_source_ref="v3")
    assert (built.files["lib.txt"], built.source["edited_files"]) == ("one\n", [])

    write_files(project.checkout, {"sub/mine.txt": "mine"})
    built = project.build(tf_source_ref="v4")
    assert (built.files["lib.txt"], built.source["edited_files"]) == ("two\n", ["sub/mine.txt"])
    assert "added or edited: sub/mine.txt" in project.clean_up()
    assert "no longer has the submodule" in project.refusal(tf_source_ref="v2")
    (project.checkout / "sub/mine.txt").unlink()
    assert "lib.txt" not in project.build(tf_source_ref="v2").files


def test_patches_answers_and_another_checkout_folder_reach_the_build(project):
    project.release("v3", {"configure": script('echo "$ANSWER" >ignored_answer.txt', "bazel --version")})
    patches = {
        "a.patch": "--- a/same.txt\n+++ b/same.txt\n@@ -1 +1 @@\n-same\n+patched\n",
        "b.patch": "--- /dev/null\n+++ b/added.txt\n@@ -0,0 +1 @@\n+added\n",
    }
    write_files(project.folder, patches)
    elsewhere = project.work / "elsewhere/tree"
    project.variables.update(
        tf_source_ref="v3",
        tf_checkout_dir=str(elsewhere),
        tf_configure_command=["./configure"],
        tf_configure_answers={"ANSWER": "it's $HOME"},
    )
    built = project.build("-e", f"tf_source_patches={project.folder}/a.patch,{project.folder}/b.patch")
    assert [built.files[name] for name in ("same.txt", "added.txt")] == ["patched\n", "added\n"]
    assert (built.files["ignored_answer.txt"], built.source["patches"]) == ("it's $HOME\n", ["a.patch", "b.patch"])
    assert not project.checkout.exists()
    project.clean_up()
    assert not elsewhere.exists()


@pytest.mark.parametrize(
    ("variables", "says"),
    [
        ({"tf_work_dir": "{folder}/b\u00fccher"}, "non-ASCII letter. Set tf_work_dir"),
        ({"tf_checkout_dir": "{folder}/a b/source"}, "Set tf_checkout_dir"),
        ({"tf_build_flags": "--define=name=it's"}, "has a quote that is not closed"),
    ],
)
def test_what_bazel_cannot_take_gets_one_sentence(project, variables, says):
    said = project.refusal(**{name: value.format(folder=project.folder) for name, value in variables.items()})
    assert says in said
    assert "No known cause" not in said


def test_a_strangers_files_are_no_progress_on_the_disk(project):
    free = int(shell("df --output=avail -B1 . | tail -1", project.folder))
    shell("mkdir work; fallocate -l 2G work/films", project.folder)
    done = project.run(playbook="plan", tf_disk_needed=f"{free - 2**30}B")
    (project.work / "films").unlink()
    assert done.returncode == 0
    assert "Grow the volume" in " ".join(done.stdout.split())


@pytest.mark.parametrize(
    ("inventory", "limit", "hosts"),
    [("a\nb\n", "b", ["b"]), ("a\n[tf_builders]\nb\nc\n", "a,b", ["b"]), ("a\n[tf_builders]\nb\n", "a", ["a"])],
)
def test_limit_picks_a_host(tmp_path, inventory, limit, hosts):
    (tmp_path / "hosts").write_text(inventory)
    command = [Path(sys.executable).with_name("ansible-playbook"), "playbooks/plan.yml", "-i", tmp_path / "hosts"]
    options = {"cwd": REPOSITORY, "stdin": subprocess.DEVNULL, "text": True}
    listing = subprocess.check_output([*command, "--limit", limit, "--list-hosts"], **options)
    assert listing.rpartition("):")[2].split() == hosts
