"""Read a log once, and keep what the rules find in its last run."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Iterable, Iterator

from .block import Block
from .phrases import Phrases
from .rules import RULES, Rule

_PASSED = Phrases("Build completed successfully", "^Target * up-to-date")
_FAILED = Phrases("Build did NOT complete successfully", "Server terminated abruptly", "bazel ran out of memory")
_STARTED = Phrases("Starting local Bazel server", "INFO: Options provided by the client", "INFO: Analyzed")
_INSTALLED = Phrases("^Successfully installed")
# CMake complains of every optional thing that it cannot find, and then goes on.
_CONFIGURED = Phrases("^{|-- }Configuring done")
_ELAPSED = Phrases("INFO: Elapsed time: #")
TARGET = Phrases("^ERROR: * failed{: (| (}", "^{|g}make*: * [*] Error #", "^FAILED: *.o", "Failed building wheel for")
_WATCHED = list(
    dict.fromkeys([_ELAPSED, TARGET, *(each for rule in RULES for each in (rule.says, rule.given) if each)])
)


@dataclass
class Findings:
    """The first line that said each set of phrases since the last run began or passed, and what explains it."""

    lines: dict[Phrases, list[str]] = field(default_factory=dict)
    success: str = ""
    failed: bool = False
    empty: bool = True

    def matched(self) -> Iterator[tuple[Rule, str]]:
        """Each rule that applies, with its remedy."""
        for rule in RULES:
            if rule.says in self.lines and (not rule.given or rule.given in self.lines):
                remedy = rule.remedy_for(self.lines[rule.says][0])
                yield from [(rule, remedy)] if remedy else []

    @property
    def elapsed(self) -> float | None:
        seconds = re.search(r"time: (\d+)", self.lines.get(_ELAPSED, [""])[0])
        return float(seconds[1]) if seconds else None

    def search(self, watched: list[Phrases], block: Block, start: int, stop: int) -> None:
        for phrases in watched:
            if phrases not in self.lines and (line := phrases.find_first(block, start, stop)):
                self.lines[phrases] = [line.text, *block.explanation_of(line)]

    def cross(self, boundary: Phrases, line: str) -> None:
        if boundary is _FAILED:
            self.failed = True
        elif boundary is _PASSED or (boundary is _INSTALLED and not self.failed):
            self.lines, self.success, self.failed = {}, line, False
        elif boundary is _CONFIGURED:
            vague = {rule.says for rule in RULES if rule.cause == "unknown" and rule.gives_no_reason}
            self.lines = {phrases: lines for phrases, lines in self.lines.items() if phrases not in vague}
        elif boundary is _STARTED and self.failed:
            self.lines, self.success, self.failed = {}, "", False


def scan(blocks: Iterable[bytes]) -> Findings:
    findings = Findings()
    for block in map(Block, blocks):
        findings.empty = findings.empty and not block.text.strip()
        ends = {
            line: end for end in (_PASSED, _FAILED, _STARTED, _INSTALLED, _CONFIGURED) for line in end.find_all(block)
        }
        watched = [each for each in _WATCHED if (ends or each not in findings.lines) and each.may_be_in(block)]
        start = 0
        for line in sorted(ends):
            findings.search(watched, block, start, line.offset)
            findings.cross(ends[line], line.text)
            start = line.offset
        findings.search(watched, block, start, len(block.text))
    return findings
