"""The wheel that is delivered is the one that these inputs produced, and the manifest says what those were."""

import os
import shutil

import pytest

from tests.chain.project import Delivery, script, shell, write_files
from tests.local.controller import finish


def test_going_back_to_a_tag_delivers_that_tags_wheel(project):
    for tag, name in (("v1", "demo-1.0"), ("v2", "demo-2.0"), ("v1", "demo-1.0")):
        built = project.build(tf_source_ref=tag)
        assert (built.wheel.name, built.files["which.txt"]) == (f"{name}-py3-none-any.whl", tag)
        assert (built.source["commit"], built.source["ref"]) == (project.commit_of(tag), tag)
    # Here the wheel is no output of the target itself, and v2's still lies beside it.
    assert project.build(tf_build_targets=["//:indirect"]).files["which.txt"] == "v1"
    assert "produced no wheel" in project.refusal(tf_build_targets=["//:early"])


def test_two_wheels_with_no_way_to_choose_are_an_error(project):
    other = 'genrule(name = "other", srcs = [":wheel"], outs = ["other-1-py3-none-any.whl"], cmd = "cp $< $@")\n'
    project.release("v3", {"BUILD": (project.upstream / "BUILD").read_text() + other})
    project.variables.update(tf_source_ref="v3", tf_build_targets=["//:all"])
    assert "produced 2 wheels" in project.refusal()
    assert project.build(tf_build_targets=["//:all", "-//:other"]).wheel.name.startswith("demo-2.0")


def test_a_wheel_that_lost_a_file_is_not_verified_and_is_still_fetched(project):
    project.release("v3", {"helper.py": None})
    project.build(tf_source_ref="v2")
    assert "cannot import name 'helper'" in project.run(tf_source_ref="v3").stdout
    assert (
        project.commit_of("v3") in (project.folder / "artifacts/localhost/demo-2.0-py3-none-any.whl.json").read_text()
    )
    assert shell("venv/bin/python -Ic 'import demo; print(demo.helper.__name__)'", project.work) == "demo.helper"


@pytest.mark.parametrize("step", ["configure", "build", "package"])
def test_a_file_that_is_saved_during_a_step_is_kept_and_belongs_to_the_next_build(project, step):
    project.use_scripts()
    project.hold(step)
    playbook = project.start()
    project.wait_for(step, playbook)
    edits = {"same.txt": "edited", "dist/ignored_note.txt": "mine", "generated.cfg": "mine too"}
    write_files(project.checkout, edits)
    project.let_go(step)
    built = Delivery(finish(playbook))
    assert (built.files["same.txt"], built.source["dirty"], built.source["patch"]) == ("same\n", False, None)
    built = project.build()
    assert (built.files["same.txt"], built.source["edited_files"]) == ("edited", sorted(edits))
    assert {name: (project.checkout / name).read_text() for name in edits} == edits
    assert "added or edited: dist/ignored_note.txt, generated.cfg, same.txt" in project.clean_up()


def test_a_patch_that_the_ref_has_already_can_come_and_go(project):
    write_files(project.folder, {"fix.patch": "--- a/same.txt\n+++ b/same.txt\n@@ -1 +1 @@\n-same\n+fixed\n"})
    project.release("v3", {"same.txt": "fixed\n"})
    for ref, patches, text in (
        ("v2", ["fix.patch"], "fixed\n"),
        ("v3", ["fix.patch"], "fixed\n"),
        ("v3", [], "fixed\n"),
        ("v2", [], "same\n"),
    ):
        built = project.build(tf_source_ref=ref, tf_source_patches=[str(project.folder / name) for name in patches])
        assert (built.files["same.txt"], built.source["patches"]) == (text, patches)


def test_a_branch_is_followed(project):
    project.build(tf_source_ref="main")
    project.release("v3", {"which.txt": "v3"})
    built = project.build(tf_source_ref="main")
    assert (built.files["which.txt"], built.source["commit"]) == ("v3", project.commit_of("v3"))
    assert not project.build(tf_source_ref="main").changed


