"""Whether a build's wheel passed its check. The manifest holds the answer, and the check itself."""

from __future__ import annotations

from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, Iterator, Mapping, Sequence

from ..commands import CommandFailed
from ..errors import Refusal
from ..redaction import mask
from ..stored import write_json
from ..waiting import wait_until
from ..workspace.store import SUFFIX, Store
from ..workspace.turns import superseded, taking_turn
from .environment import Venv
from .install import Check, Verified, install_wheel

CHECKS = ("check", "gpu_check")  # their keys in the manifest
_FAULTS_OF_THE_WHEEL = ("verify_failed", "not_from_wheel")


def failed_check(manifest: Mapping[str, Any]) -> dict[str, Any] | None:
    return next((manifest[name] for name in CHECKS if manifest.get(name, {}).get("passed") is False), None)


def is_verified(manifest: Mapping[str, Any]) -> bool:
    return "check" in manifest and all(manifest[name]["passed"] for name in CHECKS if name in manifest)


def verify_wheel(
    wheel: Path,
    venv: str,
    checks: Sequence[Check],
    packages: Sequence[str],
    dry_run: bool,
    request: str = "",
    record_as: str = "check",
) -> Verified:
    """For a wheel that a build keeps, the outcome of the last check goes into its manifest."""
    store = None if dry_run else _build_of(wheel)
    with _recording(store, wheel.name, request, record_as, checks[-1], packages) if store else nullcontext():
        return install_wheel(str(wheel), packages, Venv(venv, store), checks, dry_run)


def _build_of(wheel: Path) -> Store | None:
    """The build that keeps this wheel, if one does."""
    folder = wheel.expanduser().resolve().parent
    if not folder.parent.name.endswith(SUFFIX) or folder.parent.name == SUFFIX:
        return None
    store = Store.of_folder(folder.parent)
    return store if store.is_ours and store.wheels == folder else None


@contextmanager
def _recording(
    store: Store, wheel: str, request: str, name: str, check: Check, packages: Sequence[str]
) -> Iterator[None]:
    """Keep other runs from the build while its wheel is checked, and then write the outcome into its manifest."""
    with _at_rest(store, request) as manifest:
        # A path or an address means nothing on another host, and may hold a password.
        plain = [package for package in packages if "/" not in package]
        outcome: dict[str, Any] = {"import": check.import_name, "code": check.code, "packages": plain, "passed": None}
        try:
            yield
            outcome["passed"] = True
        except Refusal as refusal:
            if refusal.reason in _FAULTS_OF_THE_WHEEL:
                output = refusal.output if isinstance(refusal, CommandFailed) else ""
                outcome.update(passed=False, output=mask(output or str(refusal), store.secrets()))
            raise
        finally:
            has_news = outcome["passed"] is not None or name not in manifest
            if has_news and manifest.get("wheel", {}).get("file") == wheel and manifest.get(name) != outcome:
                write_json(store.manifest, {**manifest, name: outcome})


@contextmanager
def _at_rest(store: Store, request: str) -> Iterator[dict[str, Any]]:
    while True:
        record = store.read_record()
        if store.is_running() and not (request and record and record.request == request):
            raise superseded(store)
        wait_until(lambda: not store.is_running(), 1)
        with taking_turn(store, record.fingerprint.recipe if record else ""):
            if not store.is_running():
                manifest = store.read_manifest() or {}
                if request and manifest.get("request") != request:
                    raise superseded(store)
                yield manifest
                return
