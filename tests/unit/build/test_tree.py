"""The build's own tree: what reaches it from a checkout, and the patch with which it can be made again."""

import os

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.source import capture as capturing
from ansible_collections.headroom.tensorflow.plugins.module_utils.source.capture import capture, describe_source
from ansible_collections.headroom.tensorflow.plugins.module_utils.source.checkout import Wanted, ensure_checkout
from ansible_collections.headroom.tensorflow.plugins.module_utils.source.fetch import Login
from ansible_collections.headroom.tensorflow.plugins.module_utils.source.tree import lay_out, mirror_repositories
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.store import Store
from tests.chain.project import shell

UPSTREAM = r"""
git init -q library; cd library; echo one >lib; git add .; git commit -qm one; cd ..
git init -q upstream; cd upstream
echo same >same; echo gone >gone; echo 'ignored*' >.gitignore; echo '*.bat eol=crlf' >.gitattributes; echo dos >run.bat
git submodule -q add ../library sub; git add .; git commit -qm v1; git tag v1
"""
EDITS = r"""
echo edited >sub/lib; rm gone; printf '\0\1\377' >ignored.bin; chmod +x same; ln -s ../elsewhere link
git init -q nested; echo inner >nested/file; git -C nested add .; git -C nested commit -qm inner
echo odd >"$(printf 'caf\351 \n*')"
mkfifo pipe; mkdir __pycache__; touch __pycache__/a.pyc; ln -s /a/execroot/b bazel-bin
"""
PATCH = {"name": "fix.patch", "text": "--- a/same\n+++ b/same\n@@ -1 +1 @@\n-same\n+patched\n"}


@pytest.fixture
def store(tmp_path):
    shell(UPSTREAM, tmp_path)
    store = Store(tmp_path / "source")
    ensure_checkout(store.workspace, Wanted("repo", "v1", Login(str(tmp_path / "upstream")), [PATCH]))
    store.create()
    return store


def copy(store):
    captured = capture(store.workspace, store.git)
    lay_out(store, captured.tree)
    mirror_repositories(store, captured)
    return describe_source(captured, store.patch)


def contents(folder):
    paths = (path for path in folder.rglob("*") if ".git" not in path.parts and (path.is_symlink() or path.is_file()))
    return {
        str(path.relative_to(folder)): os.readlink(path)
        if path.is_symlink()
        else (path.read_bytes(), os.access(path, os.X_OK))
        for path in paths
    }


def test_the_patch_makes_the_same_tree_from_a_fresh_clone(store, tmp_path):
    shell(f"echo committed >mine; git add mine; git commit -qm mine\n{EDITS}", store.workspace)
    before = contents(store.workspace)
    source = copy(store)
    assert source["edited_files"] == ["caf\\xe9 \n*", "gone", "ignored.bin", "link", "nested/file", "same", "sub/lib"]
    assert source["patch"]["applies_to"] == shell("git rev-parse v1", tmp_path / "upstream")
    shell(f"git clone -q --recursive upstream again; cd again; git apply {store.patch}", tmp_path)
    assert contents(store.tree) == contents(tmp_path / "again")
    assert contents(store.tree)["run.bat"] == (b"dos\r\n", False)
    assert contents(store.workspace) == before


def test_whatever_a_step_does_is_put_back_and_nothing_else_is_touched(store):
    copy(store)
    clean, untouched = contents(store.tree), (store.tree / "gone").stat().st_ctime_ns
    shell("echo x >>same; rm run.bat; git init -q a/b; touch a/b/c sub/d; chmod 555 a/b sub; git tag step", store.tree)
    (store.git / "tree-index.lock").touch()
    copy(store)
    assert (contents(store.tree), (store.tree / "a").exists()) == (clean, False)
    assert (store.tree / "gone").stat().st_ctime_ns == untouched
    assert shell("git describe --tags --dirty; git tag; git -C sub log --format=%s", store.tree).split() == [
        "v1-dirty",
        "v1",
        "one",
    ]


def test_a_patch_that_the_ref_has_already_is_passed_over(store):
    shell("echo patched >same; git commit -qam upstream", store.workspace)
    assert (copy(store)["dirty"], (store.tree / "same").read_text()) == (False, "patched\n")


@pytest.mark.parametrize(
    "damage", ["touch index.lock", "echo >index", "find objects -type f -exec sh -c 'rm $0; : >$0' {} ';'"]
)
def test_damage_to_our_copy_is_mended(store, damage):
    first = copy(store)
    shell(damage, store.git)
    assert copy(store) == first


def test_too_many_bytes_of_added_files_are_refused(store, monkeypatch):
    monkeypatch.setattr(capturing, "MOST_BYTES_ADDED", 1000)
    (store.workspace / "ignored.data").write_bytes(bytes(1001))
    with pytest.raises(Refusal, match=r"The largest is ignored\.data"):
        copy(store)
