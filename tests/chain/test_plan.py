"""plan.yml and --check are the first half of a run."""

import platform

import pytest

from tests.chain.project import shell, write_files
from tests.local.controller import diagnosis

WAYS = [{"playbook": "plan"}, {}]


def plan(project, way, **variables):
    return project.run(*([] if way else ["--check"]), **way, **variables)


@pytest.mark.parametrize(
    ("variables", "says"),
    [
        ({"tf_source_patches": ["/nonexistent/fix.patch"]}, "There is no patch /nonexistent/fix.patch"),
        ({"tf_source_ref": "v9"}, "has no tag, branch or full commit hash v9"),
        ({"tf_bazel": "/nonexistent/bazel"}, "There is no Bazel at"),
        ({"tf_build_env": {"CC": "no-such-cc"}}, "not on this host"),
        ({"tf_build_tools": ["//..."]}, "is not one target"),
        ({"tf_max_attempts": 0, "tf_progress_interval": "often"}, "Give 1 to 100. tf_progress_interval must be"),
        pytest.param(
            {"tf_cpu_flags": "-march=bdver2"},
            "processor lacks",
            marks=pytest.mark.skipif(platform.machine() != "x86_64", reason="the flag is x86's"),
        ),
    ],
)
def test_they_refuse_what_the_run_refuses_and_none_of_the_three_changes_anything(project, variables, says):
    for done in (*(plan(project, way, **variables) for way in WAYS), project.run(**variables)):
        assert says in diagnosis(done)
    assert not project.work.exists()


def test_they_say_what_would_be_built_again_and_why(project):
    def said(**variables):
        outputs = [plan(project, way, **variables) for way in WAYS]
        assert [done.returncode for done in outputs] == [0, 0], outputs[-1].stdout
        tables = {" ".join(done.stdout.partition("Build  ")[2].partition("Host  ")[0].split()) for done in outputs}
        assert len(tables) == 1
        return tables.pop()

    assert "Rebuild Everything" in said()
    project.build()
    before = shell("find . -type f -printf '%p %T@\\n' | sort", project.work)
    assert "Rebuild Nothing" in said()
    write_files(project.folder, {"fix.patch": "--- a/same.txt\n+++ b/same.txt\n@@ -1 +1 @@\n-same\n+fixed\n"})
    table = said(tf_source_patches=[str(project.folder / "fix.patch")], tf_build_flags=["-k"])
    for words in (
        "at v1, with fix.patch",
        "Compiler /usr/bin/gcc",
        "Flags -k",
        "Output bazel-bin/*.whl",
        "tf_build_flags now has -k",
    ):
        assert words in table
    assert shell("find . -type f -printf '%p %T@\\n' | sort", project.work) == before
    write_files(project.checkout, {"same.txt": "edited"})
    assert "These files have changed: same.txt." in said()
    assert "fix.patch does not apply" in diagnosis(
        plan(project, WAYS[0], tf_source_patches=[str(project.folder / "fix.patch")])
    )


def test_a_value_that_dash_e_has_cut_is_refused(project):
    assert "Write it like this: -e" in project.refusal("-e", "tf_build_flags=--copt=-mavx2 --copt=-mfma")
