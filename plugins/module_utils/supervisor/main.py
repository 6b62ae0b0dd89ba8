"""The entry point of supervisor.pyz, which lies in the build's folder and needs no installation."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from ..workspace.store import Store


def main() -> None:
    """The imports are here so that the module, which only packs them, does not need psutil."""
    store = Store.of_folder(Path(sys.argv[0]).resolve().parent)
    sys.path.append(str(store.helpers))
    if sys.argv[1] == "download":
        from ..bazel.distfiles import fetch

        sys.exit(fetch(store.read_spec().downloads[int(sys.argv[2])], store.distdir))
    elif sys.argv[1] == "bazel":
        from ..bazel.nested import run_for_script

        sys.exit(run_for_script(store, sys.argv[2:]))
    elif sys.argv[1] == "count":
        from ..bazel.action_graph import count_work

        count_work(store, sys.argv[2:], os.environ)
    elif sys.argv[1] == "sweep":
        from .sweeping import sweep

        sweep(store)
    else:
        from .supervise import supervise

        sys.exit(supervise(store))
