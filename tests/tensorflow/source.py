"""TensorFlow 2.14.1's own tree, from Debian's source package, as a git bundle that builds with no network.

Of TensorFlow's files only WORKSPACE is replaced. What it would download comes from Debian's sources and from the
official wheel's headers, and lies in offline/.
"""

import hashlib
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

from tests.bazel_versions import BAZELS
from tests.lab import Tool, host
from tests.lab.apt import fetch_upstream_archives

TAG = "v2.14.1"
BAZEL_VERSION = BAZELS[6]
WORKSPACE = Path(__file__).with_name("WORKSPACE.offline")
TENSORFLOW = {"tensorflow/sid": "9dfff0627def4e999f66a80d0fb57fd0651d12d525dcd67d6c24f1e9bca72b93"}
# Bazel's name for each dependency, Debian's source package, and the sha256 of its upstream archive.
DEPENDENCIES = {
    "FP16": ("fp16/trixie", "7d7782b37b74136e0e12593a2a93ccbe7db831f4374cc408e44623d9b708b54e"),
    "FXdiv": ("fxdiv/trixie", "7953482badaf4cb34026c3487c257b8e4ab2df061c019bd6fabbbc12ad52c44b"),
    "arm_neon_2_x86_sse": ("neon-2-sse/trixie", "3cfdcb2c40793a3194f9497062f64575e99783dfe15c23451c248946145695ee"),
    "bazel_skylib": ("bazel-skylib/trixie", "b22f0f38d9a1ac565fce8a43df3d284f6b8e5e8775bda54b5cb687bed46b6ea4"),
    "com_google_absl": ("abseil/trixie", "df6d1f5ef540725f3851201176a60486aab332410788465c9877910bb471c34a"),
    "cpuinfo": ("cpuinfo/trixie", "2a10028948f7f0663c56cc34405484391ee3d7ccdf09fe51d73897937b99d9d4"),
    "farmhash_archive": ("farmhash/trixie", "e2fc97337d22a598d1b35697c20a9a9c638abccff2793e2cab12d01eec5bc496"),
    "fft2d": ("oourafft/sid", "5f4dabc2ae21e1f537425d58a49cdca1c49ea11db0d6271e2a4b27e9697548eb"),
    "flatbuffers": ("flatbuffers/trixie", "0d309fd2c47bbbebd450e68d1419c336d53d1b8f5ce47e1f1f7f28f452fc6f3b"),
    "gemmlowp": ("gemmlowp/trixie", "b43ad962deaa41ba6727888a48ecf4dad181a70fcdd82505d9dbdcc8388a98e7"),
    "pthreadpool": ("pthreadpool/trixie", "4cc3cbd933b28131d2a34edc54f76af9fb41bc490af5eae1a5bd3cd07ea90708"),
    "rules_cc": ("bazel-rules-cc/trixie", "b147e1d69afb30b36616a9c7cf6c661b48e01d79581f36927eb39e04ffc572ff"),
    "rules_java": ("bazel-rules-java/trixie", "dcb49111bead562cc76418ccb598ecbb367d6b9d35be8808aa7fa354e9751fb5"),
    "rules_proto": ("bazel-rules-proto/trixie", "969c542f48cbd468ee291015105a6ddca121d43345221bef223e638278ddcb7f"),
    "ruy": ("ruy/trixie", "717877afeb179f922724bafb2d26336723589a197825380900d4d706cba9f23c"),
}
WHEEL_SHA256 = "7f9d705b4d57acc5835de9d926515a70535e3a178a89ad59f0d380503b69f705"
HEADERS_IN_WHEEL = {
    "tensorflow/include/Eigen/": "eigen_archive/Eigen/",
    "tensorflow/include/unsupported/": "eigen_archive/unsupported/",
    "tensorflow/include/external/pybind11/": "pybind11/",
    "tensorflow/include/external/ml_dtypes/": "ml_dtypes/",
}
# What examples/tflite.yml needs besides, to build this tree.
OFFLINE_VARIABLES = {
    "tf_source_ref": TAG,
    # conda-forge lacks the tree's Bazel 6.1.0.
    "tf_build_env": {"USE_BAZEL_VERSION": BAZEL_VERSION},
    # Debian's XNNPACK is too new for this tree, and its abseil asks for a check that Bazel 6 gets wrong with clang.
    "tf_build_flags": ["--define=tflite_with_xnnpack=false", "--features=-layering_check"],
}
OUR_FILES = {
    "BUILD": "",
    "venv.bzl": """
def _venv_headers(repository):
    python = repository.which("python3")
    folder = repository.execute([python, "-c", "print(%s)" % repository.attr.folder]).stdout.strip()
    repository.execute(["cp", "-rL", folder, "include"])
    repository.file("defs.bzl", "interpreter = %r" % str(python))
    repository.file("BUILD", '''cc_library(
        name = %r, hdrs = glob(["include/**/*.h"]), includes = ["include"], visibility = ["//visibility:public"],
    )''' % repository.attr.target)

venv_headers = repository_rule(_venv_headers, attrs = {"target": attr.string(), "folder": attr.string()})
""",
    "ruy/third_party/ruy/BUILD": 'filegroup(name = "license", visibility = ["//visibility:public"])\n',
    # These three are loaded and never built.
    "com_google_protobuf/protobuf.bzl": "def proto_gen(**_): pass\n",
    "com_github_grpc_grpc/bazel/generate_cc.bzl": "def generate_cc(**_): pass\n",
    "build_bazel_rules_android/android/rules.bzl": "def android_library(**_): pass\nandroid_binary = android_library\n",
}


