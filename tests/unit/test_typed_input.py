"""URLs and commands as people type them."""

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.bazel.nested import BazelCall
from ansible_collections.headroom.tensorflow.plugins.module_utils.credentials import split_credentials
from ansible_collections.headroom.tensorflow.plugins.module_utils.source.fetch import submodule_url


@pytest.mark.parametrize(
    ("url", "parts"),
    [
        ("https://me:p%40ss@host/a.git", ("https://host/a.git", "me:p%40ss")),
        ("https://me:p@ss@host/a@b", ("https://host/a@b", "me:p@ss")),
        ("https://token@host:8443", ("https://host:8443", "token")),
        ("https://me:p/a?s#s@host/a.git", ("https://host/a.git", "me:p/a?s#s")),
        ("https://host:8443/a@b", ("https://host:8443/a@b", "")),
        ("https://host/a@b", ("https://host/a@b", "")),
        ("ssh://git@host/a.git", ("ssh://git@host/a.git", "")),
    ],
)
def test_credentials_leave_a_url(url, parts):
    assert split_credentials(url) == parts


@pytest.mark.parametrize(
    ("parent", "url", "meant"),
    [
        ("https://host/org/a.git", "../b.git", "https://host/org/b.git"),
        ("git@host:org/a.git", "../../other/b.git", "git@host:other/b.git"),
        ("/srv/a/", "./b", "/srv/a/b"),
        ("https://host/a", "https://elsewhere/b", "https://elsewhere/b"),
    ],
)
def test_a_submodules_url_counts_from_its_parents(parent, url, meant):
    assert submodule_url(parent, url) == meant


@pytest.mark.parametrize(
    ("typed", "run"),
    [
        ("--version", "--version"),
        ("shutdown", "START shutdown"),
        ("--output_base /x --batch build -c opt --copt=-O3 //a", "--batch START build -c opt //a --jobs=2 --copt=-O3"),
        ("run //a -- --copt=-O3 build", "START run //a --jobs=2 --copt=-O3 -- --copt=-O3 build"),
        ("query //...", "START query //... DISTDIR"),
    ],
)
def test_a_scripts_call_of_bazel_gets_our_options(typed, run):
    call = BazelCall("bazel", "", ["START"], ["--jobs=2", "--copt=-O3"], ["DISTDIR"])
    assert call.command(typed.split()) == ["bazel", *run.split()]
