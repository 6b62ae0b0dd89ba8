"""A heap that is a little too small ends the attempt, with each Bazel, and the retry has a larger one."""

import pytest

from tests.bazel_versions import BAZELS
from tests.lab import bazel_tool

# It keeps a little more at each step, and makes much garbage in between, so the collector always wins some room.
HOARD = """
def hoard():
    kept = []
    for step in range(4000):
        kept.append([str(step * 1000 + each) for each in range(1000)])
        for _ in range(3):
            garbage = [str(each) for each in range(1000)]
    return len(kept)
"""


@pytest.mark.parametrize("major", [6, 7])
def test_bazel_gives_up_and_gets_more(project, major):
    build = 'load(":hoard.bzl", "hoard")\n' + (project.upstream / "BUILD").read_text() + "hoard()\n"
    project.release("hoard", {"hoard.bzl": HOARD, "BUILD": build})
    bazel = str(bazel_tool(BAZELS[major]).bazel)
    built = project.build(tf_source_ref="hoard", tf_bazel=bazel, tf_bazel_heap="200MiB")
    assert [attempt["outcome"] for attempt in built.manifest["build"]["attempts"]] == ["bazel_heap", "succeeded"]
    assert "forcing exit" in project.log()
