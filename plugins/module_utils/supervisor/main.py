"""The entry point of supervisor.pyz, which lies in the build's folder and needs no installation."""

from __future__ import annotations

import os
import signal
import sys
from pathlib import Path

from ..workspace.store import Store


def main() -> None:
    """The imports are here so that the module, which only packs them, does not need psutil."""
    store = Store.of_folder(Path(sys.argv[0]).resolve().parent)
    if sys.argv[1] == "download":
        from .distfiles import fetch_all

        fetch_all(store.read_spec().downloads, store.distdir)
    elif sys.argv[1] == "bazel":
        from .nested_bazel import run_for_script

        sys.exit(run_for_script(store, sys.argv[2:]))
    elif sys.argv[1] == "count":
        from .action_graph import count_work

        count_work(store, sys.argv[2:], os.environ)
    elif sys.argv[1] == "passes":
        from .passes import run_in_passes

        status = run_in_passes(store, sys.argv[2:], os.environ)
        if status < 0:  # Bazel's client died of a signal, and the supervisor must see that.
            os.kill(os.getpid(), signal.SIGKILL)
        sys.exit(status)
    elif sys.argv[1] == "sweep":
        from .brake import sweep

        sweep(store)
    else:
        from .supervise import supervise

        sys.exit(supervise(store))
