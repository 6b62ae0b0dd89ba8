import hashlib
import http.server
import threading

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.bazel.distfiles import NOWHERE, fetch
from ansible_collections.headroom.tensorflow.plugins.module_utils.build.request import choose_cpu_flags
from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.system.network import has_own_pip_sources
from ansible_collections.headroom.tensorflow.plugins.module_utils.tensorflow.cuda import Cuda
from ansible_collections.headroom.tensorflow.plugins.module_utils.tensorflow.libraries import LIBRARIES
from ansible_collections.headroom.tensorflow.plugins.module_utils.tensorflow.recipe import (
    Builder,
    complete,
    downloads,
    read_checkout,
)
from ansible_collections.headroom.tensorflow.plugins.module_utils.tensorflow.releases import RELEASES
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.spec import Download, Recipe
from tests.unit.build.checkouts import write_checkout

PROGRAMS = {name: f"/usr/bin/{name}" for name in ("patchelf", "rsync", "gcc", "gcc-12", "clang-16")}


def recipe_for(folder, minor, python="3.11", programs=PROGRAMS, **given):
    checkout = read_checkout(write_checkout(folder, minor))
    return complete(Recipe([], "", "/venv/bin/python", **given), checkout, Builder(python, programs))


@pytest.mark.parametrize("minor", RELEASES)
def test_each_release_gets_its_target_python_and_compiler(tmp_path, minor):
    recipe = recipe_for(tmp_path, minor)
    assert recipe.targets == [f"//tensorflow/tools/pip_package:{'wheel' if minor >= 17 else 'build_pip_package'}"]
    assert bool(recipe.package) == (minor <= 16)
    assert recipe.flags[0] == "--config=opt"
    assert ("--repo_env=HERMETIC_PYTHON_VERSION=3.11" in recipe.flags) == (minor >= 14)
    assert ("--repo_env=ML_WHEEL_TYPE=release" in recipe.flags) == (minor >= 20)
    assert any("USE_PYWRAP_RULES" in flag for flag in recipe.flags) == (minor >= 20)
    assert recipe.configure_answers.get("CLANG_COMPILER_PATH") == ("/usr/bin/clang-16" if minor <= 20 else None)
    assert recipe.configure_answers["TF_NEED_CLANG"] == ("1" if minor <= 20 else "0")


def test_the_users_flags_and_answers_win(tmp_path):
    answers = {"TF_NEED_ROCM": "1", "CC_OPT_FLAGS": "-mavx2"}
    recipe = recipe_for(tmp_path, 21, flags=["--repo_env=ML_WHEEL_TYPE=nightly"], configure_answers=answers)
    assert recipe.flags[-1] == "--repo_env=ML_WHEEL_TYPE=nightly"
    assert recipe.configure_answers["TF_NEED_ROCM"] == "1"
    assert recipe.configure_answers["CC_OPT_FLAGS"] == "-Wno-sign-compare -mavx2"


def test_a_compiler_of_the_users_turns_the_hermetic_one_off(tmp_path):
    flags = recipe_for(tmp_path, 21, environment={"CC": "/opt/gcc"}).flags
    assert {"--config=clang_local", "--repo_env=CC=/opt/gcc"} <= set(flags)


def test_what_would_fail_late_is_refused_now(tmp_path):
    with pytest.raises(Refusal, match=r"3\.9, 3\.10, 3\.11, 3\.12,"):
        recipe_for(tmp_path, 18, python="3.13")
    with pytest.raises(Refusal, match="patchelf"):
        recipe_for(tmp_path, 18, programs={"gcc": "/usr/bin/gcc"})


def test_another_project_is_not_taken_for_tensorflow(tmp_path):
    with pytest.raises(Refusal, match="tf_recipe to custom"):
        read_checkout(tmp_path)


