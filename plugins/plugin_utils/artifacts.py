"""A host's folder under tf_artifacts_dir. The newest results lie in it, and what they replace moves to earlier/."""

from __future__ import annotations

import fcntl
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ansible_collections.headroom.tensorflow.plugins.module_utils.plan.hours import earlier_cpu_hours
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.schema import Settings
from ansible_collections.headroom.tensorflow.plugins.module_utils.source.folder import RESULTS_MARK
from ansible_collections.headroom.tensorflow.plugins.module_utils.system.durable import open_folder

FAILURE_FILES = ("failed-build.log", "failed-build.html")


@contextmanager
def receiving_in(folder: Path) -> Iterator[None]:
    """Runs take turns at the folder. git is told to ignore it, so that results are never sent back as source."""
    folder.mkdir(parents=True, exist_ok=True)
    with open_folder(str(folder)) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        with suppress(FileExistsError), (folder / ".gitignore").open("x") as file:
            file.write(RESULTS_MARK)
        yield


def set_aside(paths: Iterable[Path]) -> Path | None:
    """Move those that exist into one new folder, which is named after the time of the first. Returns that folder."""
    existing = [path for path in paths if path.exists()]
    if not existing:
        return None
    stamp = time.strftime("%Y-%m-%d-%H%M%S", time.gmtime(existing[0].stat().st_mtime))
    folder = existing[0].parent / "earlier" / stamp
    while folder.exists():
        folder = folder.with_name(f"{folder.name}+")
    folder.mkdir(parents=True)
    for path in reversed(existing):  # The first goes last, so that a run that is killed here is done again.
        path.rename(folder / path.name)
    return folder


def artifacts_folder(settings: Settings) -> Path:
    return Path(settings.artifacts_dir).expanduser().resolve()


def earlier_work(settings: Settings) -> float | None:
    return earlier_cpu_hours(artifacts_folder(settings), settings.recipe, settings.build_targets)
