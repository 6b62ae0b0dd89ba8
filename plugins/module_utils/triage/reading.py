"""Turn a log, however it was saved, into blocks of plain UTF-8 lines, in constant memory."""

from __future__ import annotations

import bz2
import codecs
import gzip
import json
import lzma
import os
import re
import zlib
from contextlib import ExitStack
from functools import partial
from itertools import chain
from typing import Any, Callable, Iterable, Iterator

from ..errors import Refusal

BLOCK_BYTES = 512 * 1024
MAX_LOG_BYTES = 8 * 1024**3

_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
# zip, zstd, a program, a screenshot.
_NOT_TEXT = (b"PK\x03\x04", b"\x28\xb5\x2f\xfd", b"\x7fELF", b"\x89PNG")
# gcc follows each colour with an erase, and one match for both is faster.
_COLOURS_AND_MOVES = re.compile(rb"\x1b\[[0-9;?]*[A-Za-z](?:\x1b\[K|)")
# gcc links option names to its manual, and `tput sgr0` resets the character set.
_OTHER_ESCAPES = re.compile(rb"\x1b(?:\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\(B)")


def read_log(path: str) -> Iterator[bytes]:
    if os.path.exists(path) and not os.path.isfile(path):
        raise Refusal("log_unreadable", f"{path} is not a regular file. Name the file that holds the build's output.")
    try:
        yield from plain_blocks(_as_utf8(_unpacked(path)))
    except (OSError, zlib.error, lzma.LZMAError) as error:
        raise Refusal(
            "log_unreadable",
            f"Cannot read {path}: {getattr(error, 'strerror', None) or error}. "
            "Name a readable log on the managed host, or none to search the journal alone.",
        ) from error


def plain_blocks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Regroup chunks so that each ends with a whole line. A line longer than a block is folded at a space."""
    pending = bytearray()
    for chunk in chunks:
        pending += chunk
        if len(pending) >= BLOCK_BYTES:
            # A final CR may be half of a CRLF, so it waits for the next chunk.
            line_end = max(pending.rfind(b"\n"), pending.rfind(b"\r", 0, -1))
            end = line_end + 1 or pending.rfind(b" ") + 1 or len(pending)
            yield _plain(bytes(pending[:end]))
            del pending[:end]
    yield _plain(bytes(pending))


def _plain(text: bytes) -> bytes:
    if b"\x1b" in text:
        text = text.replace(b"\x1b[m\x1b[K", b"")  # gcc's reset is half of all escapes, and needs no pattern.
    for escapes in (_COLOURS_AND_MOVES, _OTHER_ESCAPES):
        if b"\x1b" in text:
            text = escapes.sub(b"", text)
    # A power cut leaves runs of NUL where the last writes should have been.
    return text.replace(b"\0", b"").replace(b"\r", b"\n")


def _unpacked(path: str) -> Iterator[bytes]:
    with ExitStack() as stack:
        stream = stack.enter_context(open(path, "rb"))
        head = stream.peek(8)
        if head.startswith(_NOT_TEXT):
            raise Refusal("log_unreadable", f"{path} is not a text file. If it is an archive, name the log inside it.")
        _check_size(path, os.path.getsize(path))
        for magic, unpack in _UNPACKERS.items():
            if head.startswith(magic):
                stream = stack.enter_context(unpack(stream))
        try:
            for chunk in iter(partial(stream.read1, BLOCK_BYTES // 8), b""):
                _check_size(path, stream.tell())
                yield chunk
        except EOFError:
            return  # The build died while its log was being compressed: what is there still counts.


def _check_size(path: str, size: int) -> None:
    if size > MAX_LOG_BYTES:
        raise Refusal(
            "log_too_large",
            f"{path} holds more than {MAX_LOG_BYTES >> 30} GiB of text. Name its end, saved with `tail -c 1G`.",
        )


def _as_utf8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    first = next(chunks, b"")
    encoding = json.detect_encoding(first[:64].replace(b"\0\0", b""))  # PowerShell saves a log as UTF-16.
    whole = chain([first], chunks)
    return whole if "utf-8" in encoding else map(str.encode, codecs.iterdecode(whole, encoding, "replace"))