def test_cpu_flags_match_the_official_wheel_and_never_exceed_the_builder():
    assert choose_cpu_flags("auto", "tensorflow", "x86_64", ("avx",)) == "-mavx"
    assert choose_cpu_flags("auto", "tensorflow", "x86_64", ("sse4_2",)) == ""
    assert choose_cpu_flags("auto", "tensorflow", "aarch64", ("asimd",)) == ""
    with pytest.raises(Refusal, match="avx512f"):
        choose_cpu_flags("-mavx -mavx512f", "tensorflow", "x86_64", ("avx",))


def test_llvm_is_sought_on_the_mirror_for_any_commit_with_the_checkouts_own_checksum(tmp_path):
    (download,) = downloads(read_checkout(write_checkout(tmp_path, 21, llvm_sha256="cd" * 32)))
    assert download.sha256 == "cd" * 32
    assert "00b1077e029fa57e6f2d9ac24936a49acf23ebc051b04f487131116258be6248" in download.advice
    (other,) = downloads(read_checkout(write_checkout(tmp_path, 22)))
    assert other.urls[0] == f"https://mirror.bazel.build/github.com/llvm/llvm-project/archive/{'1' * 40}.tar.gz"
    assert "No second hash" in other.advice


class Mirror(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        word = self.path[1:]
        self.send_response(int(word) if word.isdigit() else 200)
        self.send_header("Content-Length", "100" if word == "short" else str(len(word)))
        self.end_headers()
        self.wfile.write(word.encode())


@pytest.mark.parametrize(
    ("answers", "status", "says"),
    [
        (["404", "other", "pinned"], 0, "has the pinned bytes"),
        (["404", "other"], NOWHERE, hashlib.sha256(b"other").hexdigest()),
        (["short", "other"], 1, "95 more expected"),
        (["503", "404"], 1, "Service Unavailable"),
    ],
)
def test_the_pinned_bytes_are_given_up_only_when_every_answer_is_clear(tmp_path, capsys, answers, status, says):
    with http.server.HTTPServer(("127.0.0.1", 0), Mirror) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        urls = [f"http://127.0.0.1:{server.server_port}/{answer}" for answer in answers]
        fetched = fetch(Download("a.tar.gz", hashlib.sha256(b"pinned").hexdigest(), urls), tmp_path)
        server.shutdown()
    assert (fetched, says in capsys.readouterr().out) == (status, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ([] if status else ["pinned"])


@pytest.mark.parametrize("minor", [18, 19, 20, 21])
@pytest.mark.parametrize("capability", ["sm_90", "sm_120"])
def test_a_blackwell_gpu_is_compiled_for_by_nvcc(tmp_path, minor, capability):
    checkout, cuda = read_checkout(write_checkout(tmp_path, minor)), Cuda((capability,), "12.8.0")
    flags = complete(Recipe([], "", "/venv/bin/python"), checkout, Builder("3.11", PROGRAMS), cuda).flags
    assert ("--config=cuda_nvcc" in flags) == (capability == "sm_120" or minor == 21)


def test_the_c_library_is_built_without_the_rules_that_fold_it_into_the_wheel(tmp_path):
    checkout, library = read_checkout(write_checkout(tmp_path, 21)), LIBRARIES["libtensorflow"]
    recipe = complete(Recipe([], "", "/venv/bin/python"), checkout, Builder("3.11", PROGRAMS), library=library)
    assert (recipe.wheel_glob, [flag for flag in recipe.flags if "PYWRAP" in flag]) == ("", [])


@pytest.mark.parametrize(
    ("variables", "file", "is_private"),
    [
        ({"PIP_INDEX_URL": "x"}, "", True),
        ({"PIP_FIND_LINKS": "x"}, "", True),
        ({}, "[global]\nindex-url = x\n", True),
        ({"https_proxy": "x"}, "[global]\nrequire-virtualenv = true\n# index-url = x\n", False),
    ],
)
def test_a_private_index_is_noticed(tmp_path, monkeypatch, variables, file, is_private):
    (tmp_path / "pip.conf").write_text(file)
    monkeypatch.setattr(f"{has_own_pip_sources.__module__}._PIPS_FILES", [str(tmp_path / "pip.conf")])
    assert has_own_pip_sources(variables) == is_private
