"""The version that a TensorFlow tree states of itself."""

from __future__ import annotations

import re
from pathlib import Path

from ..system.text import read_text


def read_version(folder: Path) -> str:
    """Such as 2.14. Empty for a tree that is not TensorFlow's."""
    return ".".join(read_full_version(folder).split(".")[:2])


def read_full_version(folder: Path) -> str:
    stated = re.search(r'^TF_VERSION = "(\d+\.[\d.]+)', read_text(folder / "tensorflow/tf_version.bzl"), re.MULTILINE)
    header = read_text(folder / "tensorflow/core/public/version.h")
    return stated[1] if stated else ".".join(re.findall(r"#define TF_(?:MAJOR|MINOR|PATCH)_VERSION (\d+)", header))
