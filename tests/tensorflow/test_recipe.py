"""The recipe against TensorFlow 2.14.1's own files. Each expectation can be read in that tree."""

import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.source.folder import select_files
from ansible_collections.headroom.tensorflow.plugins.module_utils.system.text import read_text
from ansible_collections.headroom.tensorflow.plugins.module_utils.tensorflow.libraries import (
    LIBRARIES,
    accompanying_files,
)
from ansible_collections.headroom.tensorflow.plugins.module_utils.tensorflow.llvm import checksum_patch
from ansible_collections.headroom.tensorflow.plugins.module_utils.tensorflow.recipe import (
    Builder,
    complete,
    complete_lite,
    read_checkout,
)
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.spec import Recipe
from tests.chain.project import shell
from tests.lab import bazel_tool, host
from tests.tensorflow.source import BAZEL_VERSION, TAG, download_official_wheel, offline_bundle, tensorflow_tree

GIVEN = Recipe([], "", sys.executable)


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    tree = shutil.copytree(tensorflow_tree(), tmp_path_factory.mktemp("real") / "tensorflow", symlinks=True)
    shell("git init -q; git add --all --force; git -c gc.auto=0 commit -qm 2.14.1", tree)
    return tree


def builder(compiler):
    return Builder("3.11", {name: f"/usr/bin/{name}" for name in ("patchelf", "rsync", compiler)})


def test_the_tree_is_read_rightly(tree):
    checkout = read_checkout(tree)
    assert (checkout.release.name, checkout.pythons) == ("2.14", ("3.9", "3.10", "3.11"))
    assert (checkout.has_wheel_target, checkout.hermetic_compiler, checkout.hermetic_cuda) == (False, False, False)
    assert checkout.llvm[0] == "668e33c6401abe7844691fb7d47a3cf2d2012dbc"


def test_what_the_recipes_name_is_in_the_tree(tree):
    checkout = read_checkout(tree)
    package, _, target = complete(GIVEN, checkout, builder("gcc-12")).targets[0].removeprefix("//").partition(":")
    assert f'name = "{target}"' in (tree / package / "BUILD").read_text()
    assert os.access(tree / complete_lite(GIVEN, checkout, builder("gcc-12")).package[0], os.X_OK)


@pytest.mark.parametrize(("compiler", "uses_clang"), [("gcc-12", False), ("clang-16", True)])
def test_the_real_configure_takes_our_answers(tree, tmp_path, compiler, uses_clang):
    host.require({"clang-16": "clang-16"})
    (tmp_path / "bazel").symlink_to(bazel_tool(BAZEL_VERSION).bazel)
    given = Recipe([], "", sys.executable, configure_answers={"CC_OPT_FLAGS": "-mavx"})
    recipe = complete(given, read_checkout(tree), builder(compiler))
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", **recipe.configure_answers}
    asked = subprocess.check_output(recipe.configure, cwd=tree, env=environment, stdin=subprocess.DEVNULL, text=True)
    written = (tree / ".tf_configure.bazelrc").read_text()
    assert "Please " not in asked
    assert "build:opt --copt=-mavx" in written
    assert ("--repo_env=CC=/usr/lib/llvm-16/bin/clang" in written) == uses_clang


def test_another_hash_for_llvm_is_a_patch_that_applies(tree):
    patch = checksum_patch("ab" * 32, lambda name: read_text(tree / name))
    listed = subprocess.check_output(["git", "apply", "--check", "--numstat"], cwd=tree, input=patch["text"], text=True)
    assert listed == "1\t1\tthird_party/llvm/workspace.bzl\n"


def test_the_tree_as_a_folder_loses_no_committed_file(tree, tmp_path):
    assert len(shell("git ls-files --cached --ignored --exclude-standard", tree).splitlines()) == 15
    assert set(select_files(tree, tmp_path).files) == set(shell("git ls-files -z", tree).strip("\0").split("\0"))


@pytest.mark.parametrize("recipe", LIBRARIES)
def test_a_librarys_check_compiles_against_the_delivered_headers_alone(tree, tmp_path, recipe):
    for name, path in accompanying_files(LIBRARIES[recipe], tree, tmp_path).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, tmp_path / name)
    (tmp_path / "check.c").write_text(LIBRARIES[recipe].check)
    shell("cc -Werror -Iinclude -c check.c", tmp_path)
    assert "Version: 2.14.1\n" in next(tmp_path.glob("lib/pkgconfig/*.pc")).read_text()
    if recipe == "libtensorflow":  # It cannot be built here. The official wheel holds the same C API.
        with zipfile.ZipFile(download_official_wheel(tmp_path)) as wheel:
            wheel.extractall(tmp_path, [name for name in wheel.namelist() if re.match(r"tensorflow/lib\w+\.so", name)])
        printed = shell("cc check.o tensorflow/*.so.2 -Wl,-rpath,$PWD/tensorflow; ./a.out", tmp_path)
        assert printed.endswith("= [[19, 22], [43, 50]]")


def test_libtensorflows_targets_are_in_the_tree(tmp_path):
    shell(f"git clone -q -b {TAG} {offline_bundle().folder}/tensorflow.bundle .", tmp_path)
    bazel = f"{bazel_tool(BAZEL_VERSION).bazel} --batch --output_user_root={tmp_path}.cache"
    targets = LIBRARIES["libtensorflow"].targets
    found = shell(
        f"PYTHON_BIN_PATH={sys.executable} {bazel} query --output=label_kind '{' + '.join(targets)}'", tmp_path
    )
    assert sorted(found.splitlines()) == [f"generated file {target}" for target in targets]
