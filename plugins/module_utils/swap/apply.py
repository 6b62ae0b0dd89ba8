"""Carrying out a plan. Each step leaves a bootable host, and records how to take itself back."""

from __future__ import annotations

import os
import signal
import stat
from contextlib import closing, suppress
from pathlib import Path
from typing import Callable, Sequence

from ..errors import Refusal
from ..system.durable import remove_file, replace_file, sync_file, sync_folder
from ..waiting import wait_until
from .commands import ToolFailed, attempt, find_program, run
from .fstab import FSTAB, edit_fstab
from .header import ADOPTION_ATTRIBUTE, PURPOSE_ATTRIBUTE, read_header
from .label import set_label
from .observe import RELOAD_MARKER, RELOADING_MARKER, Host, active_area, previous_path, read_fstab
from .request import Request
from .room import read_room
from .steps import Action, Plan, Step, StepFailed
from .unnamed import UnnamedFile
from .verify import verify_line, verify_table

_FAILURES = (Refusal, ToolFailed, OSError)
_REASONS = {Action.FILL: "fill_failed", Action.ACTIVATE: "swapon_failed", Action.DEACTIVATE: "swapoff_failed"}
_ADVICE = {
    Action.FILL: "Check the disk's space and health.",
    Action.ACTIVATE: "The kernel's reason is in dmesg; 'not permitted' usually means too many swap areas.",
}
_PROGRAMS = {
    Action.FORMAT: ("dd", "mkswap"),
    Action.ACTIVATE: ("swapon", "swapoff"),
    Action.DEACTIVATE: ("swapon", "swapoff"),
    Action.WRITE_FSTAB: ("findmnt",),
}
_FSTAB_ATTEMPTS = 3
_RELOAD_SECONDS = 300


def require_tools(plan: Plan) -> None:
    for step in plan.steps:
        for program in _PROGRAMS.get(step.action, ()):
            find_program(program)


def wait_for_reload() -> None:
    """systemd takes the signal before any later question, and answers none while it reloads."""
    if os.path.exists(RELOADING_MARKER):
        if not wait_until(lambda: attempt("systemctl", "show", "--property=Version").returncode == 0, _RELOAD_SECONDS):
            raise Refusal("busy", "systemd has not finished its reload. Run again when `systemctl` answers.")
        os.unlink(RELOADING_MARKER)


