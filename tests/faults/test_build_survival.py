"""One build, held at a gate before its link, goes through every mishap in turn and then finishes."""

import psutil
import pytest

from tests.faults.guest_build import STATE, GuestBuild, boot_builder, read_until
from tests.workspace import gate, write_workspace

GATE = "/home/builder/gate"
COMPILED_AT = f"stat -c %y {STATE}/bazel/*/execroot/*/bazel-out/*/bin/part_00*.o"


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("survival") / "workspace"
    write_workspace(folder, before_linking=gate(GATE))
    with boot_builder() as guest:
        build = GuestBuild(guest, folder)
        build.controllers = []
        yield build
        for controller in build.controllers:
            kill(controller)


def kill(controller):
    if controller.poll() is None:
        for process in [*psutil.Process(controller.pid).children(recursive=True), psutil.Process(controller.pid)]:
            process.kill()
    controller.wait()


def arrive_at_the_gate(build):
    build.wait_until(f"test -e {GATE}.reached")
    build.guest.run(f"rm {GATE}.reached")


def test_a_python_without_pip_is_told_which_package_it_lacks(build):
    build.guest.run("dpkg --remove python3-pyelftools")
    advice = build.call()["msg"].rpartition("run: ")[2]
    build.guest.run(advice, root=False)
    assert build.guest.run("python3 -c 'import elftools'", check=False).returncode == 0


def test_two_controllers_at_once_start_one_build(build):
    build.controllers += [build.controller(), build.controller()]
    shown = [read_until(controller, "elapsed") for controller in build.controllers]
    assert sorted("attached to the running build" in text for text in shown) == [False, True]
    arrive_at_the_gate(build)
    assert (len(build.outcomes()), len(build.bazel_servers())) == (1, 1)
    build.compiled_at = build.guest.run(COMPILED_AT).stdout


def test_it_runs_as_the_login_user_in_a_unit_with_a_limit(build):
    (server,) = build.bazel_servers()
    shown = build.guest.run(f"ps -o user= {server}; cat /sys/fs/cgroup$(cut -d: -f3 /proc/{server}/cgroup)/memory.max")
    user, limit = shown.stdout.split()
    assert user == "builder"
    assert 700 << 20 < int(limit) < 900 << 20


def test_a_killed_controller_leaves_it_running(build):
    supervisor = build.supervisor()
    kill(build.controllers.pop())
    assert build.call(state="status")["status"] == "running"
    assert build.supervisor() == supervisor


def test_a_dropped_connection_is_ridden_out(build):
    supervisor = build.supervisor()
    # sshd stays down for a while, so that the controller's first attempts to come back fail too.
    build.guest.run("systemd-run sh -c 'systemctl stop ssh; pkill -9 sshd; sleep 20; systemctl start ssh'", check=False)
    read_until(build.controllers[0], "reconnecting")
    read_until(build.controllers[0], "build 4/6")
    assert (build.supervisor(), len(build.outcomes())) == (supervisor, 1)


def test_a_killed_bazel_server_is_started_again(build):
    (server,) = build.bazel_servers()
    build.guest.run(f"kill -9 {server}")
    read_until(build.controllers[0], "attempt 1 ended")
    arrive_at_the_gate(build)
    assert len(build.bazel_servers()) == 1


def test_a_killed_supervisor_is_restarted_with_no_controller_attached(build):
    kill(build.controllers.pop())
    killed = build.supervisor()
    build.guest.run(f"kill -9 {killed}")
    arrive_at_the_gate(build)
    assert build.supervisor() != killed
    assert len(build.bazel_servers()) == 1


def test_a_build_that_keeps_being_interrupted_is_given_up_and_its_unit_goes(build):
    unit = build.guest.run("cd /etc/systemd/system; ls headroom-build-*").stdout.strip()
    for _ in range(12):
        build.guest.run(f"systemctl restart {unit}; sleep 6", check=False)
    assert (build.record()["state"], build.record()["diagnosis"]["cause"]) == ("failed", "interrupted")
    assert build.guest.run("find /etc/systemd/system -name 'headroom-*'").stdout == ""
    build.guest.run(f"rm -f {GATE}.reached")
    build.call(state="started")
    arrive_at_the_gate(build)


def test_a_full_disk_stops_it_cleanly(build):
    build.guest.run("fallocate -l $(($(df --output=avail -B1 / | tail -n 1) - 300 * 1024 * 1024)) /filler")
    stopped = build.call(state="status", wait=120)
    build.guest.run("rm /filler")
    assert (stopped["status"], stopped["diagnosis"]["cause"]) == ("failed", "disk_full")
    assert build.bazel_servers() == []


def test_after_a_power_cut_the_build_resumes_from_the_cache(build):
    build.controllers.append(controller := build.controller())
    arrive_at_the_gate(build)
    build.guest.run("sync")
    build.guest.power_cut()
    read_until(controller, "reconnecting")
    build.guest.run(f"touch {GATE}")
    shown, _ = controller.communicate()
    assert controller.returncode == 0, shown
    assert build.record()["state"] == "succeeded"
    assert build.guest.run(COMPILED_AT).stdout == build.compiled_at
    assert build.bazel_servers() == []


def test_success_outlasts_a_power_cut(build):
    build.guest.power_cut()
    again = build.call()
    assert (again["changed"], again["status"]) == (False, "succeeded")
    assert again["sha256"] in build.guest.run(f"sha256sum {STATE}/wheel/*.whl").stdout
