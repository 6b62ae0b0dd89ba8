"""A virtual environment and its pip."""

from __future__ import annotations

import os
import platform
import re
import shutil
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import AbstractSet, Iterator, Sequence

from ..commands import require, run
from ..credentials import urls_in
from ..errors import Refusal
from ..locking import locked_folder
from ..stored import read_json, write_json
from ..system.text import read_text
from ..tensorflow.releases import older_numpy_needed
from ..versions import version_tuple
from ..workspace.marks import is_vacant, make_marked_folder, venv_mark
from ..workspace.register import builds_using, registered_builds
from ..workspace.store import Store
from .login import pip_login, without_logins
from .packages import note_delivery, site_packages_of
from .wheel import canonical_name

FORMAT = 1
_PINS_NUMPY = re.compile(r"numpy\s*==", re.IGNORECASE)


class Venv:
    def __init__(self, path: str, delivering: Store | None = None) -> None:
        self._delivering = delivering  # the build whose wheel, or whose extras, are being installed
        self.path = Path(path).expanduser().absolute()
        self.python = str(self.path / "bin" / "python")
        self.mark = venv_mark(self.path)  # in a venv that we made, and so may remove
        self.unfinished = self.path / "headroom-unfinished"  # while `python -m venv` runs
        self.last_install = self.path / "headroom-requirements.json"
        real = self.path.resolve()
        self.draft = real.parent / f".{real.name}.headroom-new"
        self.retired = real.parent / f".{real.name}.headroom-old"
        self._site_packages: Path | None = None

    @property
    def exists(self) -> bool:
        parts = (self.path / "pyvenv.cfg", self.path / "bin" / "pip")
        return all(part.exists() for part in parts) and not self.unfinished.exists()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other installs out, and first clear up after one that was killed."""
        with locked_folder(self.path):
            if self.retired.exists() and not self.path.exists():
                self.retired.rename(self.path.resolve())
            for leftover in (self.draft, self.retired):
                shutil.rmtree(leftover, ignore_errors=True)
            yield

    def platform(self) -> str:
        return f"{run([self.python, '-V']).stdout.strip()} on {platform.machine()}"

    def installed(self) -> dict[str, str]:
        """The version of each distribution, by name."""
        names = (info.stem.partition("-") for info in self.site_packages().glob("*.dist-info"))
        return {canonical_name(name): version for name, _, version in names}

    def site_packages(self) -> Path:
        if self._site_packages is None:
            self._site_packages = site_packages_of(self.python)
        return self._site_packages

    def pip(self, *arguments: str) -> str:
        # /tmp may be a tmpfs that a large wheel overflows, and pip's cache holds a whole download in memory.
        logins = [url for argument in arguments for url in urls_in(argument)]
        with tempfile.TemporaryDirectory(prefix=".pip-", dir=self.path) as scratch, pip_login(logins) as environment:
            options = ["--no-cache-dir", "--no-input", "--disable-pip-version-check"]
            done = run(
                [self.python, "-I", "-m", "pip", *options, *(without_logins(word, logins) for word in arguments)],
                cwd=scratch,
                env={**environment, "TMPDIR": scratch},
                dies_with_us=True,
            )
        return require(done, "pip_failed", f"pip could not {arguments[0]} the packages in {self.path}.")

    def install(self, *arguments: str) -> bool:
        """Whether anything had to be installed. NumPy is one that TensorFlow can use, unless the arguments pin it."""
        command = ("install", "--no-compile", "--progress-bar=off", *arguments)
        output = self.pip(*command)
        if (numpy := older_numpy_needed(self.installed())) and not any(map(_PINS_NUMPY.match, arguments)):
            output += self.pip(*command, numpy)
        return "Successfully installed" in output

    def install_whole(self, packages: Sequence[str]) -> bool:
        """As `install`, but all or nothing: pip takes a package that it was killed in the middle of for installed."""
        if not packages:
            return False
        with self.trial() as draft:
            changed = draft.install("--", *packages)
            if changed:
                self.replace_with(draft)
            return changed

    @contextmanager
    def trial(self) -> Iterator[Venv]:
        """A copy of hard links, which takes no space. pip replaces files and never writes into one."""
        draft = Venv(str(self.draft))
        with self.locked():
            self.site_packages()  # Refuses a venv that is missing.
            try:
                copy = ["cp", "--archive", "--link", "--", str(self.path.resolve()), str(draft.path)]
                linked = run(copy, dies_with_us=True)
                require(linked, "no_draft", f"{self.path} could not be linked into {draft.path}. It was left alone.")
                yield draft
            except Refusal as refusal:
                refusal.args = (str(refusal).replace(str(draft.path), str(self.path)),)  # The user knows only this one.
                raise
            finally:
                shutil.rmtree(draft.path, ignore_errors=True)

    def require_unused(self, builds: Sequence[Store]) -> None:
        for store in builds_using(self.path, builds):
            if store.is_running():
                raise Refusal(
                    "build_running",
                    f"The build that is running in {store.workspace} uses {self.path}, so that venv was left alone. "
                    "Run again once the build has ended, or choose another tf_venv_dir.",
                )

    def replace_with(self, draft: Venv) -> None:
        self.require_unused(registered_builds())
        if self._delivering:
            note_delivery(self.path, self.site_packages(), draft.path, self._delivering.job_name)
        _repoint_scripts(draft.path, self.path)
        run(["sync", "--file-system", str(draft.path)])  # Else a power cut could leave the new name on empty files.
        place = self.path.resolve()
        place.rename(self.retired)
        draft.path.rename(place)
        shutil.rmtree(self.retired, ignore_errors=True)

    def uninstall(self, names: AbstractSet[str]) -> None:
        if present := names & self.installed().keys():
            self.pip("uninstall", "--yes", *sorted(present))


def _repoint_scripts(draft: Path, final: Path) -> None:
    """The scripts that pip has just written name the draft's Python."""
    for script in (draft / "bin").iterdir():
        if script.is_file() and not script.is_symlink() and script.stat().st_nlink == 1:
            content = script.read_bytes()
            if content.startswith(b"#!"):
                script.write_bytes(content.replace(os.fsencode(draft), os.fsencode(final)))


