"""tf_source's logic, on real git repositories."""

import subprocess

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.source.capture import capture_without_trace
from ansible_collections.headroom.tensorflow.plugins.module_utils.source.checkout import (
    Wanted,
    ensure_checkout,
    pending_change,
    public_name,
)
from ansible_collections.headroom.tensorflow.plugins.module_utils.source.fetch import Login
from ansible_collections.headroom.tensorflow.plugins.module_utils.source.folder import select_files, take_snapshot
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.store import Store
from tests.chain.project import shell

PATCH = {"name": "fix.patch", "text": "--- a/same\n+++ b/same\n@@ -1 +1 @@\n-same\n+patched\n"}


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    return subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def dest(tmp_path):
    return tmp_path / "work" / "source"


@pytest.fixture
def check_out(tmp_path, dest):
    upstream = tmp_path / "upstream"
    upstream.mkdir()
    git(upstream, "init", "-b", "main")
    for tag in ("v1", "v2"):
        (upstream / "same").write_text("same\n")
        (upstream / "version").write_text(tag)
        git(upstream, "add", ".")
        git(upstream, "commit", "-m", tag)
        git(upstream, "tag", tag)

    def check_out(ref, *patches, dry_run=False, update=None):
        wanted = Wanted("repo", ref, Login(upstream.as_uri()), list(patches), update)
        return bool(pending_change(dest, wanted)) if dry_run else ensure_checkout(dest, wanted)

    return check_out


def test_a_second_run_changes_nothing_and_needs_no_upstream(check_out, dest, tmp_path):
    assert check_out("v1", dry_run=True)
    assert not dest.parent.exists()
    assert check_out("v1")
    (tmp_path / "upstream").rename(tmp_path / "gone")
    assert not check_out("v1")
    assert not check_out("v1", dry_run=True)
    assert git(dest, "describe", "--tags") == "v1\n"


def test_edits_are_carried_to_a_new_ref(check_out, dest):
    check_out("v1")
    (dest / "same").write_text("mine")
    assert check_out("v2")
    assert [(dest / name).read_text() for name in ("same", "version")] == ["mine", "v2"]


def test_an_edit_in_the_way_is_kept_and_named(check_out, dest):
    check_out("v1", PATCH)
    (dest / "version").write_text("mine")
    with pytest.raises(Refusal, match="your edits to version"):
        check_out("v2", PATCH)
    assert (dest / "version").read_text() == "mine"


def test_the_users_commits_stay_reachable(check_out, dest):
    check_out("v1")
    git(dest, "commit", "--allow-empty", "-m", "my work")
    check_out("v2")
    assert "my work" in git(dest, "log", "--branches", "--oneline")


def test_patches_are_noted_and_never_touch_the_checkout(check_out, dest):
    assert check_out("v1", PATCH)
    assert not check_out("v1", PATCH)
    assert check_out("v1")
    assert git(dest, "status", "--porcelain") == ""


def test_bad_refs_and_patches_are_named(check_out, dest):
    with pytest.raises(Refusal, match=r"no tag, branch or full commit hash v3"):
        check_out("v3")
    check_out("v1", {**PATCH, "text": PATCH["text"].replace("-same", "-other")})
    with pytest.raises(Refusal, match=r"fix\.patch does not apply to v1"), capture_without_trace(Store(dest)):
        pass


def test_a_branch_is_followed_unless_that_is_turned_off(check_out, dest, tmp_path):
    check_out("main")
    assert (check_out("main", dry_run=True), check_out("main")) == (False, False)
    shell("echo v3 >version; git commit -qam v3", tmp_path / "upstream")
    assert (check_out("main", update=False), check_out("main", dry_run=True)) == (False, True)
    assert (check_out("main"), (dest / "version").read_text()) == (True, "v3\n")


def test_a_branch_that_moves_does_not_drop_the_users_commits_from_the_build(check_out, dest, tmp_path):
    check_out("main")
    shell("echo mine >same; git commit -qam mine", dest)
    assert not check_out("main")
    shell("echo v3 >version; git commit -qam v3", tmp_path / "upstream")
    with pytest.raises(Refusal, match="commits of yours") as refusal:
        check_out("main")
    shell(str(refusal.value).split("`")[1], dest)
    assert check_out("main")
    assert [(dest / name).read_text() for name in ("same", "version")] == ["mine\n", "v3\n"]


def test_a_strangers_folder_is_left_alone(check_out, dest):
    dest.mkdir(parents=True)
    (dest / "notes").write_text("mine")
    with pytest.raises(Refusal, match="not a git clone"):
        check_out("v1")
    assert [path.name for path in dest.iterdir()] == ["notes"]


def test_credentials_are_no_part_of_a_sources_name():
    assert public_name("https://me:hun/ter2@example.invalid/a.git") == "https://example.invalid/a.git"


def test_a_folder_sends_what_git_itself_would_add(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    script = """
    mkdir -p config/git scratch; echo '*.mine' >config/git/ignore
    git init -q project; cd project; mkdir inner; echo .env >.gitignore; echo '*.pem' >>.git/info/exclude
    cd inner; touch .env key.pem notes.mine code.cc forced.pem; git add -f forced.pem
    """
    shell(script, tmp_path)
    assert select_files(tmp_path / "project/inner", tmp_path / "scratch").files == ["code.cc", "forced.pem"]
    shell("git rm -q --cached forced.pem", tmp_path / "project/inner")
    assert select_files(tmp_path / "project/inner", tmp_path / "scratch").files == ["code.cc"]


def test_a_folder_makes_the_same_commit_until_it_changes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("folder")
    commits = []
    for text in ("a", "a", "b"):
        (folder / "file").write_text(text)
        commits.append(take_snapshot(folder, tmp_path_factory.mktemp("scratch")).commit)
    assert commits[0] == commits[1] != commits[2]
    assert [path.name for path in folder.iterdir()] == ["file"]
