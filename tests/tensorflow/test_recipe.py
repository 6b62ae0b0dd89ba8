"""The recipe against TensorFlow 2.14.1's own files. Each expectation can be read in that tree."""

import os
import shutil
import subprocess
import sys

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.source.folder import select_files
from ansible_collections.headroom.tensorflow.plugins.module_utils.system.text import read_text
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
from tests.tensorflow.source import BAZEL_VERSION, tensorflow_tree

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
