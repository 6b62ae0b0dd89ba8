"""Whether what a build made passed its check. The manifest holds the answer, and the check itself."""

from __future__ import annotations

from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, Iterator, Mapping, Sequence

from ..commands import CommandFailed
from ..errors import Refusal
from ..redaction import mask
from ..stored import write_json
from ..waiting import wait_until
from ..workspace.store import SUFFIX, Store, delivered_files
from ..workspace.turns import superseded, taking_turn
from .environment import Venv
from .install import Check, Verified, install_wheel

WHEELS_CHECKS = ("check", "gpu_check")  # their keys in the manifest
CHECKS = (*WHEELS_CHECKS, "outputs_check")
_FAULTS_OF_THE_WHEEL = ("verify_failed", "not_from_wheel")


def failed_check(manifest: Mapping[str, Any]) -> dict[str, Any] | None:
    return next((manifest[name] for name in CHECKS if manifest.get(name, {}).get("passed") is False), None)


def is_verified(manifest: Mapping[str, Any]) -> bool:
    has_main_check = ("check" if manifest["wheel"] else "outputs_check") in manifest
    return has_main_check and all(manifest[name]["passed"] for name in CHECKS if name in manifest)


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
    with (
        recording(store, wheel.name, request, record_as, describe_check(checks[-1], packages))
        if store
        else nullcontext()
    ):
        return install_wheel(str(wheel), packages, Venv(venv, store), checks, dry_run)


def _build_of(wheel: Path) -> Store | None:
    """The build that keeps this wheel, if one does."""
    folder = wheel.expanduser().resolve().parent
    if not folder.parent.name.endswith(SUFFIX) or folder.parent.name == SUFFIX:
        return None
    store = Store.of_folder(folder.parent)
    return store if store.is_ours and store.wheels == folder else None


def describe_check(check: Check, packages: Sequence[str]) -> dict[str, Any]:
    # A path or an address means nothing on another host, and may hold a password.
    return {"import": check.import_name, "code": check.code, "packages": [name for name in packages if "/" not in name]}


def record_unchecked(store: Store, request: str, check: Mapping[str, Any]) -> None:
    """For a wheel that only another host can run. An install there takes the check from the manifest."""
    with _at_rest(store, request) as manifest:
        write_json(store.manifest, {**manifest, "check": {**check, "passed": None}})


@contextmanager
def recording(store: Store, file: str, request: str, name: str, check: Mapping[str, Any]) -> Iterator[None]:
    """Keep other runs from the build while a file of it is checked, and then write the outcome into its manifest."""
    with _at_rest(store, request) as manifest:
        outcome = {**check, "passed": None}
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
            is_current = any(each["file"] == file for each in delivered_files(manifest))
            if has_news and is_current and manifest.get(name) != outcome:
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
