"""The `bazel` that configure and the package step find on their PATH.

It is our Bazel, whatever its file is called, with our startup options, limits and flags. So a script that calls it
reaches the server and the cache of this build, and does not start one of its own.
"""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import sys
from dataclasses import asdict, dataclass
from typing import Mapping, Sequence

from ..system.text import read_text
from ..workspace.store import Store
from .action_graph import analysis_command, count_work
from .command_line import with_options
from .compiles import compiles_query
from .events import event_options, requested_files

_TAKE_BUILD_OPTIONS = {"build", "run", "test", "coverage", "cquery", "aquery", "info"}
_TAKE_DOWNLOAD_OPTIONS = {"query", "fetch", "sync"}
_OTHER_COMMANDS = {"version", "help", "shutdown", "clean", "mod", "dump"}
_BUILDS = "headroom-builds.jsonl"
_MOVE_THE_CACHE = ("--output_base", "--output_user_root")


@dataclass(frozen=True)
class BazelCall:
    bazel: str
    path: str  # PATH is part of every action's key, so each call must have the same
    startup_options: list[str]
    build_options: list[str]
    download_options: list[str]
    count_first: bool = False

    def command(self, arguments: Sequence[str]) -> list[str]:
        """Our options follow the script's, so that they win."""
        command = find_command(arguments)
        if command is None:
            return [self.bazel, *arguments]
        position = arguments.index(command)
        startup, rest = _without_cache_options(arguments[:position]), list(arguments[position + 1 :])
        ours = []
        if command in _TAKE_BUILD_OPTIONS:
            ours = self.build_options
        elif command in _TAKE_DOWNLOAD_OPTIONS:
            ours = self.download_options
        end = rest.index("--") if "--" in rest else len(rest)
        # A --copt that is given twice is another command line, and would compile everything again.
        theirs = [word for word in rest[:end] if not (word.startswith("--") and "=" in word and word in ours)]
        return [self.bazel, *startup, *self.startup_options, command, *theirs, *ours, *rest[end:]]


def find_command(arguments: Sequence[str]) -> str | None:
    known = _TAKE_BUILD_OPTIONS | _TAKE_DOWNLOAD_OPTIONS | _OTHER_COMMANDS
    return next((word for word in arguments if word in known), None)


def _without_cache_options(startup: Sequence[str]) -> list[str]:
    previous_words = ["", *startup]
    return [
        word
        for previous, word in zip(previous_words, startup)
        if not word.startswith(_MOVE_THE_CACHE) and previous not in _MOVE_THE_CACHE
    ]


def install(store: Store, call: BazelCall) -> None:
    store.script_bin.mkdir(exist_ok=True)
    (store.script_bin / "call.json").write_text(json.dumps(asdict(call)))
    program = store.script_bin / "bazel"
    program.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, "-I", str(store.program), "bazel"])} "$@"\n')
    program.chmod(0o700)


def run_for_script(store: Store, arguments: Sequence[str]) -> int:
    call = BazelCall(**json.loads((store.script_bin / "call.json").read_bytes()))
    command, environment = call.command(arguments), {**os.environ, "PATH": call.path}
    is_build = find_command(arguments) == "build"
    status = _build(store, call, command, environment) if is_build else subprocess.call(command, env=environment)
    return status if status >= 0 else 128 - status


def _build(store: Store, call: BazelCall, command: Sequence[str], environment: Mapping[str, str]) -> int:
    command = with_options(command, event_options(store))
    if call.count_first:
        if status := subprocess.call(analysis_command(command), env=environment):
            return status
        count_work(store, command, environment)
    status = subprocess.call(command, env=environment)
    note_build(store, command)
    return status


def note_build(store: Store, command: Sequence[str]) -> None:
    """Keep what the events of a build say, since the next call of Bazel replaces them."""
    with (store.temporary / _BUILDS).open("a") as file:
        print(json.dumps([compiles_query(store, command), sorted(requested_files(store))]), file=file)


def read_builds(store: Store) -> tuple[set[tuple[str, ...]], set[str]]:
    """Of this attempt's builds: the queries for their compiles, and the outputs of their targets."""
    builds = [json.loads(line) for line in read_text(store.temporary / _BUILDS).splitlines()]
    return {tuple(query) for query, _ in builds}, {name for _, names in builds for name in names}
