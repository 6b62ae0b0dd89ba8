"""A small Bazel workspace for tests and benchmarks: real C++, in light files and heavy ones, packed as a wheel.

`python -m tests.workspace FOLDER` writes the default one, for the Bazel in HEADROOM_BAZEL_VERSION if that is set.
Each scenario runs that with its own controller's Python, so this file must not import the lab or any installed package.
"""

import json
import os
import shutil
import sys
from pathlib import Path

from tests.bazel_versions import BAZEL_VERSION

TRIVIAL = 'extern "C" int NAME() { return NUMBER; }\n'

LIGHT = """
#include <algorithm>
#include <map>
#include <sstream>
#include <string>
#include <vector>
extern "C" int NAME() {
  std::map<std::string, std::vector<int>> words;
  std::istringstream text("to be or not to be");
  for (std::string word; text >> word;) words[word].push_back(NUMBER);
  std::sort(words["or"].begin(), words["or"].end());
  return words["or"].front();
}
"""

# The compiler's memory grows with the number of instantiations, as it does on TensorFlow's kernels.
HEAVY = """
#include <map>
#include <utility>
#include <vector>
template <int N> struct Key { int value; bool operator<(const Key& other) const { return value < other.value; } };
template <int N> int count() {
  std::map<Key<N>, std::vector<Key<N>>> keys;
  keys[Key<N>{N}].push_back({N});
  return keys.size();
}
template <int... N> int total(std::integer_sequence<int, N...>) { return (count<N>() + ...); }
extern "C" int NAME() { return total(std::make_integer_sequence<int, WEIGHT>()) - WEIGHT + NUMBER; }
"""

BUILD = """
[genrule(
    name = source[:-3],
    srcs = [source],
    outs = [source[:-3] + ".o"],
    cmd = "$${CXX:-g++} -std=c++17 -fPIC $$(head -n1 $< | cut -c3-) -c $< -o $@",
) for source in glob(["*.cc"])]

# Bazel writes its action cache when an action ends, and at most every three seconds. After this, the parts are in it.
genrule(name = "settle", srcs = [s[:-3] for s in glob(["*.cc"])], outs = ["settled"], cmd = "sleep 4; touch $@")

genrule(
    name = "link",
    srcs = [source[:-3] for source in glob(["*.cc"])] + SETTLE,
    outs = ["parts.so"],
    cmd = "BEFORE_LINKING; g++ -shared $$(ls $(SRCS) | grep '[.]o$$') -o $@",
)

genrule(
    name = "wheel",
    srcs = ["__init__.py", "parts.so"],
    outs = ["parts-1.0-py3-none-any.whl"],
    cmd = "python3 $(location make_wheel.py) $@ $(SRCS)",
    tools = ["make_wheel.py"],
)
"""

# The JVM starts in half the time.
QUICK_JAVA = "startup --host_jvm_args=-XX:TieredStopAtLevel=1 --host_jvm_args=-XX:+UseSerialGC\n"

PACKAGE = """
import ctypes, pathlib
library = ctypes.CDLL(str(pathlib.Path(__file__).with_name("parts.so")))
def total():
    return sum(getattr(library, "part_%d" % number)() for number in range(1, COUNT + 1))
"""


def heavy(weight):
    """A file for which g++ 12 needs about 6.5 MiB and 0.2 seconds for each unit of weight."""
    return "// -O0\n" + HEAVY.replace("WEIGHT", str(weight))


def light():
    return "// -O2\n" + LIGHT


def trivial():
    return "// -O0\n" + TRIVIAL


def write_workspace(folder, sources=None, bazel_version=BAZEL_VERSION, before_linking=None):
    """Returns the recipe's variables. Part N returns N, so that the wheel computes 1 + 2 + ..."""
    sources = sources or [trivial(), trivial()]
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob("*.cc"):
        stale.unlink()
    for number, source in enumerate(sources, start=1):
        text = source.replace("NAME", f"part_{number}").replace("NUMBER", str(number))
        (folder / f"part_{number:03}.cc").write_text(text)
    offline = "common --noenable_bzlmod\n" if bazel_version.startswith(("7.", "8.")) else ""
    settle = '[":settle"]' if before_linking else "[]"
    files = {
        ".bazelversion": f"{bazel_version}\n# As in TensorFlow, a second line is a comment.\n",
        ".bazelrc": f"{offline}{QUICK_JAVA}build --spawn_strategy=local\n"
        "try-import %workspace%/.tf_configure.bazelrc\n",
        "WORKSPACE": "",
        "BUILD": BUILD.replace("BEFORE_LINKING", before_linking or "true").replace("SETTLE", settle),
        "__init__.py": PACKAGE.replace("COUNT", str(len(sources))),
        # It asks a question, as TensorFlow's does.
        "configure": '#!/bin/sh\nread -r answer\necho "build:opt --define=a=${answer:-no}" >.tf_configure.bazelrc\n',
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    (folder / "configure").chmod(0o755)
    shutil.copy(Path(__file__).parents[1] / "examples/custom-op/workspace/make_wheel.py", folder)
    expected = sum(range(len(sources) + 1))
    return {
        "tf_recipe": "custom",
        "tf_source_folder": str(folder),
        "tf_configure_command": ["./configure"],
        "tf_build_flags": ["--config=opt"],
        "tf_build_targets": ["//:wheel"],
        "tf_wheel_glob": "bazel-bin/*.whl",
        "tf_verify_import": "parts",
        "tf_verify_code": f"import parts; assert parts.total() == {expected}; print('total:', parts.total())",
    }


def gate(path):
    """For `before_linking`: says that it has arrived, then keeps the build running until `path` exists."""
    return f"touch {path}.reached; until [ -e {path} ]; do sleep 1; done"


def module_arguments(workspace, **changes):
    """tf_build's options for a checkout of this workspace."""
    recipe = {"recipe": "custom", "targets": ["//:wheel"], "wheel_glob": "bazel-bin/*.whl"}
    return {"workspace": str(workspace), **recipe, "heap": "256MiB", "progress_interval": 5, "keep_warm": 0, **changes}


COMMIT_ALL = "git init -q && git add -A && git -c user.name=test -c user.email= commit -q --allow-empty -m test"


if __name__ == "__main__":
    version = os.environ.get("HEADROOM_BAZEL_VERSION", BAZEL_VERSION)
    print(json.dumps(write_workspace(Path(sys.argv[1]).absolute(), bazel_version=version)))
