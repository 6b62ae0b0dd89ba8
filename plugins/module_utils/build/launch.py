"""Start a supervisor for the build that is recorded. Its program is this module's own payload, given an entry point."""

from __future__ import annotations

import io
import os
import shutil
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

from ..commands import require, run
from ..errors import Refusal
from ..supervisor.main import main
from ..system.durable import replace_file
from ..workspace.spec import Spec
from ..workspace.store import Store
from ..workspace.turns import superseded, taking_turn
from . import runners


def pack() -> bytes:
    payload = getattr(getattr(sys.modules[__name__], "__loader__", None), "archive", None)
    if payload is None:
        raise Refusal("no_payload", "tf_build must run from Ansible's zipped payload; this connection unpacks it.")
    program = io.BytesIO(Path(payload).read_bytes())
    with zipfile.ZipFile(program, "a") as archive:
        archive.writestr("__main__.py", f"from {main.__module__} import main\nmain()\n")
    return program.getvalue()


def launch(store: Store, request: str, program: bytes) -> None:
    with taking_turn(store):
        record = store.read_record()
        if record is None or record.request != request:
            raise superseded(store)
        if record.state != "running" or store.is_running():
            return
        try:
            record.runner, spec = runners.choose_runner(record.runner), store.read_spec()
            spec = replace(spec, supervisor_python=_python_with_psutil(spec.recipe.python))
            _provide_elftools(store, spec)
            runners.stop(store, None)  # systemd may be about to restart a supervisor that died.
            replace_file(str(store.program), program)
            store.write_spec(spec)
            store.write_record(record)
            runners.start(store, spec, record.runner)
        except Refusal as refusal:
            store.write_record(replace(record, state="failed", summary=str(refusal)))
            raise


def _python_with_psutil(builds_python: str) -> str:
    for python in (builds_python, sys.executable):
        if run([python, "-I", "-c", "import psutil"]).returncode == 0:
            return python
    raise Refusal(
        "missing_psutil", f"The build's supervisor needs psutil. Install it: {builds_python} -m pip install psutil"
    )


def _provide_elftools(store: Store, spec: Spec) -> None:
    """Beside the build, and not in the venv, whose packages are among the build's inputs."""
    python, staged = spec.supervisor_python, store.helpers.with_suffix(".new")
    if store.helpers.exists() or run([python, "-I", "-c", "import elftools"]).returncode == 0:
        return
    shutil.rmtree(staged, ignore_errors=True)
    pip = [python, "-I", "-m", "pip", "install", "--no-input", "--disable-pip-version-check", "--target", str(staged)]
    require(
        run([*pip, "pyelftools"], env=spec.access),
        "pip_failed",
        f"The build needs pyelftools, and pip could not install it. Install it for {python}. For the system's own "
        "Python, run: sudo apt-get install python3-pyelftools",
    )
    os.sync()
    staged.rename(store.helpers)
