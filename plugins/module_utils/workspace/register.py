"""The register of builds: in each user's home, one link to the folder of each build that the user has started."""

from __future__ import annotations

import os
import pwd
from contextlib import suppress
from pathlib import Path
from typing import Sequence

from ..errors import Refusal
from . import earlier
from .store import Store

_REGISTER = ".local/state/headroom/builds-1"
_SEARCHED = "searched"  # The disk has been searched for the builds of earlier releases, and they were registered.


def register(store: Store) -> None:
    link = _link(store)
    link.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(store.folder)


def unregister(store: Store) -> None:
    _link(store).unlink(missing_ok=True)


def registered_builds(of_all_users: bool = False) -> list[Store]:
    homes = {Path.home(), *(Path(user.pw_dir) for user in (pwd.getpwall() if of_all_users else ()))}
    found = earlier.builds_known_without_a_search(homes)
    for home in homes:
        with suppress(OSError):
            links = (path for path in (home / _REGISTER).glob("*") if path.is_symlink())
            found += [Store.of_folder(Path(os.readlink(link))) for link in links]
    return _existing(found, of_all_users)


def all_builds(folders: Sequence[str] = (), of_all_users: bool = False, dry_run: bool = False) -> list[Store]:
    """With those of earlier releases, for which the disk is searched once. `folders` confines it, and is searched."""
    builds, mark = registered_builds(of_all_users), Path.home() / _REGISTER / _SEARCHED
    if folders:
        roots = [Path(folder).expanduser().resolve() for folder in folders]
        builds = [store for store in builds if any(root in store.folder.parents for root in roots)]
        return _existing(
            builds + [store for root in roots for store in earlier.search_for_builds(str(root))], of_all_users
        )
    if mark.exists():
        return builds
    found = earlier.search_for_builds("/")
    if not dry_run:
        mark.parent.mkdir(parents=True, exist_ok=True)
        for store in _existing(found, of_all_users=True):
            register(store)
        mark.touch()
    return _existing(builds + found, of_all_users)


def builds_using(path: Path, builds: Sequence[Store]) -> list[Store]:
    """Those whose Python or Bazel is at `path`, or below it."""
    using = []
    for store in builds:
        with suppress(Refusal):
            spec = store.read_spec()
            programs = (Path(name).parent.resolve() / Path(name).name for name in (spec.recipe.python, spec.bazel))
            if any(path.resolve() in (program, *program.parents) for program in programs):
                using.append(store)
    return using


def _existing(builds: Sequence[Store], of_all_users: bool) -> list[Store]:
    by_folder = {}
    for store in builds:
        with suppress(OSError):
            has_build = store.is_ours or store.record.exists() or store.wheels.exists()
            if has_build and (of_all_users or store.folder.stat().st_uid == os.getuid()):
                by_folder[store.folder] = store
    return [by_folder[folder] for folder in sorted(by_folder)]


def _link(store: Store) -> Path:
    return Path.home() / _REGISTER / store.job_name
