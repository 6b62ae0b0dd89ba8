"""Vagrant on a private, unprivileged libvirt, with a box made from the lab's image, for the vagrant scenario."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tests.lab import engines, host
from tests.lab.guest import free_port, mount_script
from tests.lab.image import COMPILERS, DISK_GIB, USER, ssh_key
from tests.lab.process import Tethered, scratch_folder
from tests.lab.tools import bazel_tool

BOX = "headroom-lab/debian"
PACKAGES = {
    "vagrant": "vagrant vagrant-libvirt",
    "libvirtd": "libvirt-daemon libvirt-daemon-driver-qemu",
    "qemu-img": "qemu-utils",
}
# Java's optimising compiler costs an emulated machine minutes, and a build this short gains nothing from it.
LIGHTER_JAVA = "echo 'startup --host_jvm_args=-XX:TieredStopAtLevel=1' >/etc/bazel.bazelrc\n"
# libvirt serves root from the system's daemon, which manages this machine's cgroups. As nobody it never does.
AS_NOBODY = ["unshare", "--user", "--map-user=65534", "--map-group=65534"] if os.geteuid() == 0 else []


@contextmanager
def vagrant_lab() -> Iterator[dict[str, str]]:
    """The environment that points the scenario at the lab's box. Whatever it boots ends with this block."""
    host.require(PACKAGES)
    with scratch_folder() as folder, ExitStack() as daemons:
        (folder / "bin").mkdir()
        places = ("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR")
        private = ["env", *(f"{name}={folder}" for name in places), *AS_NOBODY]
        vagrant = folder / "bin/vagrant"
        vagrant.write_text(f'#!/bin/sh\nexec {shlex.join([*private, shutil.which("vagrant") or ""])} "$@"\n')
        vagrant.chmod(0o755)

        (folder / "libvirt").mkdir()
        (folder / "libvirt/qemu.conf").write_text('stdio_handler = "file"\nmax_core = 0\n')
        daemons.callback(_end_machines, folder)
        daemons.callback(Tethered([*private, "/usr/sbin/libvirtd"], folder / "libvirtd.log").kill)

        host.run(vagrant, "box", "add", "--name", BOX, _make_box(folder))
        yield {
            "PATH": f"{vagrant.parent}{os.pathsep}{os.environ['PATH']}",
            "LIBVIRT_AUTOSTART": "0",
            "VAGRANT_CHECKPOINT_DISABLE": "1",
            "VAGRANT_DEFAULT_PROVIDER": "libvirt",
            "HEADROOM_VAGRANT_BOX": BOX,
            "HEADROOM_SCENARIO_VARIABLES": json.dumps(bazel_tool().variables),
        }


def _end_machines(folder: Path) -> None:
    """QEMU detaches itself from libvirtd, so it outlives a scenario that was stopped before its destroy."""
    for pid_file in folder.glob("libvirt/qemu/run/*_builder.pid"):
        with suppress(OSError, ValueError):
            pid = int(pid_file.read_text())
            if str(folder) in Path(f"/proc/{pid}/cmdline").read_text():
                os.kill(pid, signal.SIGKILL)


def _make_box(folder: Path) -> Path:
    engine = engines.Qemu("kvm" if engines.choose().name == "kvm" else "emulated")
    # Under emulation, apt would take a quarter of an hour over the compilers.
    image = engine.image("bookworm", [*COMPILERS, "patchelf", "rsync", "unzip", "qemu-guest-agent"])
    bazel, box = bazel_tool(), folder / "box"
    box.mkdir()
    settings = {
        "user": USER,
        "key": str(ssh_key()),
        "port": free_port(),
        "idle_port": free_port(),
        "driver": "kvm" if engine.name == "kvm" else "qemu",
        "image": str(image),
        "kernel_options": f"root={engine.device(0)} console=ttyS0 {engines.KERNEL_OPTIONS}",
        "folder": str(folder),
        "tool_disk": str(bazel.disk()),
        "setup": mount_script(engine.device(1), bazel.mount_point) + bazel.setup_script() + LIGHTER_JAVA,
    }
    (box / "lab.json").write_text(json.dumps(settings))
    (box / "metadata.json").write_text(json.dumps({"provider": "libvirt", "format": "qcow2", "virtual_size": DISK_GIB}))
    shutil.copy(Path(__file__).with_name("box.Vagrantfile"), box / "Vagrantfile")
    host.run("qemu-img", "create", "-f", "qcow2", "-F", "raw", "-b", image / "root.img", box / "box.img")
    host.run("tar", "-cf", folder / "lab.box", "-C", box, *(path.name for path in box.iterdir()))
    return folder / "lab.box"
