import hashlib
import http.server
import json
import threading
from contextlib import suppress
from pathlib import Path

import psutil

from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.record import parse_samples
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.report import render
from tests.local.controller import LocalBuild, wait_until
from tests.workspace import gate, heavy, trivial, write_workspace


def outcomes(build):
    return [attempt["outcome"] for attempt in build.record()["attempts"]]


def test_a_build_is_clean_recorded_and_repeated_only_for_a_change(tmp_path):
    workspace, seen = tmp_path / "source", tmp_path / "environment"
    write_workspace(workspace)
    text = "--define=text=a b;$(touch x) <script>"
    options = {"configure": ["sh", "-c", f"env >{seen}"], "environment": {"API_TOKEN": "hunter2"}, "flags": [text]}
    with LocalBuild(workspace, **options) as build:
        built = build.call(env={"PREFIX": "/stray"})
        assert (built["changed"], built["status"]) == (True, "succeeded"), built
        assert "API_TOKEN=hunter2" in seen.read_text()
        assert "/stray" not in seen.read_text()
        assert build.processes() == []

        manifest = built["manifest"]
        assert manifest["wheel"]["sha256"] == hashlib.sha256(Path(built["wheel"]).read_bytes()).hexdigest()
        assert (manifest["format"], manifest["toolchain"]["bazel"], manifest["recipe"]["flags"]) == (1, "7.7.1", [text])
        report = render(manifest, parse_samples(Path(built["samples"]).read_text()), "host")
        assert "<polygon" in report
        assert "<script>" not in report
        assert "hunter2" not in json.dumps(manifest) + report + Path(built["log"]).read_text()

        assert not build.call(jobs=1, heap="300MiB")["changed"]
        assert build.call(flags=["--define=other=1"])["changed"]
        (workspace / "part_001.cc").write_text("// -O0\nint broken = ;\n")
        failed = build.call(flags=["--define=other=1"])
        assert (failed["failed"], failed["reason"], outcomes(build)) == (True, "compile_error", ["compile_error"])
        assert "part_001.cc:2" in failed["summary"]


def test_start_status_cancel_and_resume(tmp_path):
    workspace = tmp_path / "source"
    write_workspace(workspace, before_linking=gate(tmp_path / "gate"))
    with LocalBuild(workspace) as build:
        assert build.call(state="status")["status"] == "absent"
        assert build.call(state="started")["status"] == "running"
        wait_until((tmp_path / "gate.reached").exists)
        assert not build.call(state="started")["changed"]
        assert build.call(state="started", flags=["-k"])["reason"] == "build_running"
        assert "build 4/6" in build.call(state="status", wait=5)["progress"]

        assert build.call(state="cancelled")["status"] == "cancelled"
        assert build.processes() == []
        assert not build.call(state="cancelled")["changed"]

        (tmp_path / "gate").touch()
        compiled = {
            path: path.stat().st_mtime_ns for path in build.state.glob("bazel/*/execroot/*/bazel-out/*/bin/*.o")
        }
        build.call()
        assert outcomes(build) == ["interrupted", "succeeded"]
        assert [path.stat().st_mtime_ns == before for path, before in compiled.items()] == [True, True]


def test_a_killed_supervisor_leaves_no_process_stopped(tmp_path):
    def stopped():
        with suppress(psutil.Error):
            return [process for process in build.processes() if process.status() == psutil.STATUS_STOPPED]

    workspace = tmp_path / "source"
    write_workspace(workspace, [heavy(60), heavy(60)])
    with LocalBuild(workspace, jobs=2, memory_limit="800MiB", ram_budget="1GiB", compile_memory="600MiB") as build:
        build.call(state="started")
        wait_until(stopped)
        build.supervisor().kill()
        wait_until(lambda: not build.processes(), seconds=60)
        assert build.call(state="status", wait=30)["status"] == "interrupted"


def test_bazels_own_oom_is_retried_with_more_heap(tmp_path):
    workspace = tmp_path / "source"
    write_workspace(workspace, [trivial()])
    with (workspace / "BUILD").open("a") as file:
        file.write('HOARD = ["x" * 1000000 + str(n) for n in range(110)]\n')
    with LocalBuild(workspace, heap="100MiB") as build:
        built = build.call()
        assert outcomes(build) == ["bazel_heap", "succeeded"], built
        assert "Retrying with 200 MiB of heap" in built["shown"]


def test_a_failed_download_is_retried_before_anything_compiles_and_then_cached(tmp_path):
    content = b"fetched\n"

    class FailsAtFirst(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if len(outcomes(build)) > 1 else 404)
            self.end_headers()
            self.wfile.write(content)

    workspace = tmp_path / "source"
    write_workspace(workspace, [trivial()])
    with http.server.HTTPServer(("127.0.0.1", 0), FailsAtFirst) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        sha256 = hashlib.sha256(content).hexdigest()
        (workspace / "WORKSPACE").write_text(
            'load("@bazel_tools//tools/build_defs/repo:http.bzl", "http_file")\n'
            f'http_file(name = "data", urls = ["http://127.0.0.1:{server.server_port}/data"], sha256 = "{sha256}")\n'
        )
        caches = {"repository_cache": str(tmp_path / "downloads"), "disk_cache": str(tmp_path / "results")}
        with LocalBuild(workspace, targets=["//:wheel", "@data//file"], **caches) as build:
            built = build.call()
        server.shutdown()
    assert outcomes(build) == ["download", "succeeded"], built
    assert "Executing genrule" not in (build.state / "attempt-1.log").read_text()
    assert (tmp_path / "downloads/content_addressable/sha256" / sha256 / "file").read_bytes() == content
    assert any((tmp_path / "results" / "ac").iterdir())
