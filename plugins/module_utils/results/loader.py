"""Which shared libraries this host can load."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Iterable

from ..commands import run

LIBSTDCXX = "libstdc++.so.6"
_LOAD = """
import ctypes, json, os, sys
found = {}
for name in sys.argv[1:]:
    try:
        ctypes.CDLL(name)
    except OSError:
        continue
    mapped = [line.split(None, 5)[-1].strip() for line in open("/proc/self/maps")]
    found[name] = next((path for path in mapped if os.path.basename(path).startswith(name)), "")
print(json.dumps(found))
"""


def loadable(names: Iterable[str], python: str) -> dict[str, str]:
    """The path of each that this Python can load. One from conda brings its own libstdc++."""
    lines = run([os.path.expanduser(python), "-I", "-c", _LOAD, *names]).stdout.splitlines()
    return dict(json.loads(lines[-1])) if lines else {}


def has_version(libstdcxx: str, version: str) -> bool:
    return f"GLIBCXX_{version}\0".encode() in Path(libstdcxx).read_bytes()
