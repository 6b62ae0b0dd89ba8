"""Install a wheel, then prove that the import comes from it and that it computes. A failure changes nothing."""

from __future__ import annotations

import json
import os
import re
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Sequence

from ..commands import CommandFailed, require, run
from ..errors import Refusal
from ..system.text import printable
from ..tensorflow.cuda_libraries import link_missing_libraries, unlinked_libraries
from ..tensorflow.official import explain_no_match
from ..tensorflow.releases import TENSORFLOWS
from .contents import holds_exactly
from .environment import Venv
from .wheel import Wheel

_CHECK_SECONDS = 1800
_CHECK = """
import importlib, json, sys
_, name, report = sys.argv
origin = getattr(importlib.import_module(name), "__file__", None)
if origin is None:
    sys.exit(f"`import {name}` loads no file, as with a namespace package. Set tf_verify_import to a module inside it.")
try:
    exec(compile(sys.stdin.read(), "tf_verify_code", "exec"), {"__name__": "__main__"})
finally:
    loaded = [getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())]
    with open(report, "w") as file:
        json.dump([origin, *(path for path in loaded if isinstance(path, str))], file)
"""


@dataclass(frozen=True)
class Check:
    import_name: str
    code: str


@dataclass(frozen=True)
class Verified:
    changed: bool
    origin: str = ""
    output: str = ""


def install_wheel(path: str, packages: Sequence[str], venv: Venv, checks: Sequence[Check], dry_run: bool) -> Verified:
    if dry_run and not (venv.exists and Path(path).expanduser().exists()):
        return Verified(changed=True)
    wheel = Wheel.read(Path(path).expanduser().absolute())
    if dry_run:
        return Verified(changed=not holds_exactly(venv.site_packages(), wheel))
    with venv.locked():
        if not packages and holds_exactly(venv.site_packages(), wheel) and not unlinked_libraries(venv.site_packages()):
            with _saying_it_is_unchanged(venv):
                origin, output = _check_wheel(venv, wheel, checks)
            return Verified(False, str(venv.site_packages() / origin), output)
    with venv.trial() as draft, _saying_it_is_unchanged(venv):
        site_packages = draft.site_packages()
        changed = bool(packages) and draft.install("--", *packages)
        if not holds_exactly(site_packages, wheel):
            changed = True
            draft.uninstall(TENSORFLOWS - {wheel.name} if wheel.name in TENSORFLOWS else set())
            # Unless it is forced, pip passes over a wheel whose version is installed, whatever its files.
            draft.install("--force-reinstall", "--no-deps", str(wheel.path))
            if wheel.has_requirements():
                draft.install(str(wheel.path))
            if stale := wheel.differences(site_packages):
                raise Refusal("not_from_wheel", f"After pip, {stale[0]} differs from that in {wheel.path.name}.")
        changed = link_missing_libraries(site_packages) or changed
        origin, output = _check_wheel(draft, wheel, checks)
        if changed:
            venv.replace_with(draft)
        return Verified(changed, str(venv.site_packages() / origin), output)


def install_official(requirement: str, packages: Sequence[str], venv: Venv, check: Check, dry_run: bool) -> Verified:
    pinned = re.fullmatch(r"([\w-]+)(?:\[.*\])?==(.+)", requirement)
    if not pinned or pinned[1] not in TENSORFLOWS:
        raise Refusal("invalid_requirement", f"{requirement!r} is not a TensorFlow such as tensorflow-cpu==2.21.0.")

    def is_alone_in(place: Venv) -> bool:
        # An early aarch64 `tensorflow` is a stub that brings tensorflow-cpu-aws.
        found = {name: version for name, version in place.installed().items() if name in TENSORFLOWS}
        return {name: found[name] for name in found.keys() - {"tensorflow-cpu-aws"}} == {pinned[1]: pinned[2]}

    if dry_run:
        return Verified(changed=not (venv.exists and is_alone_in(venv)))
    with venv.trial() as draft, _saying_it_is_unchanged(venv):
        if not is_alone_in(draft):
            draft.uninstall(TENSORFLOWS)
        changed = draft.install("--only-binary", pinned[1], "--", requirement, *packages)
        changed = link_missing_libraries(draft.site_packages()) or changed
        origin, _, output = _run_check(draft, check)
        if origin.startswith(os.pardir):
            raise Refusal("not_from_wheel", f"`import {check.import_name}` loads {origin}. Remove what puts it first.")
        if changed:
            venv.replace_with(draft)
        return Verified(changed, str(venv.site_packages() / origin), output)


@contextmanager
def _saying_it_is_unchanged(venv: Venv) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        output = refusal.output if isinstance(refusal, CommandFailed) else ""
        unchanged = f"{venv.path} is as it was."
        if explanation := explain_no_match(output, venv.platform()):
            raise Refusal("no_matching_distribution", f"{explanation} {unchanged}") from None
        raise CommandFailed(refusal.reason, f"{refusal} {unchanged}", output) from None


def _check_wheel(venv: Venv, wheel: Wheel, checks: Sequence[Check]) -> tuple[str, str]:
    outputs = []
    for check in checks:
        origin, loaded, output = _run_check(venv, check)
        _require_from_wheel(wheel, check, origin, loaded)
        outputs.append(output)
    return origin, "\n".join(filter(None, outputs))


def _run_check(venv: Venv, check: Check) -> tuple[str, list[str], str]:
    """From an empty folder, deaf to PYTHONPATH.

    Gives the file that was imported and all that were loaded, relative to site-packages, and the output.
    """
    with tempfile.TemporaryDirectory() as neutral, tempfile.NamedTemporaryFile() as report:
        command = [venv.python, "-I", "-c", _CHECK, check.import_name, report.name]
        done = run(command, cwd=neutral, env={"TF_CPP_MIN_LOG_LEVEL": "2"}, stdin=check.code, timeout=_CHECK_SECONDS)
        printed = require(done, "verify_failed", f"The check of {check.import_name} failed.")
        reported = report.read()
    if not reported:
        raise Refusal("verify_failed", f"The check of {check.import_name} ended Python before it had finished.")
    site_packages = os.path.realpath(venv.site_packages())
    origin, *loaded = (os.path.relpath(os.path.realpath(path), site_packages) for path in json.loads(reported))
    return origin, loaded, printable(printed.strip())


def _require_from_wheel(wheel: Wheel, check: Check, origin: str, loaded: Sequence[str]) -> None:
    """A file that something else left in the package could stand in for one that the wheel lacks."""
    if origin not in wheel.files:
        raise Refusal(
            "not_from_wheel",
            f"`import {check.import_name}` loads {origin}, which is not a file of {wheel.path.name}. "
            "Set tf_verify_import to the wheel's own package, or remove what shadows it from the venv.",
        )
    package = os.path.dirname(origin)
    for name in loaded:
        if package and name.startswith(f"{package}/") and name not in wheel.files:
            raise Refusal(
                "not_from_wheel",
                f"{check.import_name} loads {name}, which is in the venv and not in {wheel.path.name}. Add that file "
                "to the wheel, or remove it from the venv.",
            )
