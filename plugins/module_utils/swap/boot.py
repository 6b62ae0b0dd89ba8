"""The ways in which a host ignores a swap line at boot. The sources are systemd.unit(5) and systemd's generators."""

from __future__ import annotations

import os
import re
from typing import Iterator

from .units import OWN_UNITS, enabled_units, files_in, is_mask, settings_in, unit_file, unit_name, unit_settings

_OFF = "(0|no?|f(alse)?|off)"
_GENERATOR = "/etc/systemd/system-generators/systemd-fstab-generator"
_COMMAND_LINES = ("/proc/cmdline", "/etc/kernel/cmdline", "/etc/default/grub", "/boot/firmware/cmdline.txt")
_ALL_SWAP_OFF = r"swapoff\s+(-v?av?|--all)\b(?!.*swapon)"


def boot_obstacle(path: str | None) -> str | None:
    """Why this file's fstab line would leave it off, and what to do. None is the zram device, which has no line."""
    return next(_obstacles(unit_name(path or "/dev/zram0"), uses_fstab=path is not None), None)


def _obstacles(unit: str, uses_fstab: bool) -> Iterator[str]:
    for name in ("swap.target", unit):
        if is_mask(unit_file(name)):
            yield f"{name} is masked. Run `systemctl unmask '{name}'`"
    links = [f"{OWN_UNITS}/swap.target.{kind}/{unit}" for kind in ("requires", "wants")]
    for mask in filter(is_mask, [*links, *([_GENERATOR] if uses_fstab else [])]):
        yield f"{mask} is a mask. Delete it"
    if os.path.isfile(f"{OWN_UNITS}/sysinit.target") and not (
        re.search(r"(?m)^\s*(Wants|Requires)=.*\bswap\.target", unit_settings("sysinit.target"))
        or "swap.target" in enabled_units()
    ):
        yield f"{OWN_UNITS}/sysinit.target does not want swap.target. Add that"
    yield from _of_conditions(unit)
    yield from _of_command_line(unit, uses_fstab)
    yield from _of_commands_at_boot()


def _of_conditions(unit: str) -> Iterator[str]:
    conditions = re.findall(r"(?m)^\s*((?:Condition|Assert)\w+=.*\S)", unit_settings(unit))
    if conditions:
        from .commands import attempt  # Imported late: hardly any host comes here.

        if attempt("systemd-analyze", "condition", *conditions).returncode:
            stated = " and ".join(conditions)
            yield f"{unit} has {stated}, which does not hold. Remove that; `systemctl cat` finds it"


def _of_command_line(unit: str, uses_fstab: bool) -> Iterator[str]:
    options = [rf"systemd\.mask=(swap\.target|{re.escape(unit)})"]
    if uses_fstab:  # With the last two, an edit of fstab is itself gone at the next boot.
        options += [
            rf"(systemd\.swap|fstab)={_OFF}",
            r"systemd\.volatile(=(yes|1|true|on|overlay))?",
            r"overlayroot=tmpfs\S*",
        ]
    for file in (*_COMMAND_LINES, *(path for path in files_in("/etc/default/grub.d") if path.endswith(".cfg"))):
        if found := re.search(rf"""(?<![^\s"'])({"|".join(options)})(?![^\s"'])""", settings_in(file), re.IGNORECASE):
            yield f"the kernel's command line has {found[0]}, in {file}. Take that out and reboot"


def _of_commands_at_boot() -> Iterator[str]:
    """Only what the host's owner has added. A distribution's own units leave swap on."""
    own = {os.path.basename(path).partition(".service")[0] + ".service" for path in files_in(OWN_UNITS)}
    for name in sorted(own & enabled_units()):
        if re.search(rf"(?m)^\s*ExecStart\w*=.*{_ALL_SWAP_OFF}", unit_settings(name)):
            yield f"{name} turns all swap off. Disable it, or take that command out of it"
    for file in ("/etc/crontab", "/var/spool/cron/crontabs/root", "/var/spool/cron/root", *files_in("/etc/cron.d")):
        if re.search(rf"(?m)^\s*@reboot.*{_ALL_SWAP_OFF}", settings_in(file)):
            yield f"{file} turns all swap off. Take that line out"
    if os.access("/etc/rc.local", os.X_OK) and re.search(_ALL_SWAP_OFF, settings_in("/etc/rc.local"), re.DOTALL):
        yield "/etc/rc.local turns all swap off. Take that line out"
