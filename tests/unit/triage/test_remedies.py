import re
import subprocess
from pathlib import Path

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.triage.causes import CAUSES
from tests.unit.triage.support import triage

CASES = [case.split("\n", 1) for case in Path(__file__).with_name("remedies.txt").read_text().split("\n== ")[1:]]


@pytest.mark.parametrize(("expected", "log"), CASES, ids=[case[0] for case in CASES])
@pytest.mark.parametrize("stamp", ["", "2026-03-01T10:00:00.1234567Z "])
def test_the_remedy_names_the_fix(tmp_path, expected, log, stamp):
    wanted, _, unwanted = expected.partition(" ! ")
    remedy = triage(tmp_path, "".join(stamp + line for line in log.splitlines(keepends=True))).remedy
    assert wanted in remedy
    assert not unwanted or unwanted not in remedy


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("no_such_tool --help", "`no_such_tool` was not found"),
        ("echo '#include <nowhere/x.h>' | g++ -xc++ -c -", "nowhere/x.h"),
        ("echo 'int main() {}' | g++ -xc++ - -lnowhere", "apt-file search libnowhere.so"),
        ("echo 'int main() {}' | g++ -xc++ - -mno-such-flag", "does not know -mno-such-flag"),
        ("echo 'int main() { int x; }' >a.cc; g++ -Wall -Werror a.cc", "-Wno-error=unused-variable"),
        ("printf '\\nint x = ;' >mine.cc; g++ -c mine.cc", "in mine.cc, line 2"),
        ("printf '#!/usr/bin/env bash\\r\\n' >configure; chmod +x configure; ./configure", "Windows line endings"),
        ("python3 -c 'import no_such_module'", "lacks no_such_module"),
        ("""python3 -c 'import subprocess; subprocess.run("cc", env={"PATH": "."})' """, "apt install gcc"),
        ("""python3 -c 'import subprocess; subprocess.run("c++", env={"PATH": "."})' """, "apt install g++"),
        ("echo 'int main() {}' >a.c; gcc -c a.c; truncate -s 300 a.o; gcc a.o", "a.o is not whole"),
        ("touch a.o; gcc -fuse-ld=gold a.o", "a.o is not whole"),
    ],
)
def test_with_real_tools(tmp_path, script, words):
    log = subprocess.run(["bash", "-c", script], cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
    assert words in triage(tmp_path, log).remedy, log


@pytest.mark.parametrize(
    ("source", "command"),
    [
        ("int main() { int x; }", "g++ -Wall -Werror a.cc"),
        ('#include <stdio.h>\nint main() { printf("%d", 1.0); }', "g++ -Wall -Werror a.cc"),  # It has levels.
        ("#include <optional>\nstd::optional<int> x; int main() {}", "g++ -std=c++14 a.cc"),
        ("#include <math.h>\nint main(int count, char**) { return sin(count); }", "gcc a.cc"),
        ("int main() { std::cout << 1; }", "g++ a.cc"),
    ],
)
def test_without_bazel_the_first_flag_of_the_remedy_mends_the_command(tmp_path, source, command):
    (tmp_path / "a.cc").write_text(source)
    failed = subprocess.run(command.split(), cwd=tmp_path, capture_output=True)
    flag = re.findall("`(.*?)`", triage(tmp_path, failed.stderr).remedy)[0]
    assert subprocess.run([*command.split(), flag], cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("cause", CAUSES)
def test_a_remedy_that_serves_any_build_tool_says_which_flag_is_bazels(cause):
    remedy = CAUSES[cause].remedy
    assert "--verbose_failures" not in remedy or "Bazel" in remedy
