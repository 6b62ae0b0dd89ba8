"""The command line of `headroom`."""

from __future__ import annotations

import argparse
import sys
from typing import NoReturn, Sequence

from ..errors import Refusal
from ..sizes import MIB, TIB, format_size, parse_size
from ..spelling import for_the_user
from .run import run

_USAGE_ERROR = 2
_SENSIBLE_MEMORY = range(64 * MIB, 64 * TIB)
_STATUS_OF_REASON = {"not_found": 127, "not_executable": 126}  # as a shell's


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal("usage", f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version  # It would add a quarter to the memory of `run`.

        print(f"headroom {version('headroom-tensorflow')}")
        parser.exit()


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        given = _parser().parse_args(arguments)
        if given.action == "diagnose":
            return _diagnose(given.log)
        command = given.command[1:] if given.command[:1] == ["--"] else given.command
        if not command:
            raise Refusal("usage", "Give the command to run, as in `headroom run -- make -j8`.")
        return run(command, None if given.memory is None else _memory(given.memory))
    except Refusal as refusal:
        print(f"headroom: {refusal}", file=sys.stderr)
        return _STATUS_OF_REASON.get(refusal.reason, _USAGE_ERROR)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="headroom", description="Keep a build inside its memory, or learn why one died.")
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version")
    actions = parser.add_subparsers(dest="action", metavar="run|diagnose", required=True)
    running = actions.add_parser(
        "run",
        usage="headroom run [--memory SIZE] -- COMMAND...",
        help="run a build command, and keep its compilers inside the memory",
        description="Run a build command. Near the limit, some of its compilers wait until there is room again.",
    )
    running.add_argument(
        "--memory", metavar="SIZE", help="the RAM that the build may use, such as 6GiB (default: all that is free)"
    )
    running.add_argument("command", nargs=argparse.REMAINDER, metavar="COMMAND", help="the command and its arguments")
    diagnosing = actions.add_parser("diagnose", help="say why a build died, from its log")
    diagnosing.add_argument("log", metavar="LOG", help="a file with the build's output")
    return parser


def _memory(text: str) -> int:
    size = parse_size(text, _SENSIBLE_MEMORY)
    if size < _SENSIBLE_MEMORY.start:
        least = format_size(_SENSIBLE_MEMORY.start)
        raise Refusal("invalid_size", f"No compiler fits in --memory {text}, so give at least {least}.")
    return size


def _diagnose(log: str) -> int:
    from ..triage.diagnose import diagnose, render  # `run` should not pay for the rules.

    print(for_the_user(render(diagnose(log))))
    return 0
