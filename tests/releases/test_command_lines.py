"""Each release's recipe, run by real Bazel 5, 6, 7 and 9 on a stand-in with TensorFlow's layout."""

import hashlib
import shutil
import subprocess
from pathlib import Path

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.bazel.command_line import (
    build_command,
    with_options,
)
from ansible_collections.headroom.tensorflow.plugins.module_utils.sizes import GIB
from ansible_collections.headroom.tensorflow.plugins.module_utils.tensorflow.recipe import (
    PIP_PACKAGE,
    Builder,
    complete,
    read_checkout,
)
from ansible_collections.headroom.tensorflow.plugins.module_utils.tensorflow.releases import RELEASES
from ansible_collections.headroom.tensorflow.plugins.module_utils.versions import version_tuple
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.spec import Recipe, Resources, Spec
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.store import Store
from tests.bazel_versions import BAZELS
from tests.lab import REPOSITORY, bazel_tool, host
from tests.local.controller import LocalBuild
from tests.unit.build.checkouts import BAZEL_OF_RELEASE, LLVM_OF_2_21, write_checkout

WHEEL = "tensorflow-2.0-py3-none-any.whl"
PACK = f"python3 make_wheel.py {{}}/{WHEEL} WORKSPACE"
CONFIGURE = """#!/bin/sh
for flag in $CC_OPT_FLAGS; do echo "build:opt --copt=$flag"; done >.tf_configure.bazelrc
"""
WHEEL_TARGET = f"""genrule(
    name = "wheel",
    outs = ["wheel_house/{WHEEL}"],
    cmd = "{PACK.format("$(@D)")}",
    srcs = ["//:make_wheel.py", "//:WORKSPACE"],
)
"""
# Its URL is dead, as the real one is. Only the distdir can satisfy it.
LLVM_RULE = """load("@bazel_tools//tools/build_defs/repo:http.bzl", "http_file")
http_file(name = "llvm", urls = ["file:///nonexistent/{}.tar.gz"], sha256 = "{}")
"""
SCRIPT_TARGET = f"""genrule(
    name = "script",
    outs = ["build_pip_package"],
    cmd = "echo '#!/bin/sh' >$@; echo 'mkdir -p $$1; {PACK.format("$$1")}' >>$@",
    executable = True,
)
"""


def stand_in(folder, minor):
    archive = b"the pinned bytes"
    write_checkout(folder, minor, hashlib.sha256(archive).hexdigest())
    (folder / PIP_PACKAGE / "BUILD").write_text(WHEEL_TARGET if minor >= 17 else SCRIPT_TARGET)
    (folder / "BUILD").write_text('exports_files(["make_wheel.py", "WORKSPACE"])\n')
    shutil.copy(REPOSITORY / "examples/custom-op/workspace/make_wheel.py", folder)
    (folder / "configure").write_text(CONFIGURE)
    (folder / "configure").chmod(0o755)
    with (folder / ".bazelrc").open("a") as bazelrc:
        bazelrc.write("try-import %workspace%/.tf_configure.bazelrc\n")
        bazelrc.write("common --noenable_bzlmod\n" if BAZEL_OF_RELEASE[minor] == 7 else "")
    if minor == 21:  # As if an earlier run had fetched it: the test reaches no other machine.
        Store(folder).create()
        distdir = Store(folder).distdir
        distdir.mkdir()
        (distdir / f"{LLVM_OF_2_21}.tar.gz").write_bytes(archive)
        (folder / "WORKSPACE").write_text(LLVM_RULE.format(LLVM_OF_2_21, hashlib.sha256(archive).hexdigest()))
        (folder / PIP_PACKAGE / "BUILD").write_text(WHEEL_TARGET.replace("srcs = [", 'srcs = ["@llvm//file", '))
    return folder


@pytest.mark.parametrize("minor", RELEASES)
def test_the_release_builds_with_its_own_bazel(tmp_path, minor):
    host.require({"patchelf": "patchelf", "rsync": "rsync"})
    version = BAZELS[BAZEL_OF_RELEASE[minor]]
    workspace = stand_in(tmp_path / "source", minor)
    with LocalBuild(workspace, bazel_tool(version), recipe="tensorflow", targets=[], wheel_glob="") as build:
        built = build.call()
    assert built.get("status") == "succeeded", built
    assert (Path(built["wheel"]).name, built["manifest"]["toolchain"]["bazel"]) == (WHEEL, version)


@pytest.mark.parametrize("version", BAZELS.values())
def test_every_bazel_accepts_every_releases_flags(tmp_path, version):
    """Bazel 9 cannot load even a genrule offline, but it has parsed the command line by then. A bad one exits 2."""
    workspace, store = tmp_path / "source", Store(tmp_path / "source")
    write_checkout(workspace, 22)
    store.create()
    (workspace / "MODULE.bazel").touch()
    (workspace / ".bazelrc").write_text(
        f"build:opt -c opt\nbuild --registry={tmp_path.as_uri()}\n" if version >= "6" else "build:opt -c opt\n"
    )
    resources, bazel = Resources(2, GIB, GIB, GIB // 4, GIB), str(bazel_tool(version).bazel)
    caches = [f"--disk_cache={tmp_path}/results", f"--repository_cache={tmp_path}/downloads"]

    def run(minor, *extra):
        checkout = read_checkout(write_checkout(tmp_path / str(minor), minor))
        programs = dict.fromkeys(("patchelf", "rsync", "gcc"), "/usr/bin/gcc")
        recipe = complete(Recipe([], "", "python3"), checkout, Builder("3.11", programs))
        spec = Spec(recipe, resources, bazel, cache_flags=caches, distdir=str(tmp_path))
        command = with_options(build_command(spec, resources, store, version_tuple(version)), ["--nobuild", *extra])
        return subprocess.run(command, cwd=workspace, capture_output=True, text=True)

    try:
        assert "Unrecognized option" in run(22, "--no_such_flag").stderr
        for minor in RELEASES:
            done = run(minor)
            assert not any(word in done.stderr for word in ("Unrecognized option", "While parsing", "deprecated")), (
                done.stderr
            )
            assert done.returncode != 2 or "registr" in done.stderr, done.stderr
    finally:
        subprocess.run(
            [bazel, f"--output_user_root={store.bazel_root}", "shutdown"], cwd=workspace, capture_output=True
        )
