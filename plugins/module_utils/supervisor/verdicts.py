"""Why an attempt failed. What is certain comes first: the exit status, then Bazel's events, and then the log."""

from __future__ import annotations

import errno
import time
from dataclasses import replace
from pathlib import Path

from ..errors import Refusal, internal_error
from ..host.compiler import identify_compiler
from ..redaction import quote
from ..tensorflow.releases import TENSORFLOW_RECIPES, nearest_release
from ..tensorflow.version import read_version
from ..triage.causes import CAUSES
from ..triage.diagnose import Diagnosis, diagnose, diagnose_output
from ..workspace.spec import Spec
from .steps import BuildStepFailed

_CAUSE_OF_STATUS = {8: "interrupted", 33: "bazel_heap"}  # Bazel's exit codes that leave no doubt


def diagnose_step(log: Path, since: float, failure: BuildStepFailed) -> Diagnosis:
    if failure.is_bazels and failure.status in _CAUSE_OF_STATUS:
        return known_cause(_CAUSE_OF_STATUS[failure.status], *map(quote, failure.errors[:1]), str(failure))
    with log.open("a", errors="replace") as file:  # An rc file may have kept them off the console.
        unseen = (error for error in failure.errors if error.splitlines()[-1] not in failure.printed)
        file.writelines(f"ERROR: {error}\n" for error in unseen)
    # An action that succeeded may have printed anything, so one that failed with a message is read by itself.
    if failure.errors and "\n" in failure.errors[0]:
        diagnosis = diagnose_output(f"ERROR: {failure.errors[0]}", since=since, until=time.time() + 1)
    else:
        diagnosis = diagnose(str(log), since=since, until=time.time() + 1)
    if diagnosis.cause not in ("none", "unknown"):
        return diagnosis
    last_lines = [quote(line) for line in failure.printed.splitlines()[1:] if line.strip()][-2:]
    if diagnosis.cause == "unknown" and diagnosis.evidence and failure.status > 0:
        return replace(diagnosis, evidence=(*diagnosis.evidence[:2], str(failure)), notes=())
    return known_cause("interrupted" if failure.status < 0 else "unknown", *last_lines, str(failure))


def with_the_releases_tools(diagnosis: Diagnosis, spec: Spec, tree: Path) -> Diagnosis:
    """Say so where the build used another compiler or CUDA than the release was made with."""
    if spec.fixed["recipe"] not in TENSORFLOW_RECIPES or not (version := read_version(tree)):
        return diagnosis
    release, notes = nearest_release(version), []
    compiler = identify_compiler(spec.compiler) if diagnosis.cause == "compile_error" and spec.compiler else None
    if compiler and release.compilers and str(compiler).replace(" ", "-") != release.compilers[0]:
        notes.append(
            f"TensorFlow {release.name} was tested with {release.compilers[0]}, and this build used {compiler}."
        )
    if diagnosis.cause == "cuda" and release.cuda:
        notes.append(f"TensorFlow {release.name} was tested with CUDA {release.cuda}.")
    return replace(diagnosis, notes=(*diagnosis.notes, *notes))


def diagnose_error(error: Exception) -> Diagnosis:
    numbers = {
        errno.ENOSPC: "disk_full",
        errno.EDQUOT: "disk_full",
        errno.ENOENT: "missing_tool",
        errno.EACCES: "permission",
    }
    cause = numbers.get(getattr(error, "errno", 0), "unknown")
    return known_cause(cause, quote(str(error if isinstance(error, (OSError, Refusal)) else internal_error(error))))


def known_cause(cause: str, *evidence: str) -> Diagnosis:
    # Only the kernel's record of a kill confirms memory.
    return Diagnosis(
        cause, "probable" if cause in ("unknown", "out_of_memory") else "confirmed", evidence, CAUSES[cause].remedy
    )
