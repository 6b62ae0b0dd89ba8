"""Whatever a build does, its governed outputs equal those of one job."""

import random
import shutil
import subprocess
import sys

from tests.chain.project import script, write_files
from tests.governor.support import governed, table
from tests.lab import host

WITH_A_TIMEOUT = "import subprocess, sys; subprocess.run(sys.argv[1:], timeout=DEADLINE, check=True)"
# A probe takes under a second alone. A hold behind the heavy file would outlast its deadline.
PROBE = "gcc -c probe.c -o /dev/null"
ACTIONS = {
    "plain": "$(CC) -c $< -o $@",
    "piped": "gcc -pipe -c $< -o $@",
    "preprocessed": "gcc -E $< | $(CC) -x c -c - -o $@",
    "from_a_stream": "bash -c '$(CC) -x c -S <(cat $<) -o - | grep -v /dev/fd | grep -v .file >$@'",
    "messages_kept": "$(CC) -c $< -o /dev/null 2>$@",
    "messages_read": 'said=$$($(CC) -S $< -o $@.s 2>&1); echo "$$said" >$@',
    "appended": "rm -f $@; $(CC) -S $< -o - >>$@",
    "not_twice": "echo x >>$@.part; $(CC) -c $< -o /dev/null; cp $@.part $@",
    "linked": "$(CC) -shared -fPIC $< -o $@",
    "large_script": f"echo x >>$@.part; {sys.executable} -c 'x = b\"x\" * (90 << 20); sum(range(9**8))'; cp $@.part $@",
    "script_named_as_a_compiler": "./clang $@",
}
PROBES = {
    "timeout": f"timeout DEADLINE {PROBE}",
    "timeout_of_make": "timeout -k 1 DEADLINE make -f /dev/null -B probe.o",
    "python": f"{sys.executable} -c '{WITH_A_TIMEOUT}' {PROBE}",
    "watchdog": f"{PROBE} & p=$$!; (sleep DEADLINE; kill $$p) & wait $$p",
}


def outputs(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_random_builds_under_tight_limits(tmp_path):
    host.require({"gcc": "gcc", "make": "make", "clang-16": "clang-16"})
    said = [build_both_ways(tmp_path / f"seed-{seed}", seed) for seed in range(3)]
    assert "started again" in "".join(said)


def build_both_ways(tmp_path, seed):
    chance, folder = random.Random(seed), tmp_path / "governed"
    files = {"clang": script('echo x >>"$1"', "sleep 1")}
    rules = []
    for name in chance.sample(sorted(ACTIONS), len(ACTIONS)):
        files[f"{name}.c"] = table(chance.choice([30, 120, 170, 200]), warns=chance.random() < 0.7)
        rules.append(f"all: {name}.out\n{name}.out: CC = {chance.choice(['gcc', 'clang-16'])}\n")
        rules.append(f"{name}.out: {name}.c\n\t{ACTIONS[name]}\n")
    write_files(folder, {**files, "Makefile": "".join(rules)})
    shutil.copytree(folder, tmp_path / "serial")
    subprocess.run(["make", "-j1"], cwd=tmp_path / "serial", check=True, capture_output=True)
    said, _, held = governed(folder, "make", f"-j{chance.randint(3, 8)}", memory=chance.randint(330, 420))
    assert outputs(folder) == outputs(tmp_path / "serial")
    assert held
    assert held <= {"cc1", "clang-16", "clang", "ld"}
    return said


def test_a_probe_under_a_deadline_is_not_held(tmp_path):
    """The large file leaves no room until every probe has given its answer."""
    folder, answers = tmp_path / "build", " ".join(PROBES)
    rules = [f"all: large.o without_deadline {answers}\nstarted:\n\tsleep 2\nwithout_deadline: started\n\t{PROBE}\n"]
    for name, command in PROBES.items():
        rules.append(
            f"{name}: started\n\tif {command.replace('DEADLINE', '8')}; then echo A; else echo B; fi >$@.txt\n"
        )
    slow = "constexpr long f() { long s = 0; for (long i = 0; i < 2e7; i++) s += i; return s; }\nlong g = f();\n"
    rules.append("large.o: CXXFLAGS = -fconstexpr-loop-limit=100000000 -fconstexpr-ops-limit=10000000000\n")
    write_files(folder, {"Makefile": "".join(rules), "probe.c": table(60), "large.cc": table(80) + slow})
    said, _, held = governed(folder, "make", "-j8", memory=150)
    assert ([(folder / f"{name}.txt").read_text()[-2] for name in PROBES], held) == (["A"] * 4, {"cc1"}), said
    assert int(said.partition("held for ")[2].split()[0]) > 8, said
