"""Bazel's downloads behind a proxy that signs TLS anew, and an LLVM archive that is served with other bytes.

The proxy is the whole internet here: it answers from a dict, and contacts nothing.
"""

import hashlib
import http.server
import json
import ssl
import sys
import threading

import pytest

from tests.chain.project import shell, write_files
from tests.local.controller import diagnosis, run_playbook
from tests.releases.test_command_lines import stand_in
from tests.unit.build.checkouts import LLVM_OF_2_21

ARCHIVE = f"github.com/llvm/llvm-project/archive/{LLVM_OF_2_21}.tar.gz"
PINNED, OTHER = b"the pinned bytes", b"what GitHub makes today"
CUT_SHORT = b"its first bytes, and then nothing"
PIN_FILE = "third_party/xla/third_party/llvm/workspace.bzl"
PIN = f"""load("@bazel_tools//tools/build_defs/repo:http.bzl", "http_file")

def llvm():
    LLVM_COMMIT = "{LLVM_OF_2_21}"
    LLVM_SHA256 = "{hashlib.sha256(PINNED).hexdigest()}"

    http_file(name = "llvm", urls = ["https://{ARCHIVE}"], sha256 = LLVM_SHA256)
"""
MAKE_CERTIFICATE = """
openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=proxy -keyout key.pem -out proxy.pem \\
    -addext subjectAltName=DNS:github.com,DNS:mirror.bazel.build
"""


@pytest.fixture
def internet(tmp_path):
    """What is served, by URL; and a way to run the playbook behind the proxy."""
    served = {}
    shell(MAKE_CERTIFICATE, tmp_path)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "proxy.pem", tmp_path / "key.pem")

    class Site(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            content = served.get(self.headers["Host"] + self.path)
            content = content.pop(0) if isinstance(content, list) else content
            self.send_response(404 if content is None else 200)
            self.send_header("Content-Length", str(len(content or b"")))
            self.end_headers()
            self.wfile.write(b"the pin" if content is CUT_SHORT else content or b"")

    class Proxy(http.server.BaseHTTPRequestHandler):
        def do_CONNECT(self):
            self.send_response(200)
            self.end_headers()
            with context.wrap_socket(self.connection, server_side=True) as connection:
                Site(connection, self.client_address, self.server)

    tree = stand_in(tmp_path / "upstream", 21)
    load = f'load("//:{PIN_FILE}", "llvm")\nllvm()\n'
    write_files(tree, {PIN_FILE: PIN, "WORKSPACE": load, "__init__.py": ""})
    shell("sed -i 's/ WORKSPACE/ __init__.py/' tensorflow/tools/pip_package/BUILD", tree)
    shell("git init -q -b mine; git add .; git commit -qm mine", tree)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        variables = {
            "tf_source_repo": str(tree),
            "tf_source_ref": "mine",
            "tf_proxy": f"127.0.0.1:{proxy.server_port}",
            "tf_disk_needed": "1GiB",
            "tf_verify_code": "",
        }
        # Without root the venv gets psutil, so pip must not go through this proxy.
        shell(f"{sys.executable} -m venv work/venv; work/venv/bin/pip install -q psutil pyelftools", tmp_path)
        trusting = {"SSL_CERT_FILE": str(tmp_path / "proxy.pem")}
        yield served, lambda **more: run_playbook(tmp_path, {**variables, **more}, env=trusting)
        proxy.shutdown()


def manifest_of(done, folder):
    assert done.returncode == 0, done.stdout[-4000:]
    return json.loads((folder / "work/source.build/manifest.json").read_text())


def test_the_pinned_bytes_come_from_the_mirror_through_the_proxy(tmp_path, internet):
    served, run = internet
    served.update({ARCHIVE: OTHER, f"mirror.bazel.build/{ARCHIVE}": PINNED})
    manifest = manifest_of(run(), tmp_path)
    assert (manifest["source"]["patches"], len(manifest["build"]["attempts"])) == ([], 1)
    assert "PKIX path building failed" in (tmp_path / "work/source.build/attempt-1.log").read_text()


def test_other_bytes_are_taken_only_by_a_recorded_choice(tmp_path, internet):
    served, run = internet
    served[ARCHIVE], other = OTHER, hashlib.sha256(OTHER).hexdigest()
    said = diagnosis(run())
    assert other in said
    assert "also serves this archive as 00b1077e029fa57e6f2d9ac24936a49acf23ebc051b04f487131116258be6248" in said
    assert "set tf_llvm_sha256" in said
    assert not (tmp_path / "work/source.build/attempt-2.log").exists()
    assert manifest_of(run(tf_llvm_sha256=other), tmp_path)["source"]["patches"] == [f"tf_llvm_sha256={other}"]


def test_an_answer_that_is_cut_short_is_asked_for_again(tmp_path, internet):
    served, run = internet
    served.update({ARCHIVE: OTHER, f"mirror.bazel.build/{ARCHIVE}": [CUT_SHORT, PINNED]})
    done = run()
    assert [attempt["outcome"] for attempt in manifest_of(done, tmp_path)["build"]["attempts"]] == [
        "download",
        "succeeded",
    ]
    assert "tf_llvm_sha256" not in done.stdout
