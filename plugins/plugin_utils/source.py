"""Read the patches, the key and the source folder on the controller."""

from __future__ import annotations

import base64
from pathlib import Path
from typing import Any

from ansible.utils.display import Display

from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.sizes import KIB, MIB
from ansible_collections.headroom.tensorflow.plugins.module_utils.source.folder import take_snapshot
from ansible_collections.headroom.tensorflow.plugins.module_utils.tensorflow.version import read_version
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.host import Host

LARGEST_PATCH = 8 * MIB
_LARGEST_BUNDLE_IN_CALL = 256 * KIB


def read_source(host: Host) -> dict[str, Any]:
    """The options that steps/preparing.py takes. A few edits travel in them, and the whole folder only on demand."""
    settings = host.settings
    options: dict[str, Any] = {"patches": [_read_patch(host, name) for name in settings.source_patches]}
    if settings.source_key_file:
        options["key"] = host.locate(settings.source_key_file, Path.is_file, "key").read_text(errors="replace")
    if not settings.source_folder:
        return options
    folder = host.locate(settings.source_folder, Path.is_dir, "folder")
    snapshot = take_snapshot(folder, host.scratch)
    for warning in snapshot.warnings:
        Display().warning(warning)
    host.offer("folder", lambda: snapshot.write_bundle(host.scratch / "source.bundle"))
    edits = snapshot.write_bundle(host.scratch / "edits.bundle", without_base=True)
    inline = base64.b64encode(edits.read_bytes()).decode() if edits.stat().st_size <= _LARGEST_BUNDLE_IN_CALL else ""
    described = {"name": folder.name, "commit": snapshot.commit, "origin": snapshot.origin, "edits": inline}
    return {**options, "folder": described, "version": read_version(folder)}


def _read_patch(host: Host, name: str) -> dict[str, str]:
    path = host.locate(name, Path.is_file, "patch")
    if path.stat().st_size > LARGEST_PATCH:
        raise Refusal("patch_too_large", f"{path} is over 8 MiB. Commit it to a fork and use tf_source_repo.")
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal("patch_failed", f"{path} is not UTF-8. Write it with `git diff --output=FILE`.") from None
    if text.partition("\n")[0].endswith("\r"):  # CRLF in the header came from an editor, not from the source.
        text = text.replace("\r\n", "\n")
    return {"name": path.name, "text": text if text.endswith("\n") else text + "\n"}
