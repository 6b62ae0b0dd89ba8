"""What a build needs before it can start: packages, Bazelisk, the checkout and the venv."""

from __future__ import annotations

import base64
import os
import platform
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Iterator, Mapping

from ..commands import require, run
from ..credentials import user_and_password
from ..errors import Refusal
from ..hashes import sha256_of
from ..host.packages import ensure_packages, has_all, read_installed
from ..settings.schema import Settings
from ..source.checkout import SourceNotSent, Wanted, ensure_checkout, public_name
from ..source.fetch import Login
from ..system.durable import replace_file
from ..system.text import read_text
from ..workspace.claims import claim
from ..workspace.git import Git
from .call import Call, NotSent

BAZELISK = "bin/bazel"
LOADER_LIST = "/etc/ld.so.conf.d/headroom-cuda.conf"
_BAZELISK_ASSETS = {"x86_64": "bazelisk-linux-amd64", "aarch64": "bazelisk-linux-arm64"}


def missing_packages(settings: Settings, plan: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of `install_packages`. They are empty if there is nothing to do, or no way to do it."""
    if not (plan["installs_packages"] and (settings.apt_packages or settings.apt_extra_packages)):
        return {}
    compilers = settings.apt_compilers
    if compilers is None:
        compilers = [] if "CC" in settings.build_env else plan["compilers"]
    names = [*settings.apt_packages, *settings.apt_extra_packages, *plan["apt_packages"]]
    wanted = {"names": names, "compilers": compilers, "last_resorts": plan["last_resort_compilers"]}
    return {} if has_all(read_installed(), **wanted) else wanted


def install_packages(call: Call, wanted: Mapping[str, Any]) -> bool:
    return bool(ensure_packages(**wanted, lock_timeout=call.settings.apt_lock_timeout, dry_run=call.dry_run))


def unlisted_cuda_folders(settings: Settings, plan: Mapping[str, Any]) -> list[str]:
    folders: list[str] = plan["cuda_library_folders"]
    return folders if settings.become and read_text(LOADER_LIST).splitlines() != folders else []


def list_cuda_folders(folders: list[str]) -> None:
    """The cache comes first, so that a run that is killed between the two is done again."""
    require(run(["ldconfig", *filter(os.path.isdir, folders)]), "step_failed", "ldconfig failed.")
    replace_file(LOADER_LIST, os.fsencode("".join(f"{folder}\n" for folder in folders)))


def ensure_bazelisk(call: Call) -> bool:
    settings, path, architecture = call.settings, call.work / BAZELISK, platform.machine()
    if settings.bazel or settings.build_command:
        return False
    sha256 = settings.bazelisk_sha256.get(architecture, "")
    if not claim(call.work, BAZELISK, sha256, call.store, call.dry_run):
        return False
    if os.access(path, os.X_OK) and sha256_of(path) == sha256:
        return False
    if call.dry_run:
        return True
    with tempfile.NamedTemporaryFile() as download:
        file = Path(call.sent("bazelisk")) if settings.bazelisk_file else _download(settings, Path(download.name))
        if sha256_of(file) != sha256:
            raise Refusal(
                "wrong_hash",
                f"The sha256 of {settings.bazelisk_file or 'the download'} is not that of Bazelisk "
                f"{settings.bazelisk_version} for {architecture}, so it was not installed. Use that release, or set "
                "tf_bazelisk_sha256.",
            )
        replace_file(str(path), file.read_bytes())
    path.chmod(0o755)
    return True


def _download(settings: Settings, file: Path) -> Path:
    import urllib.request  # Here, since it takes long to load and is seldom needed.
    from http.client import HTTPException

    mirror = settings.bazelisk_mirror
    url = f"{mirror.address}/v{settings.bazelisk_version}/{_BAZELISK_ASSETS[platform.machine()]}"
    request = urllib.request.Request(url)
    if mirror.credentials:
        login = ":".join(user_and_password(mirror.credentials.reveal()))
        request.add_unredirected_header("Authorization", f"Basic {base64.b64encode(login.encode()).decode()}")
    for _ in range(3):
        try:
            with urllib.request.urlopen(request, timeout=60) as response, file.open("wb") as target:
                shutil.copyfileobj(response, target)
            return file
        except (OSError, HTTPException) as error:
            problem = error
    raise Refusal(
        "download_failed",
        f"Bazelisk could not be downloaded from {url} ({problem}). Check the host's network and tf_proxy, or set "
        "tf_bazelisk_mirror or tf_bazelisk_file.",
    )


@contextmanager
def wanted_source(call: Call) -> Iterator[Wanted]:
    """A folder comes as a bundle: a small one with the call, which builds on a commit that is here, or a whole one."""
    settings, folder = call.settings, call.options.get("folder")
    repo, ref, url = public_name(settings.source_repo.address), settings.source_ref, settings.source_repo.address
    with tempfile.NamedTemporaryFile() as bundle:
        if folder:
            repo, ref, base = f"folder:{folder['name']}", folder["commit"], folder["origin"]["base"]
            url = call.options.get("sent", {}).get("folder", "")
            if not url and folder["edits"] and (not base or Git(call.store.workspace).has(base)):
                url = bundle.name
                Path(url).write_bytes(base64.b64decode(folder["edits"]))
        yield Wanted(
            repo=repo,
            ref=ref,
            login=Login(
                url, settings.source_repo.credentials.reveal(), call.options.get("key", ""), settings.source_host_key
            ),
            patches=call.options["patches"],
            update=settings.source_update,
            origin=folder["origin"] if folder else {},
            submodules=settings.source_submodules,
            llvm_sha256=settings.llvm_sha256,
        )


def check_out(call: Call, wanted: Wanted) -> bool:
    try:
        return ensure_checkout(call.store.workspace, wanted)
    except SourceNotSent:
        raise NotSent("folder") from None
