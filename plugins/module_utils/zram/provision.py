"""One run of tf_zram: observe, plan, apply."""

from __future__ import annotations

import glob
import os
import re

from ..commands import require, run
from ..errors import Refusal
from ..host.packages import ensure_packages, purge_package
from ..swap.boot import boot_obstacle
from ..swap.commands import attempt
from ..swap.managers import managers_of
from ..swap.room import read_room
from ..swap.tuning import ZRAM_CONFIG
from ..system.durable import remove_file, replace_file
from ..system.text import read_text
from .plan import DEVICE, ZramHost, config_text, difference, for_older_generators, plan_zram

_PACKAGE = "systemd-zram-generator"
_SETTINGS = "/etc/systemd/zram-generator.conf"
_GENERATOR = "lib/systemd/system-generators/zram-generator"
_SWAP_UNIT, _SETUP_UNIT = "dev-zram0.swap", "systemd-zram-setup@zram0.service"
_APT_LOCK_SECONDS = 900


def provision_zram(settings: str | None, dry_run: bool) -> list[str]:
    """The steps that were taken. If the device does not start, the host gets back what it had."""
    host = _observe(wants_device=settings is not None)
    try:
        steps = plan_zram(settings, host)
    except Refusal as refusal:
        raise Refusal(refusal.reason, f"{refusal} Nothing was changed.") from None
    if dry_run:
        return steps
    try:
        _apply(steps, settings, host)
        if settings is not None and steps:
            _read_back(settings)
    except Refusal as refusal:
        if settings is not None and read_text(ZRAM_CONFIG) != host.config:
            earlier = None if host.config in ("", config_text(None, host)) else host.config.partition("\n")[2]
            now = _observe(wants_device=earlier is not None)
            _apply(plan_zram(earlier, now), earlier, now)
            raise Refusal(refusal.reason, f"{refusal} The run was rolled back.") from None
        raise
    return steps


def _read_back(settings: str) -> None:
    host, older = _observe(wants_device=True), for_older_generators(settings)
    if difference(settings, host) and older != settings:
        _apply(["stop", "write_config", "start"], older, host)
    if found := difference(settings, _observe(wants_device=True)):
        raise Refusal("unsupported_setting", f"{DEVICE} {found}. Correct `algorithm`, `size` or `priority`.")


def _observe(wants_device: bool) -> ZramHost:
    is_loaded = os.path.exists("/sys/class/zram-control")
    return ZramHost(
        config=read_text(ZRAM_CONFIG),
        has_generator=any(os.path.exists(f"{root}/{_GENERATOR}") for root in ("", "/usr")),
        has_driver=is_loaded or (wants_device and attempt("modprobe", "--dry-run", "zram").returncode == 0),
        has_systemd=os.path.isdir("/run/systemd/system"),
        device_in_use=read_text("/sys/block/zram0/disksize").strip() not in ("", "0"),
        room=read_room(),
        size=int(read_text("/sys/block/zram0/disksize") or 0),
        algorithm="".join(re.findall(r"\[(.*?)\]", read_text("/sys/block/zram0/comp_algorithm"))),
        has_users_settings=not wants_device and _has_users_settings(),
        driver_package=_missing_driver_package(),
        boot_obstacle=boot_obstacle(None),
        managers=tuple(managers_of(DEVICE)),
    )


def _has_users_settings() -> bool:
    """dpkg lists a file of the package that has been edited."""
    drop_ins = set(glob.glob(f"{os.path.dirname(ZRAM_CONFIG)}/*.conf")) - {ZRAM_CONFIG}
    is_packaged = _SETTINGS in run(["dpkg-query", "--listfiles", _PACKAGE]).stdout.split()
    is_edited = not is_packaged or _SETTINGS in run(["dpkg", "--verify", _PACKAGE]).stdout
    return bool(drop_ins) or (os.path.exists(_SETTINGS) and is_edited)


def _missing_driver_package() -> str:
    """Ubuntu has the driver in a package for each kernel. Only a package without a version follows the updates."""
    release = os.uname().release
    flavour, lists = release.rpartition("-")[2], "/var/lib/dpkg/info/{}.list"
    own_files = read_text(lists.format(f"linux-modules-{release}"))
    name = "linux-image-generic" if flavour == "generic" else f"linux-modules-extra-{flavour}"
    is_extra = "/zram.ko" in read_text(lists.format(f"linux-modules-extra-{release}"))
    is_absent = own_files and "/zram.ko" not in own_files and attempt("modprobe", "--dry-run", "zram").returncode
    return name if (is_extra or is_absent) and not glob.glob(lists.format(f"{name}*")) else ""


def _apply(steps: list[str], settings: str | None, host: ZramHost) -> None:
    if "stop" in steps:
        require(run(["systemctl", "stop", _SWAP_UNIT, _SETUP_UNIT]), "swapoff_failed", f"{DEVICE} did not stop.")
    if "write_config" in steps:
        os.makedirs(os.path.dirname(ZRAM_CONFIG), exist_ok=True)
        replace_file(ZRAM_CONFIG, config_text(settings, host).encode())
    if "install" in steps:
        ensure_packages([_PACKAGE], [], _APT_LOCK_SECONDS, dry_run=False)
    if "start" in steps:
        _start()
    if "uninstall" in steps:  # Debian's package turns zram on at every boot by itself.
        purge_package(_PACKAGE, _APT_LOCK_SECONDS)
    if "remove_config" in steps:
        remove_file(ZRAM_CONFIG)
    if "remove_config" in steps or "reload" in steps:
        run(["systemctl", "daemon-reload"])


def _start() -> None:
    run(["systemctl", "daemon-reload"])  # This runs the generator, which also loads the driver.
    run(["systemctl", "stop", _SETUP_UNIT])  # After a swapoff by hand it still counts as done.
    started = run(["systemctl", "start", _SWAP_UNIT])
    require(started, "swapon_failed", f"{DEVICE} did not start. See `journalctl -u {_SETUP_UNIT}`.")