def test_the_patch_that_comes_home_makes_the_same_wheel_again(project):
    project.build()
    write_files(project.checkout, {"same.txt": "edited", "ignored.txt": "added", "early.in": "other"})
    built = project.build()
    kept = shutil.copy(f"{built.wheel}.patch", project.folder / "edits.patch")
    elsewhere = {"tf_work_dir": str(project.folder / "elsewhere"), "tf_artifacts_dir": str(project.folder / "again")}
    again = project.build(tf_source_ref=built.source["patch"]["applies_to"], tf_source_patches=[str(kept)], **elsewhere)
    assert (again.content, again.source["tree"]) == (built.content, built.source["tree"])


def test_whatever_bazel_reads_rebuilds(project):
    outside = project.folder / "outside"
    write_files(outside, {"linked.txt": "one"})
    project.build()
    shell(
        "git init -q nested; echo one >nested/inner.txt; git -C nested add .; git -C nested commit -qm .",
        project.checkout,
    )
    write_files(project.checkout, {"bazel-fix.rc": "", "ignored.txt": "one", os.fsdecode(b"caf\xe9.md"): ""})
    (project.checkout / "linked.txt").symlink_to(outside / "linked.txt")
    listed = ["bazel-fix.rc", "caf\\xe9.md", "ignored.txt", "linked.txt", "nested/inner.txt"]
    assert project.build().source["edited_files"] == listed
    write_files(project.checkout, {"bazel-fix.rc": "build --define=flavour=fixed\n"})
    assert project.build().files["flavour.txt"] == "fixed\n"
    for path in (project.checkout / "nested/inner.txt", project.checkout / "ignored.txt", outside / "linked.txt"):
        path.write_text("two")
        assert project.build().files[path.name] == "two"


def test_what_the_steps_write_is_no_edit(project):
    configure = script("echo 'build --define=a=b' >generated.rc", "echo stamped >>same.txt")
    package = script(
        "mkdir -p dist/stage",
        "cp *.py *.txt dist/stage; rm dist/stage/make_wheel.py",
        "python3 make_wheel.py dist/demo-$(cut -d'\"' -f2 version.bzl)-py3-none-any.whl dist/stage/*",
        "date +%N >package.log",
    )
    project.release("v3", {"configure": configure, "package": package})
    project.release("v4", {"new_in_v2.txt": None, "same.txt": "other\n", "version.bzl": 'VERSION = "1.5"\n'})
    project.variables.update(
        tf_source_ref="v3",
        tf_configure_command=["./configure"],
        tf_package_command=["./package"],
        tf_build_targets=["//:early"],
        tf_build_flags=["--symlink_prefix=out-", "--profile=trace.gz"],
        tf_wheel_glob="dist/*.whl",
    )
    built = project.build()
    assert (built.source["edited_files"], built.files["same.txt"]) == ([], "same\nstamped\n")
    assert not project.build().changed
    built = project.build(tf_source_ref="v4")
    assert (built.wheel.name[:8], built.files["same.txt"]) == ("demo-1.5", "other\nstamped\n")
    assert "new_in_v2.txt" not in built.files
    assert shell("git status --porcelain --ignored", project.checkout) == ""
    project.clean_up()
    assert (project.checkout.exists(), project.tree.exists()) == (False, False)


def test_a_package_step_that_calls_bazel_gets_this_builds(project):
    package = script(
        "cd /; cd -",
        "bazel --output_user_root=/nonexistent build --define=flavour=ours --jobs=9 "
        "--platforms @local_config_platform//:host //:wheel",
    )
    project.release("v3", {"package": package})
    project.variables.update(
        tf_source_ref="v3",
        tf_package_command=["./package"],
        tf_build_flags=["--define=flavour=ours", "--platforms=@local_config_platform//:host"],
    )
    assert project.build().files["flavour.txt"] == "ours\n"
    assert len([process for process in project.processes() if process.name() == "java"]) == 1
    assert project.log().rpartition("$ ./package")[2].count("1 process: 1 internal") == 1
    # With no targets of ours, the script's call is the build, and its wheel is found though it was up to date.
    assert project.build(tf_build_targets=[]).files["flavour.txt"] == "ours\n"
