"""`make bench-link`: the memory of the core library's link with each linker, and of one as large as the wheel's last.

It uses the objects that `make test-tensorflow-core` left. The large link takes copies of them with renamed symbols.
"""

import math
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests.lab import host
from tests.tensorflow_core.source import FOLDER

MIB = 2**20
TREE = FOLDER / "work/source.tree"
LLVM = Path("/usr/lib/llvm-16/bin")
LINKERS = {"lld": LLVM / "ld.lld", "gold": "/usr/bin/ld.gold", "bfd": "/usr/bin/ld.bfd"}
FULL_LIBRARY_BYTES = 788_086_608  # libtensorflow_cc.so.2 in the official tensorflow-cpu 2.21.0


def read_link():
    """Bazel's flags, the objects that are linked whole, and those that are linked if they are needed."""
    arguments = TREE.glob("bazel-bin/tensorflow/libtensorflow_framework.so*.params")
    words = iter(max(arguments, key=lambda path: path.stat().st_size).read_text().splitlines())
    flags, whole, optional, is_in_library = [], [], [], False
    for word in words:
        if word == "-o":
            next(words)
        elif word in ("-Wl,--start-lib", "-Wl,--end-lib"):
            is_in_library = word == "-Wl,--start-lib"
        elif word.endswith(".o"):
            (optional if is_in_library else whole).append(word)
        elif not (word.startswith("-fuse-ld") or word.endswith("whole-archive")):
            flags.append(word)
    return flags, whole, optional


def tool(name, *arguments):
    return subprocess.check_output([LLVM / name, *arguments], cwd=TREE / "bazel-source.tree", text=True)


def renamed_copy(archives, symbols, number):
    """A suffix keeps each name among those that the library exports."""
    renaming = archives[0].with_name("renaming")
    renaming.write_text("".join(f"{symbol} {symbol}_{number}\n" for symbol in symbols))
    copies = [archive.with_stem(f"{archive.stem}{number}") for archive in archives]
    for archive, copy in zip(archives, copies, strict=True):
        tool("llvm-objcopy", f"--redefine-syms={renaming}", archive, copy)
    return copies


def link(linker, flags, sets, output):
    """The size of the result. Only anonymous memory needs RAM or swap, since the kernel can drop the files' pages."""
    inputs = [word for whole, rest in sets for word in ("-Wl,--whole-archive", whole, "-Wl,--no-whole-archive", rest)]
    command = [LLVM / "clang", f"--ld-path={LINKERS[linker]}", "-o", output, *inputs, *flags]
    began, driver, anonymous, resident = time.monotonic(), psutil.Popen(command, cwd=TREE / "bazel-source.tree"), 0, 0
    while driver.poll() is None:
        with suppress(psutil.Error):
            for memory in (child.memory_info() for child in driver.children()):
                anonymous, resident = max(anonymous, memory.rss - memory.shared), max(resident, memory.rss)
        time.sleep(0.01)
    assert driver.returncode == 0
    size = output.stat().st_size
    print(
        f"{linker}, {len(sets)} times the objects: a library of {size // MIB} MiB in {time.monotonic() - began:.0f} s, "
        f"with {anonymous // MIB} MiB of anonymous memory and {resident // MIB} MiB resident",
        flush=True,
    )
    output.unlink()
    return size


def main():
    if not (TREE / "bazel-bin/tensorflow/libtensorflow_framework.so").exists():
        sys.exit("There are no objects to link. Run make test-tensorflow-core first.")
    host.require({str(LLVM / "llvm-objcopy"): "llvm-16", "ld.gold": "binutils"})
    flags, *groups = read_link()
    with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
        output, archives = Path(scratch, "library.so"), [Path(scratch, "whole.a"), Path(scratch, "optional.a")]
        for archive, objects in zip(archives, groups, strict=True):
            tool("llvm-ar", "qcs", archive, *objects)
        size = min(link(linker, flags, [archives], output) for linker in LINKERS)
        defined = tool("llvm-nm", "--defined-only", "--extern-only", "--format=just-symbols", *archives)
        symbols = {name for name in defined.split() if not name.endswith(":")}
        copies = [renamed_copy(archives, symbols, number) for number in range(1, math.ceil(FULL_LIBRARY_BYTES / size))]
        for linker in LINKERS:
            link(linker, flags, [archives, *copies], output)


if __name__ == "__main__":
    main()