def ensure_venv(path: str, python: str, packages: Sequence[str], dry_run: bool) -> bool:
    """Whether anything changed. Check mode does not ask pip, so it knows only of a missing venv."""
    venv, python = Venv(path), os.path.expanduser(python)
    _require_reusable(venv, python)
    if dry_run:
        return not venv.exists
    with venv.locked():
        missing = not venv.exists
        if missing:
            _create(venv, python)
    if not packages or _satisfied_requirements(venv) == list(packages):
        return missing
    changed = venv.install_whole(packages)
    # A file or an address may hold something new next time, and an address may hold a password.
    if venv.mark.exists() and not any("/" in package for package in packages):
        write_json(venv.last_install, {"format": FORMAT, "requirements": packages, "versions": venv.installed()})
    return changed or missing


def require_changeable(path: str, python: str, packages: Sequence[str], own: Store) -> None:
    """Refuse now what `ensure_venv` would refuse. A run never gets that far while its `own` build is running."""
    venv = Venv(path)
    _require_reusable(venv, os.path.expanduser(python))
    if venv.exists and packages and _satisfied_requirements(venv) != list(packages):
        venv.require_unused([store for store in registered_builds() if store.folder != own.folder])


def _satisfied_requirements(venv: Venv) -> list[str]:
    """Those of the last install, if all that pip left is still there. Asking pip again would take seconds."""
    with suppress(FileNotFoundError, ValueError, KeyError):
        last = read_json(venv.last_install, FORMAT)
        if last["versions"].items() <= venv.installed().items():
            return list(last["requirements"])
    return []


def _create(venv: Venv, python: str) -> None:
    if is_vacant(venv.path):
        make_marked_folder(venv.path, venv.mark)
    elif venv.unfinished.exists():  # ensurepip would take a half-installed pip for a whole one.
        for part in venv.path.glob("lib/python*/site-packages/*"):
            if re.match(r"pip|setuptools|pkg_resources|_distutils_hack", part.name):
                shutil.rmtree(part, ignore_errors=True)
    venv.unfinished.touch()
    created = run([python, "-m", "venv", str(venv.path)], dies_with_us=True)
    require(created, "venv_failed", f"{python} could not make a venv. Is its venv package installed?")
    venv.unfinished.unlink()


def _require_reusable(venv: Venv, python: str) -> None:
    config = read_text(venv.path / "pyvenv.cfg")
    if not config:
        if not (is_vacant(venv.path) or venv.mark.exists()):
            raise Refusal("not_a_venv", f"{venv.path} is not a venv. It was left alone. Choose another tf_venv_dir.")
        return
    made_by = re.search(r"^version(?:_info)?\s*=(.*)$", config, re.MULTILINE)
    has, wanted = (version_tuple(text)[:2] for text in (made_by[1] if made_by else "", run([python, "-V"]).stdout))
    if has and wanted and has != wanted:
        raise Refusal(
            "other_python",
            f"{venv.path} is a venv of Python {has[0]}.{has[1]}, and {python} is {wanted[0]}.{wanted[1]}. "
            "It was left alone. Remove it, or choose another tf_venv_dir.",
        )
