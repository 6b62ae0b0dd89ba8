"""Read a log once, and keep what the rules find in its last run."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Iterable

from . import rules
from .block import Block
from .phrases import Phrases
from .symptoms.rule import Rule

_BOUNDARIES = (rules.BUILD_PASSED, rules.BUILD_FAILED, rules.BUILD_STARTED, rules.INSTALL_PASSED, rules.CONFIGURED)
_OF_RULES = [phrases for rule in rules.RULES for phrases in (rule.says, rule.given) if phrases]
_WATCHED = (rules.ELAPSED, *rules.TOOLS, *_OF_RULES)
_COMPLAINTS = (rules.ERRORS.says, rules.TROUBLES.says)
_MAX_COMPLAINTS = 20


@dataclass
class Findings:
    """The first lines that said each set of phrases, since the last run began or passed."""

    lines: dict[Phrases, list[str]] = field(default_factory=dict)
    success: str = ""
    failed: bool = False
    empty: bool = True

    @property
    def matched(self) -> list[Rule]:
        return [
            rule for rule in rules.RULES if rule.says in self.lines and (not rule.given or rule.given in self.lines)
        ]

    @property
    def complaints(self) -> list[str]:
        return [line for phrases in _COMPLAINTS for line in self.lines.get(phrases, ())]

    @property
    def context(self) -> list[str]:
        """All else that was kept: the lines of weaker rules, the complaints, and the signs of each tool."""
        of_rules = [self.lines[rule.says][0] for rule in self.matched]
        return of_rules + self.complaints + [line for tool in rules.TOOLS for line in self.lines.get(tool, ())]

    @property
    def elapsed(self) -> float | None:
        seconds = re.search(r"time: (\d+)", self.lines.get(rules.ELAPSED, [""])[0])
        return float(seconds[1]) if seconds else None

    def evidence_for(self, rule: Rule) -> str:
        """Its first line that says more than that a traceback begins."""
        return min(self.lines[rule.says], key=lambda line: line.rstrip(":").endswith("(most recent call last)"))

    def search(self, watched: list[Phrases], block: Block, start: int, stop: int) -> None:
        for phrases in watched:
            if room := self.room_for(phrases):
                for line in phrases.find_first(room, block, start, stop):
                    text = block.with_reason(line) if phrases in _COMPLAINTS else line.text
                    self.lines.setdefault(phrases, []).append(text)

    def room_for(self, phrases: Phrases) -> int:
        return (_MAX_COMPLAINTS if phrases in _COMPLAINTS else 1) - len(self.lines.get(phrases, ()))

    def cross(self, boundary: Phrases, line: str) -> None:
        if boundary is rules.BUILD_FAILED:
            self.failed = True
        elif boundary is rules.BUILD_PASSED:
            self.lines, self.success, self.failed = {}, line, False
        elif boundary is rules.INSTALL_PASSED and not self.failed:
            self.lines, self.success = {}, line
        elif boundary is rules.CONFIGURED:
            self.lines.pop(rules.TROUBLES.says, None)
        elif boundary is rules.BUILD_STARTED and self.failed:
            self.lines, self.success, self.failed = {}, "", False


def scan(blocks: Iterable[bytes]) -> Findings:
    findings = Findings()
    for block in map(Block, blocks):
        findings.empty = findings.empty and not block.text.strip()
        boundaries = {line: boundary for boundary in _BOUNDARIES for line in boundary.find_all(block)}
        watched = [
            phrases for phrases in _WATCHED if (boundaries or findings.room_for(phrases)) and phrases.may_be_in(block)
        ]
        start = 0
        for line in sorted(boundaries):
            findings.search(watched, block, start, line.offset)
            findings.cross(boundaries[line], line.text)
            start = line.offset
        findings.search(watched, block, start, len(block.text))
    return findings
