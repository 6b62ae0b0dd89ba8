"""Runs take turns at a workspace. The lock says which settings its holder has, so that others need not wait."""

from __future__ import annotations

import os
from contextlib import contextmanager
from typing import Iterator

from ..errors import Refusal
from ..locking import is_locked, locked
from ..system.text import read_text
from ..waiting import wait_until
from .store import Store


@contextmanager
def taking_turn(store: Store, settings: str = "") -> Iterator[None]:
    """`settings` is their digest. A run with the same settings waits for this one, and any other is refused."""

    def is_free() -> bool:
        require_no_other_run(store, settings)
        return not is_locked(store.control_lock)

    wait_until(is_free, float("inf"), pause=0.05)
    with locked(store.control_lock) as lock:
        os.ftruncate(lock, 0)
        os.write(lock, settings.encode())
        try:
            yield
        finally:
            os.ftruncate(lock, 0)


def require_no_other_run(store: Store, settings: str) -> None:
    if settings and read_text(store.control_lock) not in ("", settings) and is_locked(store.control_lock):
        raise Refusal(
            "build_running",
            f"Another run, with other settings, is starting or verifying a build in {store.workspace}. Nothing was "
            "changed. Run again once it has ended, or choose another tf_work_dir.",
        )


def superseded(store: Store) -> Refusal:
    return Refusal(
        "superseded",
        f"Another run has since asked for another build in {store.workspace}, so this run delivers nothing. Run "
        "again once that build has ended, or give each run its own tf_work_dir.",
    )
