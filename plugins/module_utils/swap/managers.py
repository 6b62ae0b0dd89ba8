"""Other programs that own a host's swap, or a file of it."""

from __future__ import annotations

import os
import re
from typing import Callable, NamedTuple

from ..system.text import read_text
from .units import enabled_units, files_in, is_mask, settings_in, unit_file, unit_settings


class Manager(NamedTuple):
    name: str
    claims: Callable[[str], bool]  # this path
    reason: str = ""  # to refuse with; one without it gets a warning
    objection: str = ""


def managers_of(path: str) -> list[Manager]:
    return [manager for manager in _MANAGERS if manager.claims(path)]


def managing_program(path: str) -> str | None:
    """The one that makes this very file."""
    return next((manager.name for manager in managers_of(path) if manager.name != "kubelet"), None)


def is_wsl() -> bool:
    return (
        "microsoft" in read_text("/proc/sys/kernel/osrelease").lower() or read_text("/run/systemd/container") == "wsl\n"
    )


def waagent_folder() -> str | None:
    """Where Azure's agent mounts the resource disk."""
    settings = settings_in("/etc/waagent.conf")
    return os.path.realpath(_last("ResourceDisk.MountPoint", settings, "/mnt/resource")) if settings else None


def _last(name: str, settings: str, default: str) -> str:
    values = re.findall(rf"""(?m)^\s*(?:export\s+)?{name}\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s;]*))""", settings)
    return "".join(values[-1]) if values else default


def _dphys_swapfile(path: str) -> bool:
    is_installed = any(map(os.path.exists, ("/sbin/dphys-swapfile", "/usr/sbin/dphys-swapfile")))
    return (
        is_installed
        and os.path.realpath(_last("CONF_SWAPFILE", settings_in("/etc/dphys-swapfile"), "/var/swap")) == path
    )


def _rpi_swap(path: str) -> bool:
    if not any(map(os.path.exists, ("/etc/rpi/swap.conf", "/usr/lib/systemd/system-generators/rpi-swap-generator"))):
        return False
    settings = settings_in("/etc/rpi/swap.conf", *files_in("/etc/rpi/swap.conf.d"))
    return os.path.realpath(_last("Path", settings, "/var/swap")) == path


def _waagent(path: str) -> bool:
    is_on = _last("ResourceDisk.EnableSwap", settings_in("/etc/waagent.conf"), "n").lower().startswith("y")
    return is_on and path == f"{waagent_folder()}/swapfile"


def _hibinit_agent(path: str) -> bool:
    return path in ("/swap", "/swap-hibinit") and os.path.exists("/etc/hibinit-config.cfg")


def _kubelet(path: str) -> bool:
    """It objects to swap at any path. Its flag wins over its configuration."""
    if (
        not unit_file("kubelet.service")
        or is_mask(unit_file("kubelet.service"))
        or "kubelet.service" not in enabled_units()
    ):
        return False
    command = unit_settings("kubelet.service")
    command += settings_in(*re.findall(r"(?m)^\s*EnvironmentFile=-?(\S+)", command))
    files = re.findall(r"""--config[= ]+([^\s"']+)""", command) or ["/var/lib/kubelet/config.yaml"]
    files += [file for folder in re.findall(r"""--config-dir[= ]+([^\s"']+)""", command) for file in files_in(folder)]
    configured = re.findall(r"""\bfailSwapOn["']?\s*:\s*(\w+)""", settings_in(*files))
    answers = ["true", *configured, *re.findall(r"""--fail-swap-on=?["']?(\w*)""", command)]
    return answers[-1].lower() not in ("false", "no", "off", "0")


_MANAGERS = (
    Manager("dphys-swapfile", _dphys_swapfile),
    Manager("ec2-hibinit-agent", _hibinit_agent),
    Manager("waagent", _waagent),
    Manager(
        "rpi-swap",
        _rpi_swap,
        "foreign_path",
        "{path} belongs to rpi-swap, which resizes or removes it at boot. Set its size in /etc/rpi/swap.conf, or "
        "choose another `path`.",
    ),
    Manager(
        "kubelet",
        _kubelet,
        "kubelet",
        "kubelet is enabled here, and would not start again once the host has swap. Put failSwapOn: false in its "
        "configuration (with kubeadm, /var/lib/kubelet/config.yaml), or disable kubelet.",
    ),
)
