"""Builds with make, CMake and pip, on a host that has no Bazel."""

import json
import subprocess
import sys
import tarfile

import pytest

from tests.chain.project import shell, write_files
from tests.lab import host
from tests.local.controller import OMITTED, diagnosis, finish, run_playbook
from tests.outputs.support import CROSS_TOOLS, WITHOUT_A_WHEEL, Outputs

# It names no header, keeps the objects of removed files in its archive, and does not notice other flags.
MAKEFILE = """
program: main.o parts.a
\t$(CC) -o $@ main.o -Wl,--whole-archive parts.a -Wl,--no-whole-archive
parts.a: $(patsubst %.c,%.o,$(wildcard part*.c))
\techo half >$@.note; {gate} archive; $(AR) r $@ $^
%.o: %.c
\techo $< >>{gate}.compiled; $(CC) $(CFLAGS) -c $< -o $@
"""
MAIN = '#include <stdio.h>\n#include "word.h"\nint main(void) { puts(WORD); }\n'
NO_BAZEL = {"tf_bazel": OMITTED, "tf_bazelisk_mirror": "file:///nowhere"}


def part(name):
    return f'#include <stdio.h>\n__attribute__((constructor)) static void say(void) {{ printf("{name} "); }}\n'


@pytest.fixture
def made(project):
    host.require({"make": "make", "ccache": "ccache"})
    files = {"Makefile": MAKEFILE.format(gate=project.gate), "main.c": MAIN, "part_a.c": part("a")}
    project.release("old", {**files, "word.h": '#ifndef WORD\n#define WORD "old"\n#endif\n'})
    project.release("new", {"word.h": '#define WORD "new"\n', "part_b.c": part("b")})
    project.variables.update(WITHOUT_A_WHEEL, **NO_BAZEL, tf_source_ref="old")
    project.variables.update(tf_build_command=["make"], tf_outputs=["program"], tf_verify_command=["./program"])
    return project


def compiled(project):
    return project.gate.with_suffix(".compiled").read_text().split()


def test_forward_and_back_between_refs_and_flags(made):
    first = Outputs(made)
    assert (first.printed("program"), "Verified outputs.tar.gz\n  a old" in first.said) == ("a old", True)
    assert not [*made.work.glob("bin/*"), *made.state.glob("bazel*")]
    again = Outputs(made)
    assert (again.changed, len(compiled(made))) == (False, 2)
    assert sorted(Outputs(made, tf_source_ref="new").printed("program").split()) == ["a", "b", "new"]
    assert Outputs(made).printed("program") == "a old"
    assert Outputs(made, tf_build_env={"CFLAGS": """-DWORD='"flag"'"""}).printed("program") == "a flag"
    statistics = dict(
        line.split() for line in shell(f"ccache -d {made.state}/ccache --print-stats", made.work).splitlines()
    )
    assert int(statistics["direct_cache_hit"]) + int(statistics["preprocessed_cache_hit"]) >= 3
    assert len(list(first.home.glob("earlier/*/outputs/program"))) == 3

    made.clean_up(tf_cleanup_wheel=True)
    assert not made.state.exists()


def test_what_was_built_by_hand_in_the_checkout_is_not_trusted(made):
    Outputs(made)
    shell("""make CFLAGS='-DWORD=\\"hand\\"'; cp program prebuilt""", made.checkout)
    assert Outputs(made).printed("program") == "a old"
    assert "The output prebuilt is stale" in made.refusal(tf_outputs=["program", "prebuilt"])
    assert "The output lib*.so is missing" in made.refusal(tf_outputs=["program", "lib*.so"])


@pytest.mark.parametrize("is_orderly", [True, False])
def test_an_interrupted_build_goes_on_only_from_whole_files(made, is_orderly):
    makefile = MAKEFILE.format(gate=made.gate).replace("$@.note", "$@").replace("$(AR)", "rm $@; $(AR)")
    made.release("halves", {"Makefile": makefile})
    made.variables["tf_source_ref"] = "halves"
    made.hold("archive")
    running = made.start()
    made.wait_for("archive", running)
    if is_orderly:
        assert made.run(playbook="build-cancel").returncode == 0
        finish(running)
    else:
        made.kill_everything(running)
    made.let_go("archive")
    assert sorted(Outputs(made).printed("program").split()) == ["a", "b", "new"]
    assert compiled(made).count("part_a.c") == (1 if is_orderly else 2)


def test_the_cpus_needs_are_the_flags_that_the_compiler_got(made):
    probe = "\nprobe := $(shell echo 'int x;' >probe.c; $(CC) -mavx512f -c probe.c)\n"
    made.release(
        "tuned", {"Makefile": MAKEFILE.format(gate=made.gate) + f"CFLAGS += -mpopcnt\npart_b.o: CFLAGS += -mfma{probe}"}
    )
    needs = Outputs(made, tf_source_ref="tuned", tf_cpu_flags="-mssse3").manifest["needs"]
    assert (needs["cpu_flags"], needs["cpu_flags_in_part"]) == (["popcnt", "ssse3"], ["fma"])


