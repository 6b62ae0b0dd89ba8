"""From the wanted zram device and the host's to a list of steps. The generator does the work itself."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any, Mapping

from ..errors import Refusal
from ..sizes import MIB, TIB, format_size, parse_size
from ..swap.checks import off_after_boot, require_no_objection
from ..swap.managers import Manager
from ..swap.request import check_priority
from ..swap.room import Room
from ..swap.tuning import ZRAM_CONFIG
from ..system.swaps import SwapArea

DEVICE = "/dev/zram0"
# A stored format: see "zram" in docs/swap.md.
_MARK = re.compile(r"# headroom\.zram\.1 installed_package=(yes|no)\n")
# No host has this little RAM. It keeps the device off where the package must stay, since that would turn it on.
_KEPT_OFF = "[zram0]\nhost-memory-limit = 0\n"


@dataclass(frozen=True)
class ZramHost:
    config: str  # our file's content; empty if there is none
    has_generator: bool
    has_driver: bool
    has_systemd: bool
    device_in_use: bool  # as swap or as anything else
    room: Room
    size: int = 0
    algorithm: str = ""
    has_users_settings: bool = False  # for the generator, beside ours
    driver_package: str = ""  # that is missing, and would bring the driver with each new kernel
    boot_obstacle: str | None = None
    managers: tuple[Manager, ...] = ()

    @property
    def area(self) -> SwapArea | None:
        return next((area for area in self.room.areas if area.path == DEVICE), None)

    @property
    def we_install_the_package(self) -> bool:
        mark = _MARK.match(self.config)
        return (mark is not None and mark[1] == "yes") or not self.has_generator


def device_settings(params: Mapping[str, Any]) -> str:
    """What is left out takes the generator's own default."""
    lines = ["[zram0]"]
    if str(params["size"]).strip().lower() != "auto":
        size = parse_size(params["size"], sensible=range(MIB, TIB))
        if size < MIB:
            raise Refusal("invalid_size", "zram needs a size of at least 1MiB. For none, use `state: absent`.")
        lines.append(f"zram-size = {size // MIB}")
    if check_priority(params["priority"]) is not None:
        lines.append(f"swap-priority = {params['priority']}")
    if algorithm := params["algorithm"]:
        if not re.fullmatch(r"[a-z0-9-]+", algorithm):
            raise Refusal("invalid_option", f"{algorithm!r} is not a compression algorithm, such as zstd or lz4.")
        lines.append(f"compression-algorithm = {algorithm}")
    return "".join(f"{line}\n" for line in lines)


def for_older_generators(settings: str) -> str:
    """Before 1.1 there is no zram-size. Those versions take a share of the RAM, up to a largest size."""
    return settings.replace("zram-size =", "zram-fraction = 100000\nmax-zram-size =")


def difference(settings: str, host: ZramHost) -> str | None:
    """How the device differs from the settings. The generator only logs a key or an algorithm that it cannot use."""
    wanted = dict(re.findall(r"(?m)^(?:max-)?([\w-]+) = (.*)", settings))
    if wanted.get("compression-algorithm", host.algorithm) != host.algorithm:
        return f"compresses with {host.algorithm}, since this kernel has no {wanted['compression-algorithm']} for zram"
    if "zram-size" in wanted and int(wanted["zram-size"]) * MIB != host.size:
        return f"has {format_size(host.size)}, not the {wanted['zram-size']} MiB asked for"
    if host.area and int(wanted.get("swap-priority", host.area.priority)) != host.area.priority:
        return f"has the priority {host.area.priority}, not {wanted['swap-priority']}"
    return None


def config_text(settings: str | None, host: ZramHost) -> str:
    return (
        f"# headroom.zram.1 installed_package={'yes' if host.we_install_the_package else 'no'}\n{settings or _KEPT_OFF}"
    )


def plan_zram(settings: str | None, host: ZramHost) -> list[str]:
    """None removes the device. Our file is written first and removed last, since it records what is ours."""
    if host.config and not _MARK.match(host.config):
        raise Refusal("foreign_path", f"{ZRAM_CONFIG} is a file that tf_zram did not make. Move it away.")
    if settings is None:
        if not host.config:
            return []
        uninstall = ["uninstall"] if host.we_install_the_package and host.has_generator else []
        if uninstall and host.has_users_settings:
            return [] if host.config == config_text(None, host) else [*_stop(host), "write_config", "reload"]
        return [*_stop(host), *uninstall, "remove_config"]
    _require_possible(host)
    steps = []
    spellings = [config_text(each, host) for each in (settings, for_older_generators(settings))]
    if host.config not in spellings or (host.area and difference(settings, host)):
        steps += [*_stop(host), "write_config"]
    if not host.has_generator:
        steps.append("install")
    if steps or not host.area:
        steps.append("start")
    return steps


def _require_possible(host: ZramHost) -> None:
    if not host.has_systemd:
        raise Refusal("unsupported_setting", "zram is set up by a generator of systemd, which this host does not run.")
    if host.driver_package:
        when = "would have no zram driver after its next update" if host.has_driver else "has no zram driver"
        raise Refusal("unsupported_setting", f"This kernel {when}. Install {host.driver_package}.")
    if not host.has_driver:
        raise Refusal("unsupported_setting", "This kernel has no zram driver. Use a swapfile, or another kernel.")
    require_no_objection(DEVICE, host.managers)
    if host.boot_obstacle:
        raise off_after_boot(host.boot_obstacle)
    if host.device_in_use and not host.config:
        raise Refusal(
            "foreign_path",
            f"{DEVICE} has already been set up by something else, such as zram-tools or the distribution. Change its "
            "settings there, or disable that first.",
        )


def _stop(host: ZramHost) -> list[str]:
    if host.area:
        host.room.require_fit([host.area])
    return ["stop"] if host.device_in_use else []
