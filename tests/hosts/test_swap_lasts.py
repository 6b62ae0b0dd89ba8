"""Success means that the swap is on after the next boot. Each refusal is held against a real reboot."""

import pytest

from tests.guest.swap_support import FOLDER, LINE, MIB, PATH, SwapHost
from tests.guest.test_swap import append, mounted
from tests.lab import boot, engines

UNITS, UNIT = "/etc/systemd/system", "srv-swap-file.swap"
GENERATORS = "/etc/systemd/system-generators"
SWAPOFF = r"[Service]\nType=oneshot\nExecStart=/sbin/swapoff -a\n[Install]\nWantedBy=multi-user.target\n"
KUBELET = r"[Service]\nEnvironmentFile=-/etc/default/kubelet\nExecStart=/bin/true --config=/k.yaml\n"
UNDO = f"""
rm -rf {UNITS}/{{swap.*,{UNIT}*,sysinit.target,off.service,kubelet.service,*.wants/{{off,kubelet}}.service}}
rm -rf {GENERATORS} /etc/rc.local /etc/rpi /etc/waagent.conf /etc/default/kubelet /k.yaml /run/systemd/container
"""


@pytest.fixture(scope="module")
def booted():
    with boot(memory_mib=512, spare_disks_gib=(1,)) as guest:
        yield SwapHost(guest)


@pytest.fixture
def host(booted):
    booted.reset(UNDO)
    return booted


def assert_refused_and_truly_off_after_a_boot(host, words):
    host.run().assert_refused("off_after_boot", words, "persist: false")
    assert host.run(persist=False).after["swaps"].keys() == {PATH}
    host.guest.run(append(LINE.strip()))
    host.guest.reboot()
    assert PATH not in host.guest.run("cat /proc/swaps").stdout


@pytest.mark.parametrize(
    ("setup", "words"),
    [
        ("systemctl mask --no-reload swap.target", "swap.target is masked"),
        (f": >{UNITS}/{UNIT}", f"{UNIT} is masked"),
        (f"mkdir {UNITS}/swap.target.requires; ln -s /dev/null {UNITS}/swap.target.requires/{UNIT}", "is a mask"),
        (f"mkdir {GENERATORS}; ln -s /dev/null {GENERATORS}/systemd-fstab-generator", "fstab-generator"),
        (f"sed s/swap.target//g /lib/systemd/system/sysinit.target >{UNITS}/sysinit.target", "does not want"),
        (rf"mkdir {UNITS}/swap.d; printf '[Unit]\nConditionPathExists=/no\n' >{UNITS}/swap.d/a.conf", "does not hold"),
        (f"printf '{SWAPOFF}' >{UNITS}/off.service; systemctl enable --no-reload off", "off.service turns all"),
        (r"printf '#!/bin/sh\nswapoff -a\n' >/etc/rc.local; chmod +x /etc/rc.local", "rc.local"),
    ],
)
def test_a_host_that_would_ignore_the_line_is_refused(host, setup, words):
    host.guest.run(setup)
    assert_refused_and_truly_off_after_a_boot(host, words)


@pytest.mark.parametrize("option", ["systemd.swap=no", "fstab=0", "systemd.mask=swap.target"])
def test_so_is_a_kernel_command_line_that_says_so(host, monkeypatch, option):
    monkeypatch.setattr(engines, "KERNEL_OPTIONS", f"{engines.KERNEL_OPTIONS} {option}")
    host.guest.run("sync")
    host.guest.power_cut()
    host.run().assert_refused("off_after_boot", option)
    host.run(persist=False)
    host.guest.run(f"{append(LINE.strip())}sync")
    host.guest.power_cut()
    assert PATH not in host.guest.run("cat /proc/swaps").stdout
    monkeypatch.undo()
    host.guest.power_cut()
    assert PATH in host.guest.run("cat /proc/swaps").stdout


def test_a_builds_swap_is_added_until_the_next_boot_and_a_mask_in_run_is_no_obstacle(host):
    built = host.run(setup="systemctl mask --no-reload swap.target", purpose="build")
    assert (list(built.after["swaps"]), built.result["fstab_line"]) == ([PATH], None)
    host.run(setup=f"rm {UNITS}/swap.target; systemctl mask --runtime --no-reload swap.target").assert_converged()
    host.guest.run("rm /run/systemd/system/swap.target")


def test_systemd_never_undoes_a_step_on_a_busy_host(host):
    busy = "while :; do systemd-run -q --wait true; systemctl restart systemd-tmpfiles-clean; done"
    host.guest.run(f"systemd-run -q --unit=busy sh -c '{busy}'; systemd-run -q --unit=spin sh -c 'while :; do :; done'")
    try:
        for _ in range(4):
            host.run(fault={"reloads": True}).assert_converged()
            host.run(fault={"reloads": True}, size="9M", resize=True).assert_converged(9)
            host.run(fault={"reloads": True}, state="absent").assert_removed()
        host.run(fault={"reloads": True})
    finally:
        host.guest.run("systemctl stop busy spin")
    assert host.run().verbs == []
    assert host.guest.run(f"systemctl is-active {UNIT}").stdout == "active\n"


