"""How much work a build has in all. Bazel's own total is only what it has queued so far."""

from __future__ import annotations

import json
import os
import re
import subprocess
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Iterable, Mapping, Sequence

from ..system.text import read_text
from ..workspace.store import Store
from .command_line import as_query, target_expression, with_options
from .events import actions_created, requested_targets

# A larger graph takes minutes and hundreds of MiB to read, and its weights would be guesses.
MOST_ACTIONS = 10_000
_TIMEOUT_SECONDS = 600
_QUERYS_FILES = ("headroom.cquery", "headroom.bazelrc")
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
    """Ask Bazel, after `analysis_command`. Without a count, the build only shows no time left."""
    if actions_created(store) > MOST_ACTIONS:
        print(f"headroom: With over {MOST_ACTIONS:,} actions, the time left is not estimated.")
        return
    targets, formatter, rc_file = requested_targets(store), *(store.temporary / name for name in _QUERYS_FILES)
    expression = target_expression(targets)
    rc_file.write_bytes(os.fsencode(rc_without_tests(store.tree / ".bazelrc", store.tree)))

    def ask(kind: str, *arguments: str) -> bytes:
        bazel, *rest = as_query(store, build_command, targets, kind, *arguments)
        query = [bazel, "--noworkspace_rc", f"--bazelrc={rc_file}", *rest]
        return subprocess.run(query, env=environment, capture_output=True, timeout=_TIMEOUT_SECONDS, check=True).stdout

    def describe_targets(code: str, which: str) -> list[str]:
        formatter.write_text(code)
        answer = ask("cquery", "--output=starlark", f"--starlark:file={formatter}", "--", which)
        return [line for line in os.fsdecode(answer).splitlines() if line]

    try:
        wanted = describe_targets(_FILES_AND_RUNFILES, expression)
        graph = json.loads(ask("aquery", "--output=jsonproto", "--noinclude_commandline", "--", f"deps({expression})"))
        counts = (line.rsplit(" ", 1) for line in describe_targets(_HEADER_COUNT, f"deps({expression})"))
        work = needed_work(graph, wanted, {label: int(count) for label, count in counts})
        work_path(store).write_text(json.dumps(asdict(work)))
    except (subprocess.SubprocessError, ValueError, KeyError) as error:
        print(f"headroom: The work could not be counted ({type(error).__name__}), so the time left is not estimated.")
    finally:
        rc_file.unlink()  # It may hold credentials.


def rc_without_tests(path: Path, workspace: Path) -> str:
    """An rc file with its imports. cquery heeds the lines for `test`, and would then discard the build's analysis."""
    lines = []
    for line in read_text(path).replace("\\\n", "").splitlines():
        if imported := re.match(r"""\s*(?:try-)?import\s+["']?([^\s"']+)""", line):
            lines.append(rc_without_tests(workspace / imported[1].replace("%workspace%", "."), workspace))
        elif not re.match(r"\s*test[\s:]", line):
            lines.append(line)
    return "\n".join(lines)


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