def tensorflow_tree():
    """The tree as Debian ships it, with nothing changed."""

    def make(folder):
        (archive,) = fetch_upstream_archives(TENSORFLOW, folder).values()
        _unpack(archive, folder / "tree")

    return host.cached("tensorflow-2.14.1", make) / "tree"


def offline_bundle(name="tflite", add_more=lambda tree: None, defined_by=()):
    """A tool whose tensorflow.bundle has the tag TAG. It is made anew when a file that defines it changes."""

    def make(folder):
        tree = folder / "tree"
        shutil.copytree(tensorflow_tree(), tree, symlinks=True)
        shutil.copy(WORKSPACE, tree / "WORKSPACE")
        _add_dependencies(tree)
        add_more(tree)
        git = ["git", "-c", "user.name=test", "-c", "user.email=", "-c", "gc.auto=0", "-C", tree]
        for command in (["init"], ["add", "--all", "--force"], ["commit", "-m", TAG], ["tag", "-am", TAG, TAG]):
            host.run(*git, *command)
        host.run(*git, "bundle", "create", folder / "tensorflow.bundle", TAG)
        shutil.rmtree(tree)

    host.require({"git": "git"})
    name += hashlib.sha256(
        b"".join(Path(path).read_bytes() for path in (WORKSPACE, __file__, *defined_by))
    ).hexdigest()[:8]
    return Tool(name, host.cached(name, make))


def bazels_own_rules():
    """A folder for each repository that Bazel would download to build any C++."""
    stubs = b"def py_binary(**_): pass\npy_library = py_binary\npy_test = py_binary\n"  # Bazel 7 only loads these.

    def make(folder):
        rules = {name: DEPENDENCIES[name] for name in ("bazel_skylib", "rules_cc", "rules_java")}
        write_repositories(folder, rules, {"rules_python/python/defs.bzl": stubs})

    return list(host.cached("bazel-rules", make).glob("*/"))


def _add_dependencies(tree):
    files = {**_headers_of_official_wheel(), **{name: text.encode() for name, text in OUR_FILES.items()}}
    write_repositories(tree / "offline", DEPENDENCIES, files)
    shutil.copy(tree / "third_party/flatbuffers/build_defs.bzl", tree / "offline/flatbuffers")


def write_repositories(folder, dependencies, files):
    """Unpack the named dependencies, add the files, and make each subfolder a Bazel repository."""
    with tempfile.TemporaryDirectory() as downloads:
        archives = fetch_upstream_archives(dict(dependencies.values()), Path(downloads))
        for name, (package, _) in dependencies.items():
            _unpack(archives[package], folder / name)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        if name.endswith(".bzl"):
            (folder / name).with_name("BUILD").touch()
    for repository in folder.glob("*/"):
        (repository / "WORKSPACE").touch()


def download_official_wheel(downloads):
    requirement = downloads / "requirement.txt"
    requirement.write_text(f"tensorflow-cpu==2.14.1 --hash=sha256:{WHEEL_SHA256}")
    its_platform = ["--python-version=3.11", "--platform=manylinux2014_x86_64"]
    host.run(sys.executable, "-m", "pip", "download", "--no-deps", *its_platform, "-r", requirement, "-d", downloads)
    return next(downloads.glob("*.whl"))


def _headers_of_official_wheel():
    with tempfile.TemporaryDirectory() as downloads, zipfile.ZipFile(download_official_wheel(Path(downloads))) as wheel:
        return {
            place + name.removeprefix(prefix): wheel.read(name)
            for name in wheel.namelist()
            for prefix, place in HEADERS_IN_WHEEL.items()
            if name.startswith(prefix) and not name.endswith("/")
        }


def _unpack(archive, folder):
    folder.mkdir(parents=True)
    host.run("tar", "--extract", "--no-same-owner", "--strip-components=1", "--file", archive, "--directory", folder)
    archive.unlink()
