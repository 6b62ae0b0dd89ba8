"""What the core library needs beyond TensorFlow Lite: LLVM and protobuf from Debian's sources, and some libraries."""

import shutil
from pathlib import Path

from tests.lab import host
from tests.tensorflow.source import OFFLINE_VARIABLES, offline_bundle, write_repositories

FOLDER = host.CACHE / "tensorflow-core-build"  # It outlasts a run, so that the next goes on from there.
WORKSPACE = Path(__file__).with_name("WORKSPACE.core")
DEPENDENCIES = {
    "com_google_protobuf": ("protobuf/bookworm", "930c2c3b5ecc6c9c12615cf5ad93f1cd6e12d0aba862b572e076259970ac3a53"),
    "highwayhash": ("highwayhash/bookworm", "00e76b3387fdb2941301fb1883b8f3d9f0f6cd74be2e3a3776f8dcfbb4564615"),
    "llvm-raw": ("llvm-toolchain-17/trixie", "04c12edc1995d9bb15da30d69f0207dda43b7833eaa989176c099e465cd38aee"),
    "snappy": ("snappy/trixie", "90f74bc1fbf78a6c56b3c4a082a05103b3a56bb17bca1a27e052ea11723292dc"),
}
# TensorFlow's own patches, which its WORKSPACE file would apply.
PATCHES = {
    "com_google_protobuf": ["protobuf/protobuf"],
    "llvm-raw": [f"llvm/{name}" for name in ("generated", "build", "mathextras", "toolchains", "zstd")],
}
PARTS_OF_LLVM = ("llvm", "mlir", "third-party", "utils", "cmake")
# Bazel's name for each, a header that shows it, and Debian's package.
SYSTEM_LIBRARIES = {
    "boringssl": ("openssl/sha.h", "libssl-dev"),
    "com_googlesource_code_re2": ("re2/re2.h", "libre2-dev"),
    "curl": ("x86_64-linux-gnu/curl/curl.h", "libcurl4-openssl-dev"),
    "double_conversion": ("double-conversion/double-conversion.h", "libdouble-conversion-dev"),
    "gif": ("gif_lib.h", "libgif-dev"),
    "jsoncpp_git": ("jsoncpp/json/json.h", "libjsoncpp-dev"),
    "libjpeg_turbo": ("jpeglib.h", "libjpeg-dev"),
    "nsync": ("nsync.h", "libnsync-dev"),
    "png": ("png.h", "libpng-dev"),
    "zlib": ("zlib.h", "zlib1g-dev"),
}
OUR_FILES = {
    "system/empty": "",
    # Debian's skylib is older than this rule.
    "bazel_skylib/rules/expand_template.bzl": """
def _expand(context):
    context.actions.expand_template(
        template = context.file.template, output = context.outputs.out, substitutions = context.attr.substitutions,
    )

expand_template = rule(_expand, attrs = {
    "template": attr.label(allow_single_file = True), "out": attr.output(), "substitutions": attr.string_dict(),
})
""",
    # These four are loaded and never built.
    "io_bazel_rules_closure/closure/defs.bzl": "def closure_proto_library(**_): pass\n",
    "pybind11_bazel/build_defs.bzl": "def pybind_extension(**_): pass\n",
    "rules_pkg/mappings.bzl": 'def pkg_files(**_): pass\nstrip_prefix = struct(from_root = lambda _ = "": "")\n',
    "rules_python/python/defs.bzl": "def py_library(**_): pass\npy_binary = py_library\npy_test = py_library\n",
}


def core_variables():
    headers = {f"/usr/include/{header}": package for header, package in SYSTEM_LIBRARIES.values()}
    host.require({**headers, "clang-16": "clang-16", "ld.lld-16": "lld-16", "patch": "patch"})
    bundle = offline_bundle("tensorflow-core", _add_dependencies, [WORKSPACE, __file__])
    return {
        **OFFLINE_VARIABLES,
        "tf_source_repo": str(bundle.folder / "tensorflow.bundle"),
        "tf_configure_answers": {"TF_SYSTEM_LIBS": ",".join(SYSTEM_LIBRARIES)},
    }


def _add_dependencies(tree):
    offline = tree / "offline"
    with (tree / "WORKSPACE").open("a") as workspace:
        workspace.write(WORKSPACE.read_text())
    shutil.rmtree(offline / "com_google_protobuf")
    write_repositories(offline, DEPENDENCIES, {name: text.encode() for name, text in OUR_FILES.items()})
    for name, patches in PATCHES.items():
        for patch in patches:
            host.run("patch", "--strip=1", f"--input={tree}/third_party/{patch}.patch", cwd=offline / name)
    # This vector has another type in LLVM 17.0.6 than at the commit that TensorFlow pins.
    source = tree / "tensorflow/core/transforms/region_to_functional/impl.cc"
    source.write_text(source.read_text().replace("llvm::SmallVector<Value, 0> data_sv", "auto data_sv"))
    for llvm in (offline / "llvm-raw", offline / "llvm-raw/utils/bazel/llvm-project-overlay"):
        unused = [path for path in llvm.glob("*/") if path.name not in PARTS_OF_LLVM]
        for folder in (*unused, *llvm.glob("llvm/*test*/"), *llvm.glob("llvm/docs/")):
            shutil.rmtree(folder)
