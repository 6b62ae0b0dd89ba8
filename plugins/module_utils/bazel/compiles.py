"""The processor flags that each compile of a build gets, from its rc files and its BUILD files alike."""

from __future__ import annotations

import re
from typing import Iterable, Iterator, Sequence

from ..host.cpu import Compile
from ..workspace.store import Store
from .command_line import as_query, target_expression
from .events import requested_targets

_CALLS_A_COMPILER = re.compile(r"Mnemonic: CppCompile|[\s/'-](gcc|g\+\+|cc|c\+\+|clang(\+\+)?|\$\(?CC\)?) ")
_FOR_A_TOOL_OF_THE_BUILD = re.compile(r"Configuration: (host|\S*-exec\b)")


def compiles_query(store: Store, build_command: Sequence[str]) -> list[str]:
    """For the build that has just run."""
    targets = requested_targets(store)
    which = f'mnemonic("CppCompile|Genrule", deps({target_expression(targets)}))'
    return as_query(store, build_command, targets, "aquery", "--output=text", "--noinclude_artifacts", "--", which)


def read_compiles(answer: Iterable[str]) -> set[Compile]:
    return {
        Compile(bool(re.match(r"action '.*\.[cS]'", action)), tuple(re.findall(r"[\s'](-m[\w.=+-]+)", action)))
        for action in _actions(answer)
        if _CALLS_A_COMPILER.search(action) and not _FOR_A_TOOL_OF_THE_BUILD.search(action)
    }


def _actions(answer: Iterable[str]) -> Iterator[str]:
    lines: list[str] = []
    for line in answer:
        if line.startswith("action '"):
            yield "".join(lines)
            lines = []
        lines.append(line)
    yield "".join(lines)
