"""Whether the supervisor has been asked to stop."""

from __future__ import annotations

import signal

from ..waiting import wait_until


class StopRequest:
    """A plain flag. threading.Event has a lock, and a handler that interrupts its holder would wait for ever."""

    def __init__(self) -> None:
        self.is_made = False
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, self._note)

    def _note(self, *_: object) -> None:
        self.is_made = True

    def comes_within(self, seconds: float) -> bool:
        return wait_until(lambda: self.is_made, seconds, pause=0.05)
