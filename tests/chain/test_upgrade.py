"""Each earlier release builds, and this one goes on from there."""

import pytest

from tests.chain.project import shell, write_files
from tests.chain.test_ownership import EVERYTHING, with_bazelisk
from tests.lab import REPOSITORY
from tests.local.controller import OMITTED
from tests.released import FIRST_RELEASE, SECOND_RELEASE

pytestmark = pytest.mark.usefixtures("no_other_earlier_build")
# Bazel notes an action on disk when a later one ends, some seconds after it.
STAMP = """
genrule(name = "stamp", outs = ["stamp.out"], cmd = "date +%N >$@")
genrule(name = "made", srcs = ["stamp.out"], outs = ["made.txt"], cmd = "sleep 4; cp $< $@")
"""


def unpack(release, folder):
    (folder / release).mkdir()
    shell(f"git -C {REPOSITORY} archive {release} | tar -x", folder / release)
    return folder / release


def with_everything_that_migrates(project):
    with_bazelisk(project)
    project.add_rule(STAMP)
    project.use_scripts("v3")
    write_files(
        project.folder,
        {"fix.patch": "--- a/early.in\n+++ b/early.in\n@@ -1 +1 @@\n-early\n\\ No newline at end of file\n+patched\n"},
    )
    project.variables.update(tf_source_patches=[str(project.folder / "fix.patch")], tf_keep_warm=OMITTED)


@pytest.mark.parametrize("release", [FIRST_RELEASE, SECOND_RELEASE])
def test_a_finished_build_compiles_nothing_again_and_all_of_it_is_ours(project, release):
    with_everything_that_migrates(project)
    if release == FIRST_RELEASE:  # It could not tell what its steps wrote from the user's edits.
        project.release(
            "v3", {"configure": "#!/bin/sh\n", "package": "#!/bin/sh\nmkdir -p dist; cp -f bazel-bin/*.whl dist\n"}
        )
    before = project.build(root=unpack(release, project.folder))
    built = project.build()
    assert (built.content, built.manifest["build"]) == (before.content, before.manifest["build"])
    assert (built.files["early.txt"], built.source["edited_files"]) == ("patched\n", ["early.in"])
    assert not project.build().changed
    assert project.build(tf_source_patches=[]).files["early.txt"] == "early"
    project.clean_up(**EVERYTHING)
    assert list(project.work.iterdir()) == []


def test_a_half_finished_build_is_found_and_resumed(project):
    with_everything_that_migrates(project)
    project.hold("build")
    playbook = project.start(root=unpack(SECOND_RELEASE, project.folder))
    project.wait_for("build", playbook)
    assert (
        "Build running"
        in project.run(playbook="build-status", tf_work_dir=OMITTED, tf_build_search=[str(project.folder)]).stdout
    )
    assert "An earlier release" in project.refusal()
    stamp = next(project.state.glob("bazel/*/execroot/*/bazel-out/*/bin/made.txt")).read_text()
    project.kill_everything(playbook)
    project.let_go("build")
    assert project.build(playbook="build-attach").files["made.txt"] == stamp
    assert project.build().files["made.txt"] == stamp
