"""Which of the files that a recipe names this very build has made."""

from __future__ import annotations

import os
import stat
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Collection, Iterable, Iterator

from ..host.cpu import Compile
from ..results.archive import Link, Member
from ..results.binaries import ELF, STATIC_LIBRARY
from ..tensorflow.libraries import LIBRARIES, accompanying_files
from ..workspace.files import files_below
from ..workspace.spec import Recipe, Spec
from ..workspace.store import Store
from .watch import Abandoned

MOST_OUTPUTS = 20_000
_LONG_AGO = 315_705_600  # Early in 1980, before which a zip file can hold no date.
_COMPILED = (ELF, STATIC_LIBRARY, b"PK\3\4")
_WORK_IS_KEPT = "The work that was done is kept."


@dataclass(frozen=True)
class Made:
    wheel: Path | None
    members: dict[str, Member]  # of the archive of outputs
    compiles: Callable[[], set[Compile]]
    bazel: str | None = None  # its version


def backdate_compiled(paths: Iterable[Path]) -> None:
    """What came compiled with the source may be from anything. make now builds it again, or else it shows as stale."""
    for path in paths:
        if not path.is_symlink():
            with path.open("rb") as file:
                if file.read(len(ELF)) in _COMPILED:
                    os.utime(path, (_LONG_AGO, _LONG_AGO))


def now_on_disk(store: Store) -> int:
    """The filesystem's clock is coarser than ours, and may be that of another machine."""
    clock = store.temporary / "headroom-clock"
    clock.touch()
    return clock.stat().st_ctime_ns


class Leftovers:
    """Bazel leaves the outputs of earlier builds in place, and does not touch one that is up to date."""

    def __init__(self, store: Store, recipe: Recipe) -> None:
        self._store, self._recipe, self._since = store, recipe, now_on_disk(store)
        self.removed: list[Path] = []

    def remove(self, outputs_of_targets: Collection[str]) -> bool:
        """Those that this build has neither written nor been asked for. Says whether there were any."""
        this_build = range(self._since, now_on_disk(self._store) + 1)
        inside = {path: str(path).partition("/bazel-out/")[2] for path in wanted_files(self._store, self._recipe)}
        current = {
            linked
            for path, name in inside.items()
            if f"bazel-out/{name}" in outputs_of_targets or path.lstat().st_ctime_ns in this_build
            for linked in _chain(path)
        }
        # Bazel puts right every link of a runfiles folder whenever it builds the program.
        doubtful = [path for path, name in inside.items() if name and path not in current and ".runfiles/" not in name]
        for path in doubtful:
            path.parent.chmod(path.parent.stat().st_mode | stat.S_IWUSR)
            path.unlink()
        self.removed += doubtful
        return bool(doubtful)


def wanted_files(store: Store, recipe: Recipe) -> list[Path]:
    outputs = (path for pattern in recipe.outputs for path in _matches(store.tree, pattern).values())
    return [*_wheels(store, recipe), *outputs]


def _matches(tree: Path, pattern: str) -> dict[str, Path]:
    """By the name under which each was found. bazel-bin is a link into bazel-out, so folders are resolved."""
    found = []
    for path in tree.glob(f"{pattern}/*" if pattern.endswith("**") else pattern):
        found += [path / name for name in files_below(path)] if path.is_dir() else [path]
    return {str(path.relative_to(tree)): path.parent.resolve() / path.name for path in found if path.is_file()}


def _wheels(store: Store, recipe: Recipe) -> list[Path]:
    matches = _matches(store.tree, recipe.wheel_glob).values() if recipe.wheel_glob else ()
    return sorted({path for path in matches if path.suffix == ".whl"})


def _chain(path: Path) -> Iterator[Path]:
    """As from libv.so over libv.so.1 to libv.so.1.2."""
    yield path
    if path.is_symlink() and (target := path.parent / os.readlink(path)).parent.resolve() == path.parent:
        yield from _chain(path.with_name(target.name))


def _is_stale(path: Path) -> bool:
    return path.stat().st_mtime == _LONG_AGO


def collect(
    store: Store, spec: Spec, removed: Collection[Path], packaged_since: int
) -> tuple[Path | None, dict[str, Member]]:
    wheel = _the_wheel(store, spec.recipe, removed, packaged_since) if spec.recipe.wheel_glob else None
    library = LIBRARIES.get(spec.fixed["recipe"])
    members: dict[str, Member] = dict(accompanying_files(library, store.tree, store.temporary)) if library else {}
    for pattern in spec.recipe.outputs:
        for name, path in _fresh_matches(store, pattern, removed).items():
            folder = Path("lib") if library and pattern in library.files else _folder_at_home(name)
            chain = list(_chain(path))
            contents: list[Member] = [*(Link(linked.name) for linked in chain[1:]), chain[-1]]
            for file, content in zip(chain, contents):
                if members.setdefault(str(folder / file.name), content) != content:
                    raise _wrong_outputs(f"Two different outputs would come home as {folder / file.name}.")
    if len(members) > MOST_OUTPUTS:
        raise _wrong_outputs(f"tf_outputs matches {len(members):,} files, and the limit is {MOST_OUTPUTS:,}.")
    return wheel, members


def _folder_at_home(name: str) -> Path:
    folder = Path(name).parent
    return folder.relative_to("bazel-bin") if folder.parts[:1] == ("bazel-bin",) else folder


def _fresh_matches(store: Store, pattern: str, removed: Collection[Path]) -> dict[str, Path]:
    matches = _matches(store.tree, pattern)
    if stale := [path for path in matches.values() if _is_stale(path)]:
        raise _wrong_outputs(f"The output {pattern} is stale: {_names(stale)} came with the source, and was not built.")
    if not matches:
        left = [path for path in removed if path.match(os.path.basename(pattern))]
        raise _wrong_outputs(
            f"The output {pattern} is stale: an earlier build left {_names(left)}, and this one does not make it."
            if left
            else f"The output {pattern} is missing: the build succeeded, but made no such file."
        )
    return matches


def _wrong_outputs(fact: str) -> Abandoned:
    return Abandoned("wrong_output", fact, f"Correct tf_outputs, or have the build make these files. {_WORK_IS_KEPT}")


def _the_wheel(store: Store, recipe: Recipe, removed: Collection[Path], packaged_since: int) -> Path:
    matches, pattern = _wheels(store, recipe), recipe.wheel_glob
    fresh = [path for path in matches if not _is_stale(path)]
    produced = [path for path in fresh if recipe.package and path.lstat().st_ctime_ns >= packaged_since] or fresh
    if len(produced) == 1:
        return produced[0]
    if produced:
        raise Abandoned(
            "wrong_output",
            f"The build produced {len(produced)} wheels that match {pattern}: {_names(produced)}.",
            f"Narrow tf_wheel_glob to the one that you want. {_WORK_IS_KEPT}",
        )
    evidence = f"The build succeeded, but no wheel matches {pattern}."
    if others := [*matches, *(path for path in removed if path.suffix == ".whl")]:
        evidence = f"This build produced no wheel that matches {pattern}. Left from something else: {_names(others)}."
    raise Abandoned(
        "wrong_output", evidence, "Check tf_wheel_glob. The build or tf_package_command must make the wheel."
    )


def _names(paths: Iterable[Path]) -> str:
    return ", ".join(sorted(path.name for path in paths)[:5])
