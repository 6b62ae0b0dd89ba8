"""Bring a build's results home: its files with their patch, manifest and report, or a failed build's log."""

from __future__ import annotations

import json
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError

from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.hashes import sha256_of
from ansible_collections.headroom.tensorflow.plugins.module_utils.results.archive import SUFFIX, unpack, unpacked_name
from ansible_collections.headroom.tensorflow.plugins.module_utils.system.durable import replace_file, sync_file
from ansible_collections.headroom.tensorflow.plugins.module_utils.system.text import read_text
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.record import Sample, parse_samples
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.store import (
    delivered_files,
    kept_beside,
    main_file,
)
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.action import Result
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.artifacts import (
    FAILURE_FILES,
    artifacts_folder,
    receiving_in,
    set_aside,
)
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.host import Host
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.report import render, render_failure


def receive(host: Host, built: Result, manifest: dict[str, Any]) -> Result:
    folder = artifacts_folder(host.settings) / host.name
    # What arrives waits beside its place, so that the earlier files stay whole until all of these are.
    with receiving_in(folder), tempfile.TemporaryDirectory(prefix=".arriving-", dir=folder) as arriving:
        has_failure = set_aside(folder / name for name in FAILURE_FILES)
        result = _receive(host, built, manifest, folder, Path(arriving))
    places = [f"{name.capitalize():<10}{path}" for name, path in result.items() if name != "changed"]
    host.show("\n".join(places))
    return {**result, "changed": result["changed"] or bool(has_failure)}


def _receive(host: Host, built: Result, manifest: dict[str, Any], folder: Path, arriving: Path) -> Result:
    main, text = folder / main_file(manifest)["file"], json.dumps(manifest, indent=1) + "\n"
    patch, manifest_path, report = (kept_beside(main, kind) for kind in ("patch", "json", "html"))
    hashes = {folder / each["file"]: each["sha256"] for each in delivered_files(manifest)}
    unpacked = {path: folder / unpacked_name(path) for path in hashes if path.name.endswith(SUFFIX)}
    result: Result = {"wheel": str(main)} if manifest["wheel"] else {}
    for archive, files in unpacked.items():
        result.update(outputs=str(files), archive=str(archive))
    result.update(manifest=str(manifest_path), report=str(report))
    if manifest["source"].get("patch"):
        hashes[patch], result["patch"] = manifest["source"]["patch"]["sha256"], str(patch)
    lacking = [
        path
        for path, sha256 in hashes.items()
        if not (path.is_file() and sha256_of(path) == sha256 and unpacked.get(path, path).exists())
    ]
    if not lacking and report.exists() and read_text(manifest_path) == text:
        return {**result, "changed": False}

    on_the_host = Path(built.get("wheel") or built["outputs"]).parent
    _fetch(host, {on_the_host / path.name: hashes[path] for path in lacking}, arriving)
    page = render(manifest, _samples(host, built["samples"]), host.name)
    if main in lacking and patch in hashes and patch not in lacking:  # The earlier wheel needs it too.
        shutil.copy(patch, arriving)
        lacking.append(patch)
    outdated = [*lacking, *({patch} - hashes.keys())]
    for archive in unpacked.keys() & lacking:
        unpack(arriving / archive.name, arriving / unpacked[archive].name)
        outdated += [unpacked[archive], *(kept_beside(archive, kind) for kind in ("patch", "json", "html"))]
    if any(path.exists() for path in outdated) or _start_of_build(manifest_path) != manifest["build"]["started"]:
        earlier = set_aside(dict.fromkeys([*outdated, manifest_path, report]))
        if earlier and (earlier / main.name).exists():
            result["earlier"] = str(earlier)
    for path in sorted(arriving.iterdir(), key=Path.is_dir):
        path.rename(folder / path.name)
    replace_file(str(report), page.encode())
    replace_file(str(manifest_path), text.encode())
    return {**result, "changed": True}


def _fetch(host: Host, hashes: dict[Path, str], arriving: Path) -> None:
    for path, sha256 in hashes.items():
        fetched = host.fetch(path, arriving)
        if sha256_of(fetched) != sha256:
            raise Refusal("wrong_hash", f"{path.name} on the host is no longer the one that this run built. Run again.")
        fetched.chmod(0o600 if path.suffix == ".patch" else 0o644)  # An edited file may hold a secret.
        sync_file(str(fetched))  # The host may be terminated next.


def _start_of_build(manifest: Path) -> float | None:
    try:
        return float(json.loads(manifest.read_bytes())["build"]["started"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _samples(host: Host, path: str) -> list[Sample]:
    with suppress(AnsibleError):  # A build that failed at once has none.
        return parse_samples(read_text(host.fetch(path, host.scratch)))
    return []


def receive_failure(host: Host, workspace: str) -> None:
    failed = host.call("status", workspace=workspace)
    if "build" not in failed:
        return
    pieces = [host.call("log", workspace=workspace, attempts=len(failed["attempts"]))]
    while pieces[-1].get("more_to_come"):
        pieces.append(host.call("log", workspace=workspace, attempt=pieces[-1]["attempt"], offset=pieces[-1]["offset"]))
    text = "".join(
        piece.get("text", f"headroom: The rest of the log could not be read. {piece.get('msg')}\n") for piece in pieces
    )
    folder = artifacts_folder(host.settings) / host.name
    log, report = (folder / name for name in FAILURE_FILES)
    page = render_failure(failed, _samples(host, failed["samples"]), host.name).encode()
    with receiving_in(folder):
        if not (log.exists() and report.exists() and report.read_bytes() == page):
            set_aside([log, report])
            replace_file(str(log), text.encode(), mode=0o600)  # A step may print a secret that we do not know.
            replace_file(str(report), page)
    host.say(f"the failed build's log and report are here: {log} and {report.name}")
