"""The one exception that the collection raises on purpose."""

from __future__ import annotations

from typing import Any

from .system.text import printable


class Refusal(Exception):
    """Work that was not done. The message gives the fact, what was left alone, and the way forward."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason

    def as_failure(self) -> dict[str, Any]:
        """The fields of a failed task's result."""
        return {"msg": printable(str(self)), "reason": self.reason}


def internal_error(error: Exception) -> Refusal:
    """The error's own text is left out, since it might repeat a secret."""
    place = error.__traceback__
    while place and place.tb_next:
        place = place.tb_next
    where = f" in {place.tb_frame.f_code.co_filename.rpartition('/')[2]}, line {place.tb_lineno}" if place else ""
    return Refusal(
        "internal_error",
        f"headroom met a fault of its own ({type(error).__name__}{where}). Your build and its files were kept. "
        "Please report this message, with the settings that you used.",
    )
