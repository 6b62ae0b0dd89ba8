"""install-wheel.yml and official-wheel.yml where things go wrong, with folders on this machine for hosts."""

import re
import subprocess

from tests.fleet.support import playbook, this_machine
from tests.lab.guest import free_port
from tests.unit.fleet.wheels import make_wheel


def test_each_host_fares_on_its_own(tmp_path):
    good, future = make_wheel(tmp_path / "a", code="value = 1"), make_wheel(tmp_path / "b", cpu_flags=["avx1024"])
    hosts = {name: {**this_machine(tmp_path / name), "tf_wheel_file": good} for name in ("old", "broken", "good")}
    hosts["old"]["tf_wheel_file"] = future
    hosts["broken"]["tf_verify_code"] = "raise SystemExit(1)"
    hosts["gone"] = {"ansible_host": "127.0.0.1", "ansible_port": free_port(), "tf_wheel_file": good}

    assert re.search(r"^good +would install", playbook("install-wheel", {}, "-C", "-l", "good", hosts=hosts), re.M)
    assert not (tmp_path / "good").exists()
    ending = playbook("install_wheel", {}, hosts=hosts, succeeds=False).rpartition("\nTASK")[2]

    lines = dict(re.findall(r"^([a-z]+)  +([^ :].*)", ending, re.MULTILINE))
    assert lines.keys() == hosts.keys()
    assert lines["old"].startswith("FAILED: This CPU lacks avx1024")
    assert lines["broken"].startswith("FAILED: The check of parts failed")
    assert (lines["good"], lines["gone"]) == (f"installed {good.name}", "UNREACHABLE")
    assert subprocess.check_output([tmp_path / "good/work/venv/bin/report"]) == b"1\n"
    assert not (tmp_path / "old").exists()


def test_an_index_that_is_down_is_not_blamed_on_python(tmp_path):
    nowhere = {"PIP_INDEX_URL": f"http://127.0.0.1:{free_port()}", "PIP_RETRIES": "1", "PIP_CONFIG_FILE": "/dev/null"}
    output = playbook("official_wheel", {}, hosts={"h": this_machine(tmp_path)}, environment=nowhere, succeeds=False)
    assert "pip could not reach its index" in output
