"""A swapfile in the making. It has no name until it is complete, so a kill or a power cut leaves nothing."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress

from ..system.durable import open_folder
from .commands import ToolFailed, run
from .header import LABEL, PURPOSE_ATTRIBUTE
from .label import set_label

# The first two keep the zeros out of the page cache, which a small host needs for better things. Some filesystems
# have no direct I/O, and the Rust coreutils' dd may take neither.
_WAYS_TO_WRITE = ("oflag=direct", "oflag=dsync,nocache", "oflag=dsync")


class UnnamedFile:
    def __init__(self, folder: str) -> None:
        self._file = open(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o600), "r+b")  # noqa: SIM115
        os.set_inheritable(self._file.fileno(), True)
        set_label(self._file.fileno())
        self._handle = f"/proc/self/fd/{self._file.fileno()}"

    def fill(self, size: int, method: str) -> None:
        if method == "fallocate":
            return run("fallocate", "--length", str(size), self._handle)
        # Ubuntu 26.04's dd may ignore oflag=direct. It has GNU's under another name.
        program = "gnudd" if shutil.which("gnudd") else "dd"
        dd = (
            program,
            "if=/dev/zero",
            f"of={self._handle}",
            "bs=8M",
            f"count={size}",
            "iflag=count_bytes",
            "conv=notrunc",
        )
        for way in _WAYS_TO_WRITE[:-1]:
            with suppress(ToolFailed):
                return run(*dd, way)
        return run(*dd, _WAYS_TO_WRITE[-1])

    def format(self, purpose: str | None = None) -> None:
        os.fchmod(self._file.fileno(), 0o600)  # A umask or a default ACL may have taken bits away.
        run("mkswap", "--label", LABEL, self._handle)
        if purpose:
            with suppress(OSError):  # An ext2 may lack attributes. Such a file is then never taken for a build's.
                os.setxattr(self._file.fileno(), PURPOSE_ATTRIBUTE, purpose.encode())
        os.fsync(self._file.fileno())

    def link(self, path: str) -> None:
        """Fails if anything has appeared at the path meanwhile."""
        with open_folder(os.path.dirname(path)) as folder:
            # Without a folder's descriptor Python calls link(2), which would not follow the handle.
            os.link(self._handle, os.path.basename(path), dst_dir_fd=folder, follow_symlinks=True)

    def close(self) -> None:
        self._file.close()
