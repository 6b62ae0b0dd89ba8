"""A build's log, piece by piece and with its secrets masked."""

from __future__ import annotations

from dataclasses import dataclass

from ..errors import Refusal
from ..redaction import mask
from ..sizes import MIB, format_size
from ..waiting import wait_until
from ..workspace.store import Store

LARGEST_PIECE = 4 * MIB
LARGEST_LOG = 64 * MIB


@dataclass(frozen=True)
class LogPiece:
    text: str
    attempt: int  # with `offset`, where the next piece begins
    offset: int
    more_to_come: bool


def read_last_lines(store: Store, count: int) -> LogPiece:
    record = store.read_record()
    if record is None:
        raise Refusal("no_build", f"No build has been started in {store.workspace}, so there is no log.")
    attempt = max(1, len(record.attempts))
    size = _size(store, attempt)
    piece = _read(store, attempt, max(0, size - LARGEST_PIECE))
    lines = piece.text.splitlines(keepends=True)[1 if size > LARGEST_PIECE else 0 :]
    return LogPiece("".join(lines[-count:]), piece.attempt, piece.offset, piece.more_to_come)


def read_on(store: Store, attempt: int, offset: int, wait_seconds: float) -> LogPiece:
    wait_until(lambda: _size(store, attempt) > offset or not store.is_running(), wait_seconds)
    return _read(store, attempt, offset)


def start_of_whole(store: Store, attempts: int) -> LogPiece:
    """Where to begin, so that all attempts' logs together stay within the limit. Its text says what that leaves out."""
    excess = sum(_size(store, attempt) for attempt in range(1, attempts + 1)) - LARGEST_LOG
    if excess <= 0:
        return LogPiece("", 1, 0, more_to_come=True)
    note = (
        f"headroom: The first {format_size(excess)} of the log were cut. All of it is in {store.folder} on the host.\n"
    )
    attempt = 1
    while excess >= _size(store, attempt):
        excess, attempt = excess - _size(store, attempt), attempt + 1
    with store.log(attempt).open("rb") as file:
        file.seek(excess)
        return LogPiece(note, attempt, excess + len(file.readline(LARGEST_PIECE)), more_to_come=True)


def _size(store: Store, attempt: int) -> int:
    return store.log(attempt).stat().st_size if store.log(attempt).exists() else 0


def _read(store: Store, attempt: int, offset: int) -> LogPiece:
    is_running, has_successor = store.is_running(), store.log(attempt + 1).exists()  # First, so that nothing is missed.
    content = b""
    if store.log(attempt).exists():
        with store.log(attempt).open("rb") as file:
            file.seek(offset)
            content = file.read(LARGEST_PIECE)
    is_whole = len(content) < LARGEST_PIECE
    if not is_whole or (is_running and not has_successor):  # Half a line could hold half a secret.
        content = content[: content.rfind(b"\n") + 1] or (b"" if is_whole else content)
    text = mask(content.decode(errors="replace"), store.secrets())
    if has_successor and is_whole:
        return LogPiece(text, attempt + 1, 0, more_to_come=True)
    return LogPiece(text, attempt, offset + len(content), more_to_come=is_running or not is_whole)
