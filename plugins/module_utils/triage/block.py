"""A block of log lines, digested so that hundreds of phrases cost little more to look for than one."""

from __future__ import annotations

import re
import string
from functools import cached_property, lru_cache
from itertools import islice
from typing import Iterator, NamedTuple

_FOLD = bytes.maketrans((string.ascii_uppercase + string.digits).encode(), (string.ascii_lowercase + "0" * 10).encode())
_LETTERS_ONLY = bytes(byte if bytes([byte]).islower() else ord(" ") for byte in range(256))
_PREFIX = re.compile(
    r"""(?:\s | \ufeff
      | (?:[^\t]{1,80}\t){2}(?=\d{4}-)                      # the job and step of `gh run view --log`
      | [\[(]?(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2}\ [ \d]\d\ )?
        \d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?(?:[]):]|\ \|)?
      | \[\ *\d+\.\d+\]                                     # seconds since the start
      | \#\d+\ \d+\.\d+\                                    # Docker's build output
      | [>|]\                                               # quoted by Nix, Buildkite or an email
      | \#\#\[\w+\]                                         # GitHub Actions' marks
    )*""",
    re.VERBOSE,
)
_FOLDED_START = rb"\n(?:[\[(]?00[-0:.,tz\ ]{6,30}[\])]?\ |\#0+\ [0.]+\ |)\ *(?!\ )"
# The bulk of a build's log, folded. It quotes source code, which can say anything, and is never evidence.
# Nor are the lines that we write into a log: the commands, and our own remarks.
_WARNING_LINES = re.compile(
    _FOLDED_START
    + rb"""
    (?: 0+\ \|(?:\ |$) | \|[ ~^]*$
      | \$\  | headroom:\  | in\ file\ included\ from\  | info:\ from\ (?:compiling|linking)
      | [!-9;-~]*:[0:]*\ (?:warning|note)[: ]
    ).*""",
    re.VERBOSE | re.MULTILINE,
)
_ASIDES = re.compile(_FOLDED_START + rb"(?:warning:|debug:|[iwe]0000 |[iwe] (?:tensorflow|external)/).*")
_CARET = re.compile(r"[~ ]*\^[~ ]*$")
_DIAGNOSTIC = re.compile(r"\S+: (?:fatal )?error: ")
_TRACEBACK = re.compile(r'Traceback |File "|Cell In|[~^]+$')
_FAILED_ACTION = re.compile(r"ERROR: .* failed:? \(")
_PART_OF_A_COMMAND = re.compile(r"\(cd |# [CE]|Use --|.*\\$|\S*(bin/|external/|bazel-out/)\S* .*\)$")
_EXCEPTION = re.compile(r"[\w.]*(?:Error|Exception)(?: in \w+)?:")
_MAX_TRACEBACK = 250


def fold(text: bytes) -> bytes:
    """Lower case, with every digit 0, which makes most lines of a log repeat."""
    return text.translate(_FOLD)


def words_of(folded: bytes) -> set[bytes]:
    return set(folded.translate(_LETTERS_ONLY).split())


@lru_cache(maxsize=None)
def _tokens_of(literal: bytes) -> list[bytes]:
    """Each keeps the space that it has in the text, so that " error" is not found in a path."""
    return re.findall(rb" ?[^ ]+", literal)


@lru_cache(maxsize=None)
def _longest_word(literal: bytes) -> bytes:
    return max(words_of(literal), key=len, default=b"")


class LogLine(NamedTuple):
    offset: int
    text: str


class Block:
    def __init__(self, text: bytes) -> None:
        self.text = text
        self._folded = fold(text)
        # Each step leaves less to search: the distinct lines that matter, their distinct tokens, and their words.
        self._digest = _WARNING_LINES.sub(b"", b"\n".join([b"", *set(self._folded.split(b"\n"))]))
        self._tokens = b" ".join([b"", *set(self._digest.split()), b""])
        self._known: dict[bytes, bool] = {}
        self.words = words_of(self._tokens) | {b""}  # A phrase with no whole word is filed under the empty one.
        self._vocabulary = b" ".join(self.words)
        self._is_ascii = self._tokens.isascii()

    def has(self, folded: bytes) -> bool:
        """False if no line that matters holds the text."""
        if folded not in self._known:
            tokens = _tokens_of(folded)
            if _longest_word(folded) not in self._vocabulary or (self._is_ascii and not folded.isascii()):
                self._known[folded] = False
            elif len(tokens) == 1 and b"  " not in folded:
                self._known[folded] = folded in self._tokens
            else:
                self._known[folded] = all(map(self.has, tokens)) and folded in self._digest
        return self._known[folded]

    @cached_property
    def serious(self) -> bytes:
        """The distinct folded lines that their tool does not mark as asides."""
        return _ASIDES.sub(b"", self._digest)

    def lines_with(self, parts: tuple[bytes, ...], start: int, stop: int) -> Iterator[LogLine]:
        """The lines that hold the rarest of the parts, without indent or timestamp."""
        rarest = min(parts, key=lambda part: self._folded.count(part, start, stop)) if parts[1:] else parts[0]
        while (found := self._folded.find(rarest, start, stop)) >= 0:
            offset = self.text.rfind(b"\n", 0, found) + 1
            text, start = self._line_at(offset)
            yield LogLine(offset, text)

    def is_quoted_source(self, line: LogLine) -> bool:
        """Compilers quote source behind a gutter or, in older releases, above a caret."""
        if _WARNING_LINES.match(b"\n" + fold(line.text.encode())):
            return True
        return bool(_CARET.match(self.next_after(line))) and not _DIAGNOSTIC.match(line.text)

    def explanation_of(self, line: LogLine) -> list[str]:
        """What a failed action printed first, or the reason that follows a colon, past any traceback."""
        is_action = bool(_FAILED_ACTION.match(line.text))
        if not (is_action or line.text.endswith((":", "call last)"))):
            return []
        frame = ""
        for text in islice(self._below(line), _MAX_TRACEBACK):
            if _EXCEPTION.match(text) or not (frame or _TRACEBACK.match(text) or _PART_OF_A_COMMAND.match(text)):
                return [] if text.startswith(("Target ", "INFO: ")) else [text]
            frame = text if text.startswith(("File ", "Cell ")) else ""  # A frame's source is on the next line.
        return []

    def next_after(self, line: LogLine) -> str:
        return next(self._below(line), "")

    def _below(self, line: LogLine) -> Iterator[str]:
        """The next lines, less blank ones, which is how a CRLF is read."""
        end = self._line_at(line.offset)[1]
        while end < len(self.text):
            text, end = self._line_at(end)
            if text:
                yield text

    def _line_at(self, offset: int) -> tuple[str, int]:
        end = self.text.find(b"\n", offset) + 1 or len(self.text)
        return _PREFIX.sub("", self.text[offset:end].decode(errors="replace"), count=1).rstrip(), end