@pytest.mark.parametrize(
    "leave", ["echo 'failSwapOn: false # ours' >/k.yaml", "echo ARGS=--fail-swap-on=false >/etc/default/kubelet"]
)
def test_an_enabled_kubelet_must_allow_swap(host, leave):
    enable = f"printf '{KUBELET}' >{UNITS}/kubelet.service; ln -s ../kubelet.service {UNITS}/multi-user.target.wants/"
    host.run(setup=f"{enable}; echo '# failSwapOn: false' >/k.yaml", persist=False).assert_refused(
        "kubelet", "failSwapOn"
    )
    host.run(setup=leave).assert_converged()
    host.run(setup=": >/k.yaml; : >/etc/default/kubelet", state="absent").assert_removed()


def test_azure_the_raspberry_pi_and_wsl_are_named(host):
    settings = rf"printf 'ResourceDisk.MountPoint={FOLDER}\nResourceDisk.EnableSwap=y\n' >/etc/waagent.conf"
    said = host.run(setup=f"{mounted(host, 'mkfs.ext4')}{settings}", path=f"{FOLDER}/swapfile", min_free=0).warnings
    assert ("Azure's resource disk" in said, "waagent also manages" in said) == (True, True), said
    pi = "mkdir /etc/rpi; echo '#Path=/other' >/etc/rpi/swap.conf"
    host.run(setup=pi, path="/var/swap").assert_refused("foreign_path", "rpi-swap")
    host.run(setup="echo wsl >/run/systemd/container").assert_refused("container", ".wslconfig")


def test_the_rust_coreutils_dd_fills_the_file(host):
    host.guest.run("apt-get update -qq; apt-get install -qq rust-coreutils")
    host.run(setup="""stand_in dd 'exec coreutils dd "$@"'""").assert_converged()


def role(host, **variables):
    return host.guest.playbook(
        "playbooks/swapfile.yml", {f"tf_swapfile_{name}": each for name, each in variables.items()}
    )


def total_mib(host):
    return round(sum(map(int, host.guest.run("swapon --show=SIZE --bytes --noheadings").stdout.split())) / MIB)


def test_the_role_decides_once_and_names_its_own_variables(host):
    files = [{"path": f"{FOLDER}/{name}", "size": "8M"} for name in "ab"]
    assert (role(host, files=files, if_other_swap="skip").returncode, total_mib(host)) == (0, 16)
    said = role(host, files=[{**files[0], "size": "9M"}]).stdout
    assert "`resize: true` in an item of `tf_swapfile_files`" in said, said


def test_zram_is_read_back_shares_the_total_and_leaves_the_users_own_device(host):
    wanted = {"files": [{"path": PATH}], "zram": True, "up_to_total": "300M"}
    said = role(host, files=[], zram=True, zram_algorithm="zstdd").stdout
    assert ("has no zstdd" in said, "tf_swapfile_zram_algorithm" in said, total_mib(host)) == (True, True, 0), said
    assert (role(host, **wanted).returncode, total_mib(host)) == (0, 300)
    assert "changed=0 " in role(host, **wanted).stdout

    host.guest.run(r"printf '[zram1]\nzram-size = 16\n' >>/etc/systemd/zram-generator.conf")
    assert host.guest.module("tf_zram", {"state": "absent"})["changed"] is True
    assert host.guest.module("tf_zram", {"state": "absent"})["changed"] is False
    host.guest.reboot()
    assert host.guest.run("swapon --show=NAME --noheadings | sort").stdout.split() == ["/dev/zram1", PATH]


def test_under_enforcing_selinux_the_file_is_on_after_a_boot(monkeypatch):
    """User-mode Linux has no SELinux."""
    if engines.choose().name == "uml":
        monkeypatch.setenv("HEADROOM_LAB_ENGINE", "emulated")
    with boot(packages=["selinux-policy-default", "selinux-basics", "policycoreutils"]) as guest:
        host = SwapHost(guest)
        host.reset(
            "setfiles -F -e /proc -e /sys -e /dev -e /run /etc/selinux/default/contexts/files/file_contexts /; sync"
        )
        monkeypatch.setattr(engines, "KERNEL_OPTIONS", f"{engines.KERNEL_OPTIONS} security=selinux enforcing=1")
        guest.power_cut()
        assert guest.run("getenforce").stdout == "Enforcing\n"
        host.run().assert_converged()
        host.run(setup="by_hand other; chcon -t user_home_t other", path=f"{FOLDER}/other", adopt=True)
        guest.reboot()
        assert guest.run("swapon --show=NAME --noheadings | sort").stdout.split() == [PATH, f"{FOLDER}/other"]
        assert guest.run(f"ls -Z {FOLDER}").stdout.count(":swapfile_t:") == 2
        assert host.run(setup="restorecon -F file").verbs == ["secure"]
