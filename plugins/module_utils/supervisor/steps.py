"""Running the steps of one attempt, each under the watch and into one log."""

from __future__ import annotations

import math
import os
from pathlib import Path
from typing import Mapping, Sequence

from ..bazel import command_line
from ..commands import CommandFailed
from ..sizes import KIB
from ..source.tree import in_tree, lay_out
from ..system.folders import remove_path
from ..system.text import read_tail
from ..workspace.spec import Spec
from ..workspace.store import Store
from .sweeping import MARKER
from .watch import Abandoned, Watch

CONFIGURE_SECONDS = 900


class BuildStepFailed(Exception):
    def __init__(self, step: str, status: int, printed: str) -> None:
        super().__init__(f"The {step} step exited with {status}.")
        self.step, self.status, self.printed = step, status, printed
        self.is_bazels = False  # whether the status is Bazel's own
        self.errors: Sequence[str] = ()  # those of Bazel's build events


class Steps:
    def __init__(self, store: Store, spec: Spec, watch: Watch, log: Path) -> None:
        self.store, self.spec, self.watch, self.log = store, spec, watch, log
        self.environment = {**command_line.environment(spec, store), MARKER: str(store.folder)}
        if store.temporary.exists():
            remove_path(store.temporary)
        store.temporary.mkdir(mode=0o700)

    def lay_out(self, tree: str) -> None:
        try:
            lay_out(self.store, tree)
        except CommandFailed as failure:
            remove_path(self.store.git)
            remedy = "Run small-ec2-build.yml again, which copies the source anew. The work that was done is kept."
            raise Abandoned("unknown", f"{failure} {failure.output}", remedy) from None

    def run(
        self,
        step: str,
        command: Sequence[str],
        variables: Mapping[str, str] | None = None,
        timeout: float = math.inf,
        answer: Path | None = None,
    ) -> None:
        """Its standard input is at end-of-file, so each question of a configure takes its default."""
        start, environment = self.log.stat().st_size, {**self.environment, **(variables or {})}
        if status := self.watch.run(step, command, environment, self.log, timeout, answer):
            printed = read_tail(self.log, min(self.log.stat().st_size - start, 256 * KIB))
            raise BuildStepFailed(step, status, printed.decode(errors="replace"))

    def in_tree(self, command: Sequence[str]) -> list[str]:
        return [in_tree(self.store, word) for word in command]

    def say(self, text: str) -> None:
        with self.log.open("ab") as log:
            log.write(os.fsencode(f"headroom: {text}\n"))