def test_a_failed_check_is_fetched_and_never_installed(made):
    assert "wrong" in made.refusal(tf_verify_command=["sh", "-c", "echo wrong; exit 1"])
    assert "failed its check" in (made.folder / "artifacts/localhost/outputs.tar.gz.html").read_text()
    assert "failed its check when it was built" in diagnosis(made.run(playbook="install-wheel"))
    unchecked = Outputs(made, tf_verify_command=[])
    assert ("Verified" in unchecked.said, "Not verified" in unchecked.said) == (False, True)
    assert "has not been checked" in unchecked.report


def test_a_rule_that_ignores_the_cross_compiler_is_named(made):
    host.require(CROSS_TOOLS)
    made.release("fixed", {"Makefile": "program: main.c\n\tgcc -o $@ main.c\n"})
    assert "program was built for x86_64" in made.refusal(tf_source_ref="fixed", tf_target_arch="aarch64")
    unchecked = Outputs(made, tf_target_arch="aarch64", tf_verify_command=["sh", "-c", "./program"])
    assert ("Verified" in unchecked.said, unchecked.manifest["outputs_check"]["passed"]) == (False, None)


@pytest.mark.parametrize("architecture", ["x86_64", "aarch64"])
@pytest.mark.parametrize("example", ["recipe", "cmake"])
def test_the_examples(tmp_path, example, architecture):
    host.require({"make": "make", "cmake": "cmake", "ninja": "ninja-build", **CROSS_TOOLS})
    variables = {**NO_BAZEL, "tf_target_arch": architecture}
    done = run_playbook(tmp_path, variables, "-e", f"@examples/make/{example}.yml")
    assert "7 squared is 49" in done.stdout, done.stdout
    assert ("under emulation of aarch64" in done.stdout) == (architecture == "aarch64")
    libraries = sorted(path.name for path in tmp_path.glob("artifacts/localhost/outputs/**/lib*"))
    assert libraries == ["libsquare.so", *(["libsquare.so.1", "libsquare.so.1.0"] if example == "cmake" else [])]

    installed = run_playbook(
        tmp_path, {"tf_work_dir": str(tmp_path / "target")}, playbook="playbooks/install-wheel.yml"
    )
    if architecture == "aarch64":
        assert "The archive is for aarch64, and this host is x86_64" in diagnosis(installed)
    else:
        assert "7 squared is 49" in installed.stdout, installed.stdout
        assert list(tmp_path.glob("target/installed/outputs/**/square"))


def test_an_install_names_what_the_host_lacks(made):
    write_files(made.folder, {"elsewhere/only.c": "int only(void) { return 0; }"})
    shell("cc -shared -fPIC only.c -o libonly.so", made.folder / "elsewhere")
    link = f"c++ -x c++ main.c -o program -Wl,--no-as-needed -L{made.folder}/elsewhere -lonly"
    text = "#include <iostream>\nint only(); int main() { std::cout << 1; }"
    made.release("linked", {"Makefile": f"program:\n\t{link}\n", "main.c": text})
    outputs = Outputs(made, tf_source_ref="linked", tf_verify_command=[])
    listing = shell("readelf --version-info --dynamic program", outputs.folder)
    needs = outputs.manifest["needs"]
    assert all(f"[{name}]" in listing for name in needs["libraries"])
    assert (f"GLIBC_{needs['glibc']} " in listing, f"GLIBCXX_{needs['libstdcxx']} " in listing) == (True, True)

    outputs.manifest["needs"]["libstdcxx"] = "3.4.99"
    (outputs.home / "outputs.tar.gz.json").write_text(json.dumps(outputs.manifest))
    said = diagnosis(made.run(playbook="install-wheel"))
    assert ("needs libonly.so, which this host lacks" in said, "needs GLIBCXX_3.4.99" in said) == (True, True)


def test_pip_builds_the_wheel_of_a_real_package(tmp_path):
    download = [sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary=ujson", "ujson==5.10.0"]
    subprocess.run(download, cwd=tmp_path, check=True)
    with tarfile.open(tmp_path / "ujson-5.10.0.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    (tmp_path / "ujson-5.10.0/.gitignore").unlink()  # It lists files that the source needs.
    variables = {**NO_BAZEL, "tf_source_folder": str(tmp_path / "ujson-5.10.0")}
    done = run_playbook(tmp_path, variables, "-e", "@examples/pip-wheel.yml")
    assert "Verified ujson-" in done.stdout, done.stdout
    (manifest,) = tmp_path.glob("artifacts/localhost/ujson-*.whl.json")
    assert "libstdc++.so.6" in json.loads(manifest.read_text())["needs"]["system_libraries"]
    assert "changed=0 " in run_playbook(tmp_path, variables, "-e", "@examples/pip-wheel.yml").stdout
