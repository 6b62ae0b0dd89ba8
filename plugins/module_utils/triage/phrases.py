"""Find the lines of a log that say a phrase.

A phrase is written as a tool prints it. Case is ignored, and words match whole unless they touch a `*`, which is any
text. `#` is a number, and `%` is one of 13 digits or more. `{this|that}` is either, and `^` and `$` are the line's
ends, less indent and timestamp. `'` is any kind of quote, or none. `<name>` captures a word or a path, and
`<name=text>` that very text.
"""

from __future__ import annotations

import re
from functools import cached_property, lru_cache
from typing import Iterator

from .block import Block, LogLine, fold, words_of

_WILDCARDS = {
    "#": r"(?<![\d,])\d+(?:,\d+)*",
    "%": r"\d{13,}",
    "^": "^",
    "$": "$",
    "*": "\0",
    "'": "[\"'`\u2018\u2019]?",
}
_TOKEN = re.compile(r"<(\w+)(?:=([^>]*))?>|(.)")
_WORD = r"[\w.+@~/=-]{0,200}[\w+]"
_CAPTURES = {
    "version": r"\d+(?:\.\d+)*",
    "number": r"\d+",
    "name": r"\w(?:[\w.+-]{0,80}\w)?",
    "file": r"[\w.+@~/-]{0,200}[a-z+]",
    "rest": r"(?:[\w.+-]{0,80}[\w+])?",
    "CAPITALS": r"(?-i:[A-Z]+_[A-Z_]+)",
    **dict.fromkeys(("symbol", "target", "url"), r"[\w.+~:/@-]{1,200}?(?![\w.+~:/-])"),
}


class Phrase:
    """One spelling, with no choices left in it."""

    def __init__(self, phrase: str) -> None:
        self.text = phrase
        plain = re.sub(r"<\w+>", "*", re.sub(r"<\w+=([^>]*)>", r"\1", phrase))
        self.words = words_of(re.sub(r"[a-z]*\*[a-z]*", " ", plain.lower()).encode())
        self.literals = tuple(fold(part.encode()) for part in re.split(r"[#%^$*']", plain) if part)
        self.longest = max(self.literals, key=len)
        self._ends = (plain[0], plain[-1])

    @cached_property
    def _pieces(self) -> list[re.Pattern[str]]:
        first, last = self._ends
        start = "(?<![a-z])" if first.isalpha() else r"(?<![\w.+@~/=-])" if re.match(r"<\w+>", self.text) else ""
        end = "(?![a-z])" if last.isalpha() else r"(?!\d)" if last.isdigit() else ""
        body = "".join(
            f"(?P<{name}>{re.escape(text) or _CAPTURES.get(name, _WORD)})"
            if name
            else _WILDCARDS.get(character) or re.escape(character)
            for name, text, character in _TOKEN.findall(self.text)
        )
        return [re.compile(piece, re.IGNORECASE) for piece in (start + body + end).split("\0")]

    def captures(self, line: str) -> dict[str, str] | None:
        """None if the line does not say it. Piece by piece, since one pattern with several `.*` would backtrack."""
        captured, position = {}, 0
        for piece in self._pieces:
            if not (match := piece.search(line, position)):
                return None
            captured.update(match.groupdict())
            position = match.end()
        return captured


class Phrases:
    """Lines that say any of the phrases and none in `unless`. With `then`, the next line must say one of those.

    `serious` promises that `unless` covers warnings and TensorFlow's chatter, so a flood of those can be skipped.
    """

    def __init__(
        self, *phrases: str, unless: tuple[str, ...] = (), then: tuple[str, ...] = (), serious: bool = False
    ) -> None:
        self._serious = serious
        self.wanted = [each for phrase in phrases for each in _spelled_out(phrase)]
        self._unwanted = unless
        self._following = [each for phrase in then for each in _spelled_out(phrase)]
        self._by_word: dict[bytes, list[Phrase]] = {}
        for each in self.wanted:
            self._by_word.setdefault(max(each.words, key=len, default=b""), []).append(each)

    def captures(self, line: str) -> dict[str, str] | None:
        return _first_captures(self.wanted, line)

    def may_be_in(self, block: Block) -> bool:
        return bool(self._possible(block))

    def find_all(self, block: Block) -> list[LogLine]:
        return [line for phrase in self._possible(block) for line in self._find(phrase, block, 0, len(block.text))]

    def find_first(self, block: Block, start: int, stop: int) -> LogLine | None:
        firsts = (next(self._find(phrase, block, start, stop), None) for phrase in self._possible(block))
        return min(filter(None, firsts), default=None)

    def _possible(self, block: Block) -> list[Phrase]:
        likely = (each for word in block.words.intersection(self._by_word) for each in self._by_word[word])
        found = [each for each in likely if each.words <= block.words and all(map(block.has, each.literals))]
        return [each for each in found if not self._serious or each.longest in block.serious]

    def _find(self, phrase: Phrase, block: Block, start: int, stop: int) -> Iterator[LogLine]:
        unwanted = [each for written in self._unwanted for each in _spelled_out(written)]
        for line in block.lines_with(phrase.literals, start, stop):
            is_said = phrase.captures(line.text) is not None and _first_captures(unwanted, line.text) is None
            if is_said and self._is_followed(line, block) and not block.is_quoted_source(line):
                yield line

    def _is_followed(self, line: LogLine, block: Block) -> bool:
        return not self._following or _first_captures(self._following, block.next_after(line)) is not None


def _first_captures(phrases: list[Phrase], line: str) -> dict[str, str] | None:
    folded = fold(line.encode())
    found = (phrase.captures(line) for phrase in phrases if phrase.longest in folded)
    return next((captured for captured in found if captured is not None), None)


@lru_cache(maxsize=None)
def _spelled_out(phrase: str) -> list[Phrase]:
    return [Phrase(spelling) for spelling in spellings(phrase)]


def spellings(phrase: str) -> list[str]:
    """Each choice is made from the outside in, since the inner ones of the other options would only repeat."""
    depth, start, options = 0, phrase.find("{"), [""]
    for end, character in enumerate(phrase[start:] if start >= 0 else "", start):
        depth += (character == "{") - (character == "}")
        if depth == 0:
            return [each for option in options for each in spellings(phrase[:start] + option + phrase[end + 1 :])]
        if depth == 1 and character == "|":
            options.append("")
        elif end > start:
            options[-1] += character
    return [phrase]
