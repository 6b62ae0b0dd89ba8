"""Read the table of rules.

A heading in brackets gives the cause of the rules below it. With `confirmed`, their lines name that cause outright.
With `no reason`, they say only that something failed, so a kill record explains them better.

A rule is some phrases, one of which a line must say, and then its remedies, each after `->`. The line must not say a
phrase that follows `unless`. The next line must say one that follows `then`, and the run one that follows `with`. An
`unless` straight after a heading holds for all its rules.

In a remedy, `<name>` is what the phrase captured, and `<name:kind>` looks that up in providers.py. `<--copt=-fPIC>` is
the compiler's flag, and then the way to give it to Bazel. The first remedy whose look-ups succeed is given, and an
empty one stands for the cause's own.
"""

from __future__ import annotations

import re
from contextlib import suppress
from functools import lru_cache
from string import Template
from typing import Iterator, Match, NamedTuple

from ..known_faults import REMEDIES, with_host_twin
from .causes import CAUSES
from .phrases import Phrases
from .providers import look_up
from .table import SHARED, TABLE


class Rule(NamedTuple):
    cause: str
    is_confirmed: bool
    gives_no_reason: bool
    says: Phrases
    given: Phrases | None
    remedies: tuple[str, ...]

    def remedy_for(self, line: str) -> str | None:
        """None if the rule turns out not to be about this line."""
        captured = {"rest": "", **(self.says.captures(line) or {})}

        def fill(field: Match[str]) -> str:
            if field[2]:
                return look_up(field[2], captured[field[1]] + captured["rest"])
            return captured.get(field[1], field[0])

        for remedy in self.remedies:
            with suppress(LookupError):
                filled = re.sub(r"<(\w+)(?::(\w+))?>", fill, remedy)
                return re.sub(r"<(--\w+=([^>]+))>", _in_both_spellings, filled) or CAUSES[self.cause].remedy
        return None


def _in_both_spellings(flag: Match[str]) -> str:
    return f"`{flag[2]}` (in Bazel or `tf_build_flags`, `{' '.join(with_host_twin(flag[1]))}`)"


def _expanded(text: str) -> str:
    expanded = Template(text.replace("$$", "$")).safe_substitute({**SHARED, **REMEDIES})
    return text if expanded == text else _expanded(expanded)


@lru_cache(maxsize=None)
def _phrases(wanted: tuple[str, ...], unless: tuple[str, ...] = (), then: tuple[str, ...] = ()) -> Phrases:
    """Rules that say the same share one search."""
    is_serious = all(name in "".join(unless) for name in ("$SURVIVED", "$CHATTER"))
    return Phrases(*map(_expanded, wanted), unless=tuple(map(_expanded, unless)), then=then, serious=is_serious)


def read_rules(table: str) -> Iterator[Rule]:
    table = re.sub(r"(?m)^(//.*)?\n", "", table).replace("\n   ", " ")
    for cause, quality, shared, body in re.findall(
        r"(?m)^\[(\w+)(?:, ([\w ]+))?\]\n((?:unless .*\n)*)((?:(?!\[[\w, ]+\]\n).*\n)+)", table
    ):
        for evidence, remedies in re.findall(r"((?:(?!->).*\n)+)((?:->.*\n)+)", body):
            wanted = tuple(re.findall(r"(?m)^(?!unless |then |with )(.+)", evidence))
            unless, then, given = (
                tuple(re.findall(rf"(?m)^{word} (.*)", shared + evidence)) for word in ("unless", "then", "with")
            )
            texts = tuple(_expanded(line[2:].strip()) for line in remedies.splitlines())
            says = _phrases(wanted, unless, then)
            yield Rule(
                cause, quality == "confirmed", quality == "no reason", says, _phrases(given) if given else None, texts
            )


RULES = tuple(read_rules(TABLE))
