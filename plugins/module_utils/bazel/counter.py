"""How far Bazel or ninja is, for the line of progress alone. Bazel's events have no count, so this reads the log."""

from __future__ import annotations

import os
import re
from pathlib import Path

from ..sizes import KIB
from ..system.text import read_tail
from ..workspace.store import Store
from .action_graph import read_work

_COUNT = re.compile(
    rb"^\[([\d,]+) ?/ ?([\d,]+)\]|^INFO: Build completed successfully, ([\d,]+) total action", re.MULTILINE
)
_BUILT = re.compile(rb"Build completed successfully, [1-9]")  # An analysis ends with the same words, and no actions.


def latest_count(output: bytes) -> tuple[int, int] | None:
    """Actions done and in all. The total grows as Bazel discovers work."""
    count = None
    for match in _COUNT.finditer(output):
        done, total, executed = (int(number.replace(b",", b"")) for number in match.groups(b"0"))
        # The closing line leaves out what came from the cache.
        whole = max(executed, count[1] if count else 0)
        count = (done, total) if match[1] else (whole, whole)
    return count


class ActionCounter:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.done = self.total = 0
        self.counted = 0
        self._weights: dict[str, float] = {}  # by output, for those that are still to be made
        self._in_earlier_calls = self._in_this_call = 0
        self._log_start = 0

    @property
    def extra_work_left(self) -> float:
        extra = sum(self._weights.values()) - len(self._weights)
        return round(extra, 1) if self.done < self.total else 0

    def begin_step(self, log: Path) -> None:
        self._log_start = log.stat().st_size
        self._in_earlier_calls = self._in_this_call = 0

    def update(self, log: Path) -> None:
        if not self.counted and (work := read_work(self._store)):
            self.counted, self._weights = work.actions, work.weights
        tail = read_tail(log, min(log.stat().st_size - self._log_start, 64 * KIB))
        count = latest_count(tail)
        if count is None or count == (0, 0):
            return
        done, queued = count
        if done != self._in_this_call:  # The log lags behind the disk, and the two counts must be of one moment.
            self._drop_finished_actions()
        if done < self._in_this_call:  # A script may call Bazel again, which then counts from nothing.
            self._in_earlier_calls += self._in_this_call
        self._in_this_call = done
        if done == queued and _BUILT.search(tail):
            self.done = self.total = max(self.total, done)
        else:
            self.total = max(self.counted, self._in_earlier_calls + queued)
            self.done = self._in_earlier_calls + done

    def _drop_finished_actions(self) -> None:
        for outputs in self._store.bazel_root.glob("*/execroot/*/bazel-out"):
            root = f"{outputs.parent}/"  # Thousands of Path objects would delay the governor's next look.
            self._weights = {name: weight for name, weight in self._weights.items() if not os.path.lexists(root + name)}
