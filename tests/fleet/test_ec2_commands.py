"""Launch, refusal and termination through the playbooks, and the commands that they print, run as they are printed.

moto is EC2, and a folder on this machine is the instance. The ssh that Ansible gets notes its arguments and fails.
"""

import json
import os
import re
import shutil
import subprocess

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.cloud import Cloud
from tests.fleet.support import BIN
from tests.lab import REPOSITORY

LAUNCH = "-e tf_ec2_ssh_from=203.0.113.7 -e tf_ec2_wait=1 --private-key=key"


@pytest.fixture
def shell(aws, tmp_path):
    """Runs a line in a folder that knows no checkout."""
    (tmp_path / "ssh").write_text(f'#!/bin/sh\necho "$@" >>{tmp_path}/ssh.log\nexit 255\n')
    (tmp_path / "ssh").chmod(0o755)
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / "key"], check=True)
    installed = tmp_path / "collections/ansible_collections/headroom/tensorflow"
    for part in ("plugins", "roles", "playbooks", "meta"):
        shutil.copytree(REPOSITORY / part, installed / part, ignore=shutil.ignore_patterns("collections"))

    def run(line, succeeds, cwd=tmp_path):
        settings = {"PATH": f"{BIN}:{os.environ['PATH']}", "ANSIBLE_SSH_EXECUTABLE": str(tmp_path / "ssh")}
        settings.update({"ANSIBLE_COLLECTIONS_PATH": str(tmp_path / "collections")} if cwd == tmp_path else {})
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(line, shell=True, cwd=cwd, env={**os.environ, **settings}, text=True, **pipes)
        assert (done.returncode == 0) == succeeds, done.stdout[-5000:]
        return done.stdout

    return run


def last_command(output):
    return re.findall(r"To remove it[^:]*: (.*)", output)[-1]


def test_from_an_installed_collection_the_last_command_removes_a_builder_that_ssh_missed(aws, shell, tmp_path):
    cloud, jump = Cloud(aws.client(), "mine", "A B"), "--ssh-common-args='-J jump.invalid'"
    named = json.dumps({"tf_ec2_name": "mine", "tf_ec2_owner": "A B"})
    output = shell(f"ansible-playbook headroom.tensorflow.ec2_launch {LAUNCH} {jump} -e '{named}'", succeeds=False)
    assert (tmp_path / "key.pub").read_text().split()[1] in cloud.user_data(cloud.instance())
    dialled = (tmp_path / "ssh.log").read_text()
    assert all(word in dialled for word in ("-J jump.invalid", f"HostKeyAlias={cloud.instance().id}", "key")), dialled
    cloud.stop(cloud.instance())
    assert "Nothing of this builder is left" in shell(last_command(output), succeeds=True)
    assert (cloud.instance(), cloud.groups()) == (None, [])


def test_in_a_clone_a_stopped_builder_is_inspected_and_stopped_again_if_that_fails(aws, shell, tmp_path):
    cloud, options = Cloud(aws.client(), "headroom"), LAUNCH.replace("=key", f"={tmp_path}/key")
    shell(f"ansible-playbook playbooks/ec2-launch.yml {options}", succeeds=False, cwd=REPOSITORY)
    cloud.stop(cloud.instance())
    output = shell(f"ansible-playbook playbooks/ec2-terminate.yml {options}", succeeds=False, cwd=REPOSITORY)
    assert ("could not be inspected" in output, cloud.instance().state) == (True, "stopped"), output
    assert "is stopped, and its disk is still billed" in output.rpartition("PLAY RECAP")[0].strip().splitlines()[-1]
    shell(last_command(output), succeeds=True, cwd=REPOSITORY)
    assert cloud.instance() is None


def test_one_build_leaves_nothing_after_a_wrong_key_or_a_builder_that_is_never_reached(aws, shell, tmp_path):
    cloud, command = Cloud(aws.client(), "headroom"), f"ansible-playbook headroom.tensorflow.ec2_build {LAUNCH}"
    (tmp_path / "other.pub").write_text("ssh-ed25519 AAAAother\n")
    assert "is not the public half" in shell(f"{command} -e tf_ec2_public_key=other.pub", succeeds=False)
    assert cloud.instances() == []
    assert "never reached" in shell(command, succeeds=False)
    assert ([instance.state for instance in cloud.instances()], cloud.groups()) == (["terminated"], [])