class Applier:
    def __init__(self, request: Request, host: Host) -> None:
        self.done: list[Step] = []
        self.warnings: list[str] = []
        self._request = request
        self._host = host
        self._unnamed: dict[str, UnnamedFile] = {}
        self._undo: list[Callable[[], object]] = []

    def apply(self, plan: Plan) -> None:
        for step in plan.steps:
            try:
                self.perform(step)
            except _FAILURES as failure:
                raise self._roll_back(step, failure) from failure
        try:
            for step in plan.cleanup:
                self.perform(step)
        except _FAILURES as failure:
            self.warnings.append(f"{step.path} is left for the next run to remove: {failure}")

    def perform(self, step: Step) -> None:
        getattr(self, f"_{step.action.value}")(step)
        self.done.append(step)

    def _roll_back(self, step: Step, failure: Exception) -> StepFailed:
        if isinstance(failure, Refusal):
            reason, cause = failure.reason, str(failure)
        else:
            reason = _REASONS.get(step.action, "step_failed")
            cause = f"The step '{step}' failed: {failure}. {_ADVICE.get(step.action, 'Put that right and run again.')}"
        try:
            while self._undo:
                self._undo.pop()()
        except _FAILURES as obstacle:
            # Going on could delete what the step that would not be undone still needs.
            return StepFailed(
                "rollback_failed", f"{cause} Undoing the run stopped too: {obstacle} Run again to finish."
            )
        return StepFailed(reason, f"{cause} The run was rolled back.")

    def _adopt(self, step: Step) -> None:
        header = read_header(step.path)
        if not header:
            raise Refusal("foreign_path", f"{step.path} stopped being a swapfile during the run. Inspect it.")
        os.setxattr(step.path, ADOPTION_ATTRIBUTE, header.uuid.encode(), follow_symlinks=False)
        self._undo.append(lambda: os.removexattr(step.path, ADOPTION_ATTRIBUTE))
        sync_file(step.path)

    def _make_permanent(self, step: Step) -> None:
        os.setxattr(step.path, PURPOSE_ATTRIBUTE, b"permanent", follow_symlinks=False)
        self._undo.append(lambda: os.setxattr(step.path, PURPOSE_ATTRIBUTE, b"build", follow_symlinks=False))
        sync_file(step.path)

    def _secure(self, step: Step) -> None:
        before = os.lstat(step.path)
        self._undo.append(lambda: _set_access(step.path, before.st_uid, stat.S_IMODE(before.st_mode)))
        _set_access(step.path, 0, 0o600)

    def _fill(self, step: Step) -> None:
        file = self._unnamed[step.path] = UnnamedFile(os.path.dirname(step.path))
        self._undo.append(file.close)
        file.fill(step.size, self._request.method)

    def _format(self, step: Step) -> None:
        self._unnamed[step.path].format(self._request.purpose)

    def _link(self, step: Step) -> None:
        with closing(self._unnamed.pop(step.path)) as file:
            file.link(step.path)
        self._undo.append(lambda: remove_file(step.path))

    def _activate(self, step: Step) -> None:
        sync_folder(os.path.dirname(step.path))  # Here, since it may be a killed run that gave the file its name.
        self._undo.append(lambda: _swap_off(step.path))
        _swap_on(step.path, self._request.swapon_priority, self._request.options)

    def _deactivate(self, step: Step) -> None:
        area = active_area(step.path)
        if area:
            priority = area.priority if area.priority >= 0 else None
            self._undo.append(lambda: _swap_on(step.path, priority, self._request.options))
            _swap_off(step.path)

    def _set_aside(self, step: Step) -> None:
        os.rename(step.path, previous_path(step.path))
        self._undo.append(lambda: _move_back(previous_path(step.path), step.path))

    def _make_room(self, step: Step) -> None:
        header = read_header(step.path)
        remove_file(step.path)
        self._undo.append(lambda: _remake(step.path, step.size, header.purpose if header else None))

    def _delete(self, step: Step) -> None:
        remove_file(step.path)

    def _write_fstab(self, step: Step) -> None:
        line = self._request.fstab_line
        if line:
            verify_line(line)
        # Other tools edit fstab and know nothing of our lock, so it is read again at the last moment.
        for _ in range(_FSTAB_ATTEMPTS):
            current = read_fstab()
            candidate = edit_fstab(current, self._host.fstab.sources, line)
            inherited_errors = verify_table(current, candidate)
            if read_fstab() == current:
                break
        else:
            raise Refusal("busy", f"Something else keeps changing {FSTAB}. Run again when it has finished.")
        self.warnings += inherited_errors
        self._undo.append(lambda: self._restore_fstab(current, candidate))
        self._replace_fstab(candidate)

    def _restore_fstab(self, original: str, written: str) -> None:
        if read_fstab() == written:
            self._replace_fstab(original)
        if os.path.exists(RELOAD_MARKER):
            self._reload_systemd(Step(Action.RELOAD_SYSTEMD, FSTAB))

    def _replace_fstab(self, content: str) -> None:
        if self._host.systemd:
            Path(RELOAD_MARKER).touch()
        replace_file(FSTAB, os.fsencode(content))

    def _reload_systemd(self, step: Step) -> None:
        sync_folder(os.path.dirname(os.path.realpath(FSTAB)))  # A killed run may not have got this far.
        try:
            # systemd(1): a daemon-reload. It takes seconds on a small host, so only the next change waits for it.
            Path(RELOADING_MARKER).touch()
            os.kill(1, signal.SIGHUP)
        except PermissionError as failure:
            self.warnings.append(f"systemd will not know of the new {FSTAB} until it reloads or boots: {failure}")
        else:
            with suppress(FileNotFoundError):
                os.unlink(RELOAD_MARKER)


def _swap_on(path: str, priority: int | None, options: Sequence[str]) -> None:
    if active_area(path):
        return
    flags = [f"--{option}" for option in options if option.startswith("discard")]
    run("swapon", *flags, *([] if priority is None else ["--priority", str(priority)]), path)
    if not active_area(path):
        raise Refusal("swapon_failed", f"swapon reported success, but {path} is not in /proc/swaps. Look in dmesg.")


def _swap_off(path: str) -> None:
    """The only caller of swapoff. Memory is measured anew, since the plan may be minutes old."""
    area = active_area(path)
    if area:
        read_room().require_fit([area])
        run("swapoff", path)


def _set_access(path: str, owner: int, mode: int) -> None:
    with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW), "rb") as file:
        os.fchown(file.fileno(), owner, -1)
        os.fchmod(file.fileno(), mode)
        set_label(file.fileno())
        os.fsync(file.fileno())


def _move_back(source: str, destination: str) -> None:
    os.link(source, destination)  # Unlike a rename, this cannot replace what someone has put there meanwhile.
    remove_file(source)


def _remake(path: str, size: int, purpose: str | None) -> None:
    with closing(UnnamedFile(os.path.dirname(path))) as file:
        file.fill(size, "dd")
        file.format(purpose)
        file.link(path)
    sync_folder(os.path.dirname(path))
