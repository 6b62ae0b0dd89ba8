"""What a build reads from outside its checkout, and what Bazel cannot see at all."""

import http.server
import platform
import threading

import pytest

from tests.chain.project import script, write_files
from tests.unit.fleet.wheels import make_wheel

# It declares no environment, so --action_env is not in its key.
STARLARK_RULE = """
def _compile(ctx):
    out = ctx.outputs.out
    ctx.actions.run_shell(outputs = [out], command = "%s -E >%s" % (ctx.attr.compiler, out.path))
compile = rule(_compile, attrs = {"out": attr.output(), "compiler": attr.string()})
"""


def genrule(command):
    return f'genrule(name = "made", outs = ["made.txt"], cmd = """{command} >$@""")'


def compiler_that_says(path, version, native=""):
    """Its file is the same for every version, as a wrapper's is."""
    write_files(
        path.parent,
        {
            "version": version,
            "native": native,
            path.name: script(
                'case "$*" in *--version*) cat "${0%/*}/version";;',
                '*-dM*) echo "#define CPU x$(cat "${0%/*}/native")";;',
                '*) cat "${0%/*}/version" "${0%/*}/native";; esac',
            ),
        },
    )


def test_an_imported_rc_file_and_a_local_repository_are_seen(project):
    outside = project.folder / "usr/local"
    write_files(
        outside,
        {"flags.rc": "", "library/WORKSPACE": "", "library/BUILD": 'exports_files(["data"])', "library/data": "one"},
    )
    project.add_rule(
        'genrule(name = "made", srcs = ["@library//:data"], outs = ["made.txt"], cmd = "cp $< $@")',
        {
            "WORKSPACE": 'local_repository(name = "library", path = "../../usr/local/library")',
            "bazel-fix.rc": f"import {outside}/flags.rc",
        },
    )
    project.build()
    write_files(outside, {"flags.rc": "build --define=flavour=imported", "library/data": "two"})
    built = project.build()
    assert (built.files["flavour.txt"], built.files["made.txt"]) == ("imported\n", "two")


def test_another_version_of_a_package_is_built_with_and_the_delivery_rebuilds_nothing(project):
    project.add_rule(genrule("python3 -c 'import tool, time; print(tool.value, time.time())'"))
    for version in (1, 2):
        wheel = make_wheel(
            project.folder / "wheels", "tool", version=f"{version}.0", package="tool", code=f"value = {version}"
        )
        project.variables.update(
            tf_venv_packages=[str(wheel)], tf_wheel_packages=[str(make_wheel(project.folder, "extra"))]
        )
        built = project.build()
        assert built.files["made.txt"].startswith(f"{version} ")
    assert project.build().files["made.txt"] == built.files["made.txt"]


def test_a_compiler_that_is_replaced_in_place_compiles_again(project):
    compiler = project.folder / "toolchain/cc"
    project.add_rule(
        f'load(":rule.bzl", "compile")\ncompile(name = "made", out = "made.txt", compiler = "{compiler}")',
        {"rule.bzl": STARLARK_RULE},
    )
    for version in ("one", "two"):
        compiler_that_says(compiler, version)
        built = project.build(tf_build_env={"CC": str(compiler)}, tf_probe_compiler=False)
        assert (built.files["made.txt"], built.manifest["toolchain"]["compiler"]) == (version, version)


@pytest.fixture
def cache():
    stored = {}

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_PUT(self):
            stored[self.path] = self.rfile.read(int(self.headers["Content-Length"]))
            self.answer(200, b"")

        def do_GET(self):
            self.answer(200 if self.path in stored else 404, stored.get(self.path, b""))

        def answer(self, status, content):
            self.wfile.write(b"HTTP/1.1 %d .\r\nContent-Length: %d\r\n\r\n%b" % (status, len(content), content))
            self.close_connection = False

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_shared_cache_serves_only_an_equal_host(project, cache):
    """Each host has the same paths, so each is played by the same folder, cleaned."""
    compiler = project.folder / "toolchain/cc"
    project.add_rule(genrule("($$CC -march=native; echo; date +%N)"))
    project.variables.update(tf_remote_cache=cache, tf_build_env={"CC": str(compiler)}, tf_probe_compiler=False)
    made = []
    for version, native in (("one", "+avx2"), ("two", "+avx2"), ("one", "+avx512"), ("one", "+avx2")):
        compiler_that_says(compiler, version, native)
        made.append(project.build().files["made.txt"])
        assert made[-1].split()[0] == version + native
        project.clean_up()
    assert made[3] == made[0]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the flags are x86's")
def test_cpu_flags_reach_the_compiles_of_a_minimal_recipe(project):
    project.add_rule(genrule("(g++ -dM -E -x c++ /dev/null | grep -c __SSE4_2__ || true)"))
    assert project.build().files["made.txt"] == "0\n"
    built = project.build(tf_cpu_flags="-march=nehalem")
    assert (built.files["made.txt"], "sse4_2" in built.manifest["needs"]["cpu_flags"]) == ("1\n", True)
    assert "--copt=-march=nehalem" in built.manifest["recipe"]["flags"]
