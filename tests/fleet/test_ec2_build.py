"""ec2-build.yml with moto as EC2 and a guest as the instance. The tests run in order and share both.

The addresses that moto hands out are invented. The ssh that Ansible gets here never dials one: it goes to the guest if
it is given the instance's current address, and fails otherwise.
"""

import json
import os
import re
import shlex
import subprocess
import time

import pytest
import yaml

from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.cloud import Cloud
from tests.faults.guest_build import read_until
from tests.faults.test_build_survival import kill
from tests.fleet.aws import allowed_actions
from tests.fleet.support import BIN, wait_for
from tests.lab import COMPILERS, REPOSITORY, bazel_tool, boot
from tests.lab.image import ssh_key
from tests.workspace import gate, write_workspace

GATE = "/home/builder/gate"
STATE = "/var/lib/builds/source.build"
UNITS = "find /etc/systemd/system /etc/needrestart -name 'headroom-build-*'"
SSH = """#!/bin/sh
case " $* " in *" $(cat {folder}/address) "*) ;; *) exit 255 ;; esac
exec ssh -o HostName=127.0.0.1 -p {port} -F /dev/null -o UserKnownHostsFile=/dev/null -o LogLevel=ERROR "$@"
"""


class World:
    def __init__(self, aws, guest, folder):
        self.aws, self.guest, self.folder = aws, guest, folder
        self.cloud = Cloud(aws.client(), "headroom")
        (folder / "ssh").write_text(SSH.format(folder=folder, port=guest.hardware.ssh_port))
        (folder / "ssh").chmod(0o755)
        (folder / "address").write_text("none")
        self.variables = {
            **write_workspace(folder / "sample", before_linking=gate(GATE)),
            **bazel_tool().variables,
            "tf_apt_packages": [],
            "tf_compile_memory": "256MiB",
            "tf_progress_interval": 5,
            "tf_artifacts_dir": str(folder / "artifacts"),
            "tf_ec2_ssh_from": "203.0.113.7",
            "tf_ec2_user": "builder",
            "tf_work_dir": "/var/lib/builds",
            "tf_ec2_idle_minutes": 0.5,
        }

    def start(self, **variables):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
        environment.update(self.aws.environment, ANSIBLE_SSH_EXECUTABLE=str(self.folder / "ssh"), ANSIBLE_TIMEOUT="60")
        environment.update(
            ANSIBLE_SSH_TRANSFER_METHOD="piped", ANSIBLE_SSH_CONTROL_PATH_DIR=str(self.guest.hardware.folder)
        )
        command = [BIN / "ansible-playbook", "playbooks/ec2-build.yml", "--private-key", ssh_key()]
        command += ["-e", json.dumps({**self.variables, **variables})]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        controller = subprocess.Popen(command, cwd=REPOSITORY, env=environment, text=True, **pipes)
        controller.launch = read_until(controller, "To remove it")
        self.route()
        return controller

    def route(self):
        (self.folder / "address").write_text(self.cloud.instance().address)

    def run_boot_commands(self, idle=None, lifetime=None):
        """What cloud-init does with the user data at every boot."""
        write, start = yaml.safe_load(self.cloud.user_data(self.cloud.instance()))["bootcmd"]
        start[-2:] = idle or start[-2], lifetime or start[-1]
        self.guest.run(f"{shlex.join(write)}; {shlex.join(start)}")

    def arrive_at_the_gate(self):
        self.guest.run(f"timeout 600 sh -c 'until [ -e {GATE}.reached ]; do sleep 1; done'; rm {GATE}.reached; sync")

    def wait_for_power_off(self):
        """Without asking over SSH, which would keep the instance up."""
        wait_for("the power-off", lambda: not self.guest.kernel_is_running(), 400)
        self.guest.power_off()
        self.cloud.ec2.stop_instances(InstanceIds=[self.cloud.instance().id])


@pytest.fixture(scope="module")
def world(moto_server, tmp_path_factory):
    moto_server.reset()
    with boot(memory_mib=1024, packages=COMPILERS, tools=[bazel_tool()]) as guest:
        guest.run("mkdir -p /etc/needrestart/conf.d /var/lib/cloud/data; install -d -o builder /var/lib/builds")
        yield World(moto_server, guest, tmp_path_factory.mktemp("ec2"))


