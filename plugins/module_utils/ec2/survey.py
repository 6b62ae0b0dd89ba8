"""Every build on a host, wherever its work folder is, and what would be lost with the host."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Sequence

from ..build.status import observe
from ..hashes import sha256_of
from ..workspace.register import all_builds
from ..workspace.store import Store


@dataclass(frozen=True)
class Build:
    workspace: str
    user: str
    status: str
    resumable: bool
    wheels: dict[str, str]  # the sha256 of each, by file name


def find_builds(folders: Sequence[str], dry_run: bool = False) -> list[Build]:
    return [_describe(store) for store in all_builds(folders, of_all_users=True, dry_run=dry_run)]


def losses(builds: Sequence[Build], artifacts: Path) -> Iterator[str]:
    """Judged on the controller: a wheel is fetched if those very bytes lie in the artifacts folder."""
    for build in builds:
        if build.status == "running":
            yield f"A build is running in {build.workspace}."
        if build.status == "interrupted":
            yield f"The build in {build.workspace} was interrupted, and can be resumed."
        for name, digest in build.wheels.items():
            copies = (folder / name for folder in artifacts.glob("*/**"))
            if not any(copy.is_file() and sha256_of(copy) == digest for copy in copies):
                yield f"{name}, built in {build.workspace}, has not been fetched to {artifacts}."


def _describe(store: Store) -> Build:
    status = observe(store).status
    return Build(
        workspace=str(store.workspace),
        user=store.folder.owner(),
        status=status,
        resumable=status in ("interrupted", "failed") and store.spec.exists(),
        wheels={wheel.name: sha256_of(wheel) for wheel in sorted(store.wheels.glob("*.whl"))},
    )
