"""Kills, failures and power cuts at every step of a plan, and swap that is really in use."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.swap.steps import Action
from tests.guest.swap_support import FOLDER, FSTAB, LINE, MIB, PATH, Run, SwapHost
from tests.lab import boot

SMALL_DISK = f"mkfs.ext4 -qF {{disk}} 32M; mount {{disk}} {FOLDER}; cd {FOLDER}\n"
OURS = f"by_hand file; mkswap -q -L headroom.swap.1 file; swapon file; printf '{LINE}' >>/etc/fstab\n"
FOR_A_BUILD = """python3 -c 'import os; os.setxattr("file", "trusted.headroom.purpose.1", b"build")'\n"""
CONFINED = 'sh -c \'echo $$ >/sys/fs/cgroup/hog/cgroup.procs; exec "$0" "$@"\''


@dataclass(frozen=True)
class Scenario:
    setup: str
    options: dict[str, Any]
    mebibytes: int  # afterwards
    pages_in_use: bool = False

    def prepare(self, host: SwapHost) -> None:
        host.reset(self.setup.format(disk=host.guest.spare_disks[0]))
        if self.pages_in_use:
            host.guest.run("mkdir -p /sys/fs/cgroup/hog; echo 12M >/sys/fs/cgroup/hog/memory.max")
            host.hog(20, under=CONFINED)

    def steps(self, host: SwapHost) -> list[str]:
        self.prepare(host)
        return host.run(check=True, **self.options).result["actions"]

    def assert_reached(self, host: SwapHost, run: Run) -> None:
        if self.mebibytes:
            run.assert_converged(self.mebibytes)
        else:
            run.assert_removed()
        if self.pages_in_use:
            host.assert_hog_unharmed()


SCENARIOS = {
    "create": Scenario("", {}, 8),
    "adopt and resize": Scenario("by_hand file; swapon file", {"adopt": True, "resize": True, "size": "9M"}, 9),
    "repair": Scenario(OURS + "swapoff file; chmod 644 file", {}, 8),
    "resize on a full disk": Scenario(SMALL_DISK + OURS, {"resize": True, "size": "20M", "min_free": 0}, 20),
    "resize in use": Scenario(OURS.replace("hand file", "hand file 32"), {"resize": True, "size": "40M"}, 40, True),
    "keep a build's file": Scenario(OURS + FOR_A_BUILD, {"purpose": "permanent"}, 8),
    "remove": Scenario(OURS, {"state": "absent"}, 0),
}
every_scenario = pytest.mark.parametrize("scenario", SCENARIOS.values(), ids=SCENARIOS)


@pytest.fixture(scope="module")
def host() -> Iterator[SwapHost]:
    with boot(memory_mib=512, spare_disks_gib=(1,)) as guest:
        yield SwapHost(guest)


def outline(state: dict[str, Any]) -> tuple[object, ...]:
    """What a rollback restores. A file that made room is formatted anew, and the kernel renumbers priorities."""
    files = {name: (file["size"], file["mode"], file["attributes"]) for name, file in state["files"].items()}
    return files, set(state["swaps"]), state["fstab"], state["leftovers"]


def assert_booted_well(host: SwapHost) -> None:
    assert host.guest.run("systemctl is-active multi-user.target local-fs.target").stdout == "active\nactive\n"


def test_the_scenarios_use_every_action(host):
    used = {step.split()[0] for scenario in SCENARIOS.values() for step in scenario.steps(host)}
    assert used == {action.value for action in Action}


@every_scenario
def test_the_next_run_finishes_after_a_kill_at_every_step(host, scenario):
    for index, step in enumerate(scenario.steps(host)):
        print("killed before", step)
        scenario.prepare(host)
        killed = host.run(fault={"kill_at_step": index}, **scenario.options)
        assert killed.result == {"killed": True}
        assert killed.after["fstab"] in (FSTAB, FSTAB + LINE)
        scenario.assert_reached(host, host.run(**scenario.options))


def test_the_next_run_finishes_after_a_kill_inside_any_step(host):
    for index in itertools.count():
        host.reset()
        if not host.run(fault={"kill_at_call": index}).result.get("killed"):
            break
        host.run().assert_converged()
    assert index > 10


@every_scenario
def test_a_failure_at_every_step_rolls_back(host, scenario):
    for index, step in enumerate(scenario.steps(host)):
        run = host.run(fault={"fail_at_step": index}, **scenario.options)
        if "reason" not in run.result:  # The work is done, and only clearing up is left.
            assert step.endswith(("headroom-old", "headroom-bridge"))
            assert "left for the next run" in run.warnings
            break
        assert all(words in run.result["msg"] for words in (step, "rolled back")), run.result
        assert outline(run.after) == outline(run.before), step
    scenario.assert_reached(host, host.run(**scenario.options))


def test_the_next_run_waits_for_a_tool_that_outlived_a_killed_one(host):
    host.reset("stand_in swapon 'exec >/dev/null 2>&1; rm $0; kill -9 $PPID; sleep 5; exec /sbin/swapon \"$@\"'")
    assert host.run().result == {"killed": True}
    run = host.run()
    run.assert_converged()
    assert "activate" not in run.verbs


def test_a_power_cut_at_every_step_of_a_creation_and_a_resize(host):
    """The two share each cut. The last one comes straight after the creation has succeeded."""
    disk, other = host.guest.spare_disks[0], f"{FOLDER}/xfs/file"
    resize = {"path": other, "size": "9M", "resize": True}
    resize_steps = Scenario(OURS, {"size": "9M", "resize": True}, 9).steps(host)
    for index in range(max(len(resize_steps), len(SCENARIOS["create"].steps(host)) + 1)):
        host.reset(
            f"mkdir xfs; mkfs.xfs -qf {disk}; mount {disk} xfs; echo '{disk} {FOLDER}/xfs xfs defaults' >>/etc/fstab"
        )
        fstab = host.run(path=other).after["fstab"]
        host.guest.run("sync")
        host.run(fault={"kill_at_step": index}, **resize)
        creating = host.run(fault={"kill_at_step": index})
        host.guest.power_cut()

        assert_booted_well(host)
        created = host.run()
        assert created.before["fstab"] in (fstab, fstab + LINE)
        if "actions" in creating.result:
            assert (PATH in created.before["swaps"], created.verbs) == (True, [])
        after = host.run(**resize).after
        assert (set(after["swaps"]), after["fstab"], after["leftovers"]) == ({PATH, other}, fstab + LINE, [])
        listing = host.guest.run(f"find {FOLDER} -type f -printf '%p %s\\n' | sort").stdout
        assert listing == f"{PATH} {8 * MIB}\n{other} {9 * MIB}\n"


def test_under_memory_pressure_removal_is_refused_and_growth_is_not(host):
    host.reset()
    host.run(size="400M")
    host.hog(600)
    host.run(state="absent").assert_refused("swap_in_use")
    host.run(size="400M", priority=3).assert_refused("swap_in_use")
    host.run(size="32M", resize=True).assert_refused("swap_in_use")

    grown = host.run(size="600M", resize=True)
    grown.assert_converged(600)
    assert f"activate {FOLDER}/.file.headroom-bridge" in grown.result["actions"]
    host.assert_hog_unharmed()

    host.run(setup="kill -9 $(cat /run/hog.pid); sleep 3", state="absent").assert_removed()


def test_swap_is_back_after_a_reboot(host):
    host.reset()
    host.run(priority=9)
    host.guest.reboot()
    assert_booted_well(host)
    run = host.run(priority=9)
    assert (run.before["swaps"], run.verbs) == ({PATH: 9}, [])
