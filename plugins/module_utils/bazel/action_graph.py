"""How much work a build has in all. Bazel's own total is only what it has queued so far."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Iterable, Mapping, Sequence

from ..sizes import MIB
from ..workspace.store import Store
from .command_line import target_expression, with_options
from .events import event_options, requested_targets

_LARGEST_ANSWER = 32 * MIB  # Reading it takes about as much memory again.
_TIMEOUT_SECONDS = 600
# Bazel does these itself, in no time. It does not count a middleman at all.
_INTERNAL = ("Symlink", "FileWrite", "Manifest", "TemplateExpand", "CppModuleMap", "RunfilesTree")
# Bazel builds a target's runfiles too. TensorFlow Lite's target has no other files.
_FILES_AND_RUNFILES = """
def format(target):
    runfiles = target.default_runfiles.files.to_list() if target.default_runfiles else []
    return "\\n".join([file.path for file in target.files.to_list() + runfiles])
"""
_HEADER_COUNT = """
def format(target):
    found = [info for name, info in (providers(target) or {}).items() if name.endswith("CcInfo")]
    return "%s %d" % (target.label, len(found[0].compilation_context.headers.to_list())) if found else ""
"""
# A compile takes longer the more headers it can see, though it reads only some. This fits TensorFlow Lite's compiles.
_HEADERS_EXPONENT = 1 / 3


@dataclass(frozen=True)
class Work:
    actions: int
    # An ordinary action weighs 1 and is left out. The key is the action's first output, from the execution root.
    weights: dict[str, float]


def work_path(store: Store) -> Path:
    return store.temporary / "headroom-work.json"


def read_work(store: Store) -> Work | None:
    with suppress(FileNotFoundError, ValueError):
        return Work(**json.loads(work_path(store).read_bytes()))
    return None


def count_work(store: Store, build_command: Sequence[str], environment: Mapping[str, str]) -> None:
    """Ask Bazel, after `analysis_command`. If that fails, the build only shows its time left later."""
    targets = requested_targets(store)
    position = build_command.index("build")
    startup, expression = build_command[:position], target_expression(targets)
    options = [word for word in build_command[position + 1 :] if word not in (*targets, "--", *event_options(store))]

    def ask(command: str, *arguments: str) -> bytes:
        with tempfile.TemporaryFile(dir=store.temporary) as answer:
            query = [*startup, command, *options, *arguments]
            quiet = subprocess.DEVNULL
            subprocess.run(query, env=environment, stdout=answer, stderr=quiet, timeout=_TIMEOUT_SECONDS, check=True)
            answer.seek(0)
            return answer.read(_LARGEST_ANSWER)

    def describe_targets(formatter: str, which: str) -> list[str]:
        path = store.temporary / "headroom.cquery"
        path.write_text(formatter)
        answer = ask("cquery", "--output=starlark", f"--starlark:file={path}", "--", which)
        return [line for line in os.fsdecode(answer).splitlines() if line]

    with suppress(subprocess.SubprocessError, ValueError, KeyError):
        wanted = describe_targets(_FILES_AND_RUNFILES, expression)
        graph = json.loads(ask("aquery", "--output=jsonproto", "--noinclude_commandline", "--", f"deps({expression})"))
        counts = (line.rsplit(" ", 1) for line in describe_targets(_HEADER_COUNT, f"deps({expression})"))
        work = needed_work(graph, wanted, {label: int(count) for label, count in counts})
        work_path(store).write_text(json.dumps(asdict(work)))


def analysis_command(build_command: Sequence[str]) -> list[str]:
    return with_options(build_command, ["--nobuild"])


def needed_work(graph: Mapping[str, Any], wanted_files: Iterable[str], header_counts: Mapping[str, int]) -> Work:
    """The graph also holds what the dependencies could make and are not asked for, such as their shared libraries."""
    paths = _artifact_paths(graph)
    sets = {row["id"]: row for row in graph.get("depSetOfFiles", ())}
    maker_of = {output: action for action in graph["actions"] for output in action.get("outputIds", ())}
    wanted = set(wanted_files)
    top_targets = {action["targetId"] for output, action in maker_of.items() if paths[output] in wanted}

    artifacts = [output for output, action in maker_of.items() if action["targetId"] in top_targets]
    needed: dict[int, Mapping[str, Any]] = {}  # by its first output
    while artifacts:
        action = maker_of.get(artifacts.pop())
        if action is None or action["outputIds"][0] in needed:
            continue
        needed[action["outputIds"][0]] = action
        unread = list(action.get("inputDepSetIds", ()))
        while unread:
            inputs = sets.pop(unread.pop(), {})  # Many actions share a set, and once is enough.
            artifacts += inputs.get("directArtifactIds", ())
            unread += inputs.get("transitiveDepSetIds", ())

    kinds = {output: action["mnemonic"] for output, action in needed.items() if action["mnemonic"] != "Middleman"}
    labels = {row["id"]: row["label"] for row in graph["targets"]}
    compiles = {output: labels[needed[output]["targetId"]] for output, kind in kinds.items() if kind == "CppCompile"}
    weights = _weigh_compiles(compiles, header_counts)
    weights.update((output, 0) for output, kind in kinds.items() if any(word in kind for word in _INTERNAL))
    actions = len(kinds) + 1  # One more writes the workspace's status.
    return Work(actions, {paths[output]: weight for output, weight in weights.items()})


def _weigh_compiles(labels: Mapping[int, str], header_counts: Mapping[str, int]) -> dict[int, float]:
    """Bazel compiles the small libraries first, so a plain count promises too early an end. The mean weight is 1."""
    counts = {_without_repository(label): count for label, count in header_counts.items()}
    costs = {
        output: (counts[_without_repository(label)] + 1) ** _HEADERS_EXPONENT
        for output, label in labels.items()
        if _without_repository(label) in counts
    }
    total = sum(costs.values())
    return {output: cost * len(costs) / total for output, cost in costs.items()}


def _without_repository(label: str) -> str:
    """Bazel's two queries spell a repository's name in different ways."""
    return label.partition("//")[2]


def _artifact_paths(graph: Mapping[str, Any]) -> dict[int, str]:
    fragments = {row["id"]: row for row in graph["pathFragments"]}

    def path(fragment: Mapping[str, Any]) -> str:
        parent = fragment.get("parentId")
        return f"{path(fragments[parent])}/{fragment['label']}" if parent else str(fragment["label"])

    return {row["id"]: path(fragments[row["pathFragmentId"]]) for row in graph["artifacts"]}
