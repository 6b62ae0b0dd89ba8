"""Bring home what only the host has, before its folders or the host itself may go."""

from __future__ import annotations

import base64
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError

from ansible_collections.headroom.tensorflow.plugins.module_utils.build.losses import EDITS
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.losses import not_at_home
from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.system.durable import replace_file, sync_file
from ansible_collections.headroom.tensorflow.plugins.module_utils.workspace.store import delivered_files
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.action import Result
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.artifacts import artifacts_folder, receiving_in
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.host import Host
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.receiving import receive


def survey_and_rescue(host: Host, **options: Any) -> Result:
    """Whatever could not be fetched stays in a build's `files`, and is then `not_at_home`."""
    result = host.call("survey", **options)
    for build in result.get("builds", ()):
        edits, manifest = base64.b64decode(build.pop("edits")), build.pop("manifest")
        if not host.is_check and build["status"] != "running":
            with suppress(AnsibleError, Refusal):  # Another user's files may be out of reach.
                result["changed"] = _rescue(host, build["files"], edits, manifest) or result["changed"]
    return result


def _rescue(host: Host, files: dict[str, str], edits: bytes, manifest: dict[str, Any] | None) -> bool:
    artifacts = artifacts_folder(host.settings)
    missing = not_at_home(files, artifacts)
    latest = [each["file"] for each in delivered_files(manifest or {})]
    if manifest and (paths := [Path(path) for path in missing if Path(path).name in latest]):
        main = paths[0].with_name(latest[0])
        receive(host, {"wheel": str(main), "samples": f"{main}.samples"}, manifest)
    if rest := missing and not_at_home(files, artifacts):
        home = artifacts / host.name
        with receiving_in(home):
            folder = Path(tempfile.mkdtemp(prefix=time.strftime("rescued-%Y-%m-%d-"), dir=home))
        for path in rest:
            if path == EDITS:
                replace_file(str(folder / EDITS), edits, mode=0o600)  # An edited file may hold a secret.
            else:
                sync_file(str(host.fetch(path, folder)))
            host.say(f"brought home {folder / Path(path).name}")
    return bool(missing)
