"""How the playbook stops, and where it takes Bazelisk from."""

import functools
import http.server
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.lab import REPOSITORY, bazel_tool
from tests.lab.tools import BAZELISK_ARCH, BAZELISK_VERSION
from tests.local.controller import diagnosis, run_playbook


@pytest.mark.parametrize(("inventory", "says"), [([], "-i ADDRESS,"), (["-i", "a.invalid,b.invalid"], "-e tf_hosts=")])
def test_with_no_clear_host_nothing_runs(inventory, says):
    command = [Path(sys.executable).with_name("ansible-playbook"), "playbooks/small-ec2-build.yml", *inventory]
    done = subprocess.run(command, cwd=REPOSITORY, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode != 0
    assert says in done.stderr
    assert "TASK" not in done.stdout


@pytest.mark.parametrize(
    ("variables", "says"),
    [
        ({"tf_disk_needed": "900TiB"}, "Grow the volume"),
        ({"tf_source_ref": 2.20}, "such as v2.20.0"),
        ({"tf_swap": "4"}, "4GiB"),
        ({"tf_job": 2}, "Did you mean tf_jobs?"),
        ({"tf_proxy": "http://me:secret@proxy.invalid"}, "/etc/environment"),
    ],
)
def test_what_cannot_work_stops_it_before_any_change(tmp_path, variables, says):
    assert says in diagnosis(run_playbook(tmp_path, variables))
    assert list(tmp_path.iterdir()) == []


@pytest.fixture
def bazelisk_alone(tmp_path):
    playbook = tmp_path / "bazelisk.yml"
    playbook.write_text("- {hosts: all, gather_facts: false, roles: [headroom.tensorflow.tf_bazelisk]}")
    return lambda **variables: run_playbook(tmp_path, {"tf_bazel": "", **variables}, playbook=playbook)


def test_bazelisk_comes_from_a_mirror_only_with_its_checksum(tmp_path, bazelisk_alone):
    served = tmp_path / "mirror" / f"v{BAZELISK_VERSION}" / f"bazelisk-linux-{BAZELISK_ARCH}"
    served.parent.mkdir(parents=True)
    served.write_text("something else")
    installed = tmp_path / "work/bin/bazel"
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        mirror = f"http://127.0.0.1:{server.server_port}"
        assert "is not that of Bazelisk" in bazelisk_alone(tf_bazelisk_mirror=mirror).stdout
        assert "it was not installed" in bazelisk_alone(tf_bazelisk_file=str(served)).stdout
        assert not installed.exists()
        served.write_bytes(bazel_tool().bazelisk.read_bytes())
        assert bazelisk_alone(tf_bazelisk_mirror=mirror).returncode == 0
        server.shutdown()
    assert installed.read_bytes() == served.read_bytes()
    assert "changed=0    unreachable=0    failed=0" in bazelisk_alone(tf_bazelisk_mirror=mirror).stdout
