"""The EC2 playbooks against moto, with a folder on this machine in the instance's place."""

import json
import os
import re
import signal
import subprocess
import sys

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.cloud import Cloud
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.store import Store
from tests.chain.project import shell
from tests.fleet.aws import REGION
from tests.fleet.support import BIN, changes, playbook, this_machine, wait_for
from tests.lab import REPOSITORY
from tests.lab.image import ssh_key
from tests.workspace import gate, write_workspace

LAUNCH = {"tf_ec2_ssh_from": "203.0.113.7", "tf_ec2_public_key": ssh_key().with_suffix(".pub")}


@pytest.fixture(autouse=True)
def stand_ins(tmp_path, monkeypatch):
    """An ssh that reaches nothing, and a cloud-init that notes its arguments and is done with warnings."""
    for name, script in {"ssh": "exit 255", "cloud-init": f'echo "$@" >{tmp_path}/waited; exit 2'}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("ANSIBLE_SSH_EXECUTABLE", str(tmp_path / "ssh"))


def inventory(*cli):
    command = [BIN / "ansible-inventory", "-i", "examples/headroom.aws_ec2.yml", "--list", *cli]
    done = subprocess.run(command, cwd=REPOSITORY, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    return json.loads(done.stdout, object_hook=lambda found: found.get("__ansible_unsafe", found))


def test_from_no_instance_to_a_wheel_and_back(aws, tmp_path):
    cloud, machine = Cloud(aws.client(), "headroom"), this_machine(tmp_path)
    recipe = write_workspace(tmp_path / "sample", before_linking=gate(tmp_path / "gate"))
    store, hosts = Store(tmp_path / "work" / "source"), {"headroom": machine}
    # Neither the recipe nor the work folder: these playbooks must find the build for themselves.
    ec2 = {name: machine[name] for name in machine if name.startswith("ansible_")}
    ec2.update(tf_become=False, tf_build_runner="process", tf_ec2_search=[tmp_path])
    ec2.update(tf_artifacts_dir=machine["tf_artifacts_dir"])

    assert "Launched i-" in playbook("ec2-launch", {**ec2, **LAUNCH})
    assert (tmp_path / "waited").read_text() == "status --wait\n"
    assert changes(playbook("ec2_launch", {**ec2, **LAUNCH})) == 0
    cloud.ec2.run_instances(ImageId="ami-0old", MinCount=1, MaxCount=1)
    listed = inventory()
    assert listed["tf_builders"]["hosts"] == ["headroom"]
    assert listed["_meta"]["hostvars"]["headroom"]["ansible_host"] == cloud.instance().address
    assert cloud.instance().id in listed["_meta"]["hostvars"]["headroom"]["ansible_ssh_common_args"]
    assert listed["_meta"]["hostvars"]["headroom"]["tf_ec2_instance"] == {"id": cloud.instance().id, "region": REGION}
    for other in ("tf_ec2_name=another", "tf_ec2_owner=a-colleague"):
        assert not inventory("-e", other).get("tf_builders")
    assert "On spot" in playbook("plan", {})
    assert cloud.instance().id in playbook("ec2-list", {})
    assert "could not be inspected over SSH" in playbook("ec2-terminate", {}, succeeds=False)

    try:
        playbook("small-ec2-build", {**recipe, "tf_build_wait": False, "tf_jobs": 1, "tf_keep_warm": 0}, hosts=hosts)
        wait_for("the link", (tmp_path / "gate.reached").exists)
        assert "A build is running" in playbook("ec2-terminate", ec2, succeeds=False)
        assert "so nothing was removed" in playbook("cleanup", {}, hosts=hosts, succeeds=False)
        os.kill(int(store.run_lock.read_text()), signal.SIGTERM)  # as the instance's shutdown does
        wait_for("the shutdown", lambda: not store.is_running())
    finally:
        (tmp_path / "gate").touch()

    assert "can be resumed" in playbook("ec2-terminate", ec2, succeeds=False)
    assert "running again" in playbook("ec2-resize", {**ec2, "tf_ec2_type": "m7i.xlarge", "tf_jobs": 3})
    assert cloud.instance().type == "m7i.xlarge"
    wait_for("the build", lambda: not store.is_running())
    attempts = store.read_record().attempts
    assert [(attempt.resources.jobs, attempt.outcome) for attempt in attempts] == [(1, "interrupted"), (3, "succeeded")]

    cloud.stop(cloud.instance())
    with (store.workspace / "part_001.cc").open("a") as file:
        file.write("// a fix that was made on the builder\n")
    shell("git commit -qam mine; echo notes >notes.txt", store.workspace)
    refused = playbook("ec2-terminate", ec2, succeeds=False)
    assert ("it has commits" in refused, cloud.instance().state) == (True, "stopped"), refused
    shell("git reset -q HEAD~; git reflog expire --expire=all --all", store.workspace)
    playbook("ec2-terminate", ec2)
    home = tmp_path / "artifacts/headroom"
    (edits,) = home.glob("rescued-*/edits.patch")
    assert ("+// a fix" in edits.read_text(), "+notes" in edits.read_text()) == (True, True)
    assert sorted(path.suffix for path in home.glob("parts-*")) == [".html", ".json", ".patch", ".whl"]
    assert (cloud.instance(), cloud.groups()) == (None, [])
    assert not inventory().get("tf_builders")


def test_without_the_extra_the_way_to_get_it_is_given(aws):
    output = playbook("ec2-launch", LAUNCH, environment={"ANSIBLE_COLLECTIONS_SCAN_SYS_PATH": "false"}, succeeds=False)
    assert "pip install ansible" in output


def test_when_the_credentials_end_the_last_lines_still_say_what_exists(aws, tmp_path):
    """The stand-in for cloud-init takes the credentials away."""
    credentials = tmp_path / "credentials"
    credentials.write_text("[default]\naws_access_key_id = x\naws_secret_access_key = x\n")
    (tmp_path / "cloud-init").write_text(f"#!/bin/sh\nrm {credentials}\n")
    environment = {
        "AWS_SHARED_CREDENTIALS_FILE": str(credentials),
        "AWS_ACCESS_KEY_ID": "",
        "AWS_SECRET_ACCESS_KEY": "",
    }
    variables = {**LAUNCH, "ansible_connection": "local", "ansible_python_interpreter": sys.executable}
    output = playbook("ec2-launch", variables, environment=environment, succeeds=False)
    assert f"When it last answered, {Cloud(aws.client(), 'headroom').instance().id} is running" in output


@pytest.mark.parametrize(("example", "pick"), [("graviton", r"[cm]7g"), ("cuda", r"[cm]6i")])
def test_the_plans_pick_fits_the_request_and_is_in_its_table(aws, example, pick):
    output = playbook("plan", {}, "-e", f"@examples/{example}.yml")
    picks = re.findall(rf"would launch ({pick}\.\w+)", output)
    assert [bool(re.search(rf"^  {name} ", output, re.MULTILINE)) for name in picks] == [True, True], output
