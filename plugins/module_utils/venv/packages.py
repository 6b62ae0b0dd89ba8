"""The packages that a build finds in its venv. What its own delivery installs there afterwards is no input of it."""

from __future__ import annotations

import csv
from contextlib import suppress
from pathlib import Path

from ..commands import require, run
from ..hashes import sha256_of_json
from ..stored import read_json, write_json
from ..system.text import read_text
from .wheel import canonical_name

FORMAT = 1
# For each build and each package that its delivery changed: the package's identity now, and the one that it had.
_DELIVERED = "headroom-delivered.json"


def site_packages_of(python: str) -> Path:
    where = run([python, "-I", "-c", "import sysconfig; print(sysconfig.get_path('platlib'))"])
    return Path(require(where, "no_venv", f"{python} does not run. Make the venv first.").strip())


def packages_for_build(venv: Path, site_packages: Path, build: str) -> dict[str, str]:
    packages = _identities(site_packages)
    for name, (delivered, before) in _read_deliveries(venv).get(build, {}).items():
        if packages.get(name, "") == delivered:
            packages[name] = before
    return {name: identity for name, identity in packages.items() if identity}


def note_delivery(venv: Path, site_packages: Path, draft: Path, build: str) -> None:
    """The note goes into the draft, so that it takes effect at the very moment when the packages do."""
    before = packages_for_build(venv, site_packages, build)
    after = _identities(draft / site_packages.resolve().relative_to(venv.resolve()))
    changed = {name: [after.get(name, ""), before.get(name, "")] for name, _ in before.items() ^ after.items()}
    write_json(draft / _DELIVERED, {"format": FORMAT, "builds": {**_read_deliveries(venv), build: changed}})


def _read_deliveries(venv: Path) -> dict[str, dict[str, list[str]]]:
    with suppress(FileNotFoundError, ValueError, KeyError):
        return dict(read_json(venv / _DELIVERED, FORMAT)["builds"])
    return {}


def _identities(site_packages: Path) -> dict[str, str]:
    """From the hashes that pip recorded. Scripts and pip's own notes name this host's paths, and are left out."""
    identities = {}
    for info in site_packages.glob("*.dist-info"):
        rows = csv.reader(read_text(info / "RECORD").splitlines())
        files = sorted(row[:2] for row in rows if any(row[1:2]) and not row[0].startswith(("../", info.name)))
        identities[canonical_name(info.stem.partition("-")[0])] = sha256_of_json([info.name, files])
    identities.pop("pip", None)
    return identities
