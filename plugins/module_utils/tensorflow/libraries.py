"""TensorFlow's two C libraries, laid out as upstream's archive is: include/, lib/ and the licence."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from ..system.text import read_text
from .checks import LITE_IN_C, TENSORFLOW_IN_C
from .version import read_full_version

# Later releases keep some of the headers in the copies of XLA and TSL that they carry.
_INCLUDE_ROOTS = (".", "third_party/xla", "third_party/xla/third_party/tsl")


@dataclass(frozen=True)
class Library:
    title: str
    package: str  # of Bazel
    names: tuple[str, ...]  # as the linker takes them after -l
    headers: tuple[str, ...]  # the public ones, of which a release may lack some
    check: str

    @property
    def targets(self) -> list[str]:
        return [f"//{self.package}:lib{name}.so" for name in self.names]

    @property
    def files(self) -> list[str]:
        return [f"bazel-bin/{self.package}/lib{name}.so" for name in self.names]


_LITE_HEADERS = ("c_api", "c_api_experimental", "c_api_opaque", "c_api_types", "common", "builtin_op_data")
_HEADERS = (
    "c_api",
    "c_api_experimental",
    "tf_file_statistics",
    "eager/c_api",
    "eager/c_api_experimental",
    "eager/dlpack",
)
LIBRARIES = {
    "tflite_c": Library(
        "TensorFlow Lite's C library",
        "tensorflow/lite/c",
        ("tensorflowlite_c",),
        tuple(f"tensorflow/lite/c/{name}.h" for name in _LITE_HEADERS),
        LITE_IN_C,
    ),
    "libtensorflow": Library(
        "TensorFlow's C library",
        "tensorflow",
        ("tensorflow", "tensorflow_framework"),
        tuple(f"tensorflow/c/{name}.h" for name in _HEADERS),
        TENSORFLOW_IN_C,
    ),
}


def accompanying_files(library: Library, tree: Path, scratch: Path) -> dict[str, Path]:
    """All but the library itself, by their place in the archive."""
    description = scratch / f"{library.names[0]}.pc"
    description.write_text(
        "prefix=${pcfiledir}/../..\nlibdir=${prefix}/lib\nincludedir=${prefix}/include\n\n"
        f"Name: {library.names[0]}\nDescription: {library.title}\nVersion: {read_full_version(tree)}\n"
        f"Libs: -L${{libdir}} {' '.join(f'-l{name}' for name in library.names)}\nCflags: -I${{includedir}}\n"
    )
    files = {f"lib/pkgconfig/{description.name}": description, **dict(_headers(library, tree))}
    return {**files, **{path.name: path for path in tree.glob("LICENSE")}}


def _headers(library: Library, tree: Path) -> Iterator[tuple[str, Path]]:
    """The public ones and all that they include, which differs from release to release."""
    unread, seen = list(library.headers), set()
    while unread:
        name = unread.pop()
        path = next(filter(Path.is_file, (tree / root / name for root in _INCLUDE_ROOTS)), None)
        if path and name not in seen:
            seen.add(name)
            unread += re.findall(r'^\s*#\s*include "(.+?)"', read_text(path), re.MULTILINE)
            yield f"include/{name}", path