def test_after_a_failure_the_log_is_home_and_the_instance_is_stopped(world):
    controller = world.start(tf_configure_command=["sh", "-c", "xxd_is_missing"])
    output = controller.launch + controller.stdout.read()
    assert controller.wait() != 0
    assert "`xxd_is_missing` was not found" in output, output
    assert "xxd_is_missing" in (world.folder / "artifacts/headroom/failed-build.log").read_text()
    assert world.cloud.instance().state == "stopped", output
    assert "its disk is still billed" in output
    assert world.guest.run(UNITS).stdout == ""


def test_a_waiting_controller_follows_a_power_cut_to_a_new_address(world):
    world.controller = world.start()
    read_until(world.controller, "started the build")
    world.arrive_at_the_gate()
    exception = world.guest.run("cat /etc/needrestart/conf.d/*").stdout
    unit = world.guest.run("cd /etc/systemd/system; ls headroom-build-*").stdout.strip()
    perl = f'{exception} $all = $nrconf{{override_rc}}; print grep {{ "{unit}" =~ /$_/ && !$$all{{$_}} }} keys %$all'
    assert "headroom-build" in world.guest.run("perl", stdin=perl).stdout

    world.guest.power_off()
    ec2 = world.cloud.ec2
    ec2.associate_address(InstanceId=world.cloud.instance().id, AllocationId=ec2.allocate_address()["AllocationId"])
    world.route()
    world.guest.power_on()
    read_until(world.controller, f"now at {world.cloud.instance().address}")
    read_until(world.controller, "elapsed")
    world.arrive_at_the_gate()


def test_with_the_controller_killed_the_build_resumes_at_boot_and_the_host_then_powers_off(world):
    kill(world.controller)
    world.guest.reboot()
    world.run_boot_commands()
    world.arrive_at_the_gate()
    time.sleep(40)  # Longer than the idle time, with only the build to keep it up.
    world.guest.run(f"touch {GATE}")
    world.wait_for_power_off()
    world.guest.power_on()
    assert json.loads(world.guest.run(f"cat {STATE}/record.json").stdout)["state"] == "succeeded"
    assert "nothing needs it" in world.guest.run("journalctl -b -1 -u headroom-power-off").stdout
    assert world.guest.run(f"{UNITS}; systemctl list-units --all --plain --no-legend 'headroom-*'").stdout == ""


def test_the_lifetime_ends_it_even_while_somebody_is_at_work(world):
    world.run_boot_commands(idle="9999", lifetime="15")
    world.guest.run("sleep 300", check=False)
    world.wait_for_power_off()
    world.guest.power_on()
    assert "maximum lifetime" in world.guest.run("journalctl -b -1 -u headroom-power-off").stdout


def test_the_next_run_starts_it_fetches_the_wheel_and_terminates(world):
    world.guest.run(f"echo {world.cloud.instance().id} >/var/lib/cloud/data/instance-id")
    world.run_boot_commands(idle="9999")
    controller = world.start(tf_ec2_idle_minutes=20, tf_ec2_lifetime_hours=7)
    output = controller.launch + controller.stdout.read()
    assert controller.wait() == 0, output
    assert "It now powers itself off after 20 idle minutes, or 7 hours" in output
    assert world.guest.run("pgrep -af 'power-off[.]py'").stdout.split()[-2:] == ["1200.0", "25200.0"]
    assert ("total: 3" in output, "started the build" in output) == (True, False)
    assert re.search(r"ran for \w+, which costs an estimated \$0\.\d\d", output)
    assert "Nothing of this builder is left" in output
    assert (world.cloud.builders(), world.cloud.groups()) == ([], [])
    assert (world.folder / "artifacts/headroom/parts-1.0-py3-none-any.whl").exists()
    calls = [f"ec2:{call['Action']}" for call in world.aws.calls()]
    assert calls.count("ec2:RunInstances") == 1
    assert set(calls) - allowed_actions() == {"ec2:AllocateAddress", "ec2:AssociateAddress"}  # Those were the test's.
