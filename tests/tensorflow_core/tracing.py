"""Watches the compilers of a build from outside, for the traces that the governor's tests replay."""

import json
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.tensorflow.kernels import Trace


@contextmanager
def traced(folder, path):
    """Adds a line to `path` for each compile in `folder`, so a build that is resumed goes on with the file."""
    stop = threading.Event()
    watcher = threading.Thread(target=_watch, args=(folder, path, stop))
    watcher.start()
    try:
        yield
    finally:
        stop.set()
        watcher.join()


def _watch(folder, path, stop):
    running = {}
    while not stop.wait(0.2):
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process not in running and (name := _file_of(process, folder)):
                    running[process] = Trace(name)
        for process, trace in list(running.items()):
            try:
                trace.sample(process)
            except psutil.Error:
                del running[process]
                with path.open("a") as lines:
                    print(json.dumps(trace.as_row()), file=lines)


def _file_of(process, folder):
    if not (process.name().startswith("clang") and Path(process.cwd()).is_relative_to(folder)):
        return None
    command = process.cmdline()
    return command[command.index("-c") + 1] if "-c" in command else None
