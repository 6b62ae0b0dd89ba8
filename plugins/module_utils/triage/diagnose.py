"""Weigh what a log says against the host's kill records, and put the verdict in words."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass, replace

from ..redaction import quote, redact
from .causes import CAUSES
from .kills import Kill, KillSearch, find_kills
from .reading import plain_blocks, read_log
from .scan import TARGET, Findings, scan
from .window import Window, choose_window, clock, recent, window_of_log

_MAX_EVIDENCE = 3
_NO_LOG = "There is no log text to read. Set `tf_log` to a log made with `bazel build ... 2>&1 | tee build.log`."
_NO_VERDICT = (
    "No rule finds an error here, and no line says that a build succeeded. If yours failed, read the log's last lines, "
    "and check that it holds standard error too (`2>&1`)."
)
_AT_THE_LIMIT = "The kill came from a cgroup's limit, which can be raised too (`MemoryMax`, `docker run --memory`)."


@dataclass(frozen=True)
class Diagnosis:
    cause: str
    confidence: str
    evidence: tuple[str, ...]
    remedy: str
    notes: tuple[str, ...] = ()
    kill_source: str = "skipped"


def diagnose(
    log: str | None, *, journal: bool = True, since: float | None = None, until: float | None = None
) -> Diagnosis:
    """Diagnose the build that wrote the file `log`, or with no log, the last day's kills. Raises Refusal."""
    findings = scan(read_log(log) if log else ())
    diagnosis = read_findings(findings)
    if diagnosis.cause == "out_of_memory" and (since, until) != (None, None):
        # A kill record pasted into the log may come from any time, so only the host can place it in this window.
        diagnosis = replace(diagnosis, confidence="probable")
    if not journal:
        return diagnosis
    unexplained = next((rule.gives_no_reason for rule, _ in findings.matched()), not findings.success)
    cut_off = unexplained and not findings.failed
    window = choose_window(since, until, window_of_log(log, findings.elapsed, cut_off) if log else recent(86400))
    any_victim = not log and since is not None
    return weigh(diagnosis, find_kills(window), window, unexplained=unexplained, any_victim=any_victim)


def diagnose_output(
    output: str, *, journal: bool = True, since: float | None = None, until: float | None = None
) -> Diagnosis:
    """Diagnose what a command printed as it failed, a moment ago."""
    diagnosis = read_findings(scan(plain_blocks([output.encode(errors="replace") + b"\n"])))
    if diagnosis.cause in ("none", "unknown"):
        last_lines = [quote(line.strip()) for line in output.splitlines() if line.strip()][-2:]
        evidence = tuple(dict.fromkeys([*diagnosis.evidence[:2], *last_lines]))[:_MAX_EVIDENCE]
        remedy = diagnosis.remedy if diagnosis.cause == "unknown" else CAUSES["unknown"].remedy
        diagnosis = Diagnosis("unknown", "probable", evidence, remedy)
    if not journal:
        return diagnosis
    window = choose_window(since, until, recent(120))
    return weigh(diagnosis, find_kills(window), window)


def read_findings(findings: Findings) -> Diagnosis:
    """The log's own verdict."""
    matched = list(findings.matched())
    if findings.empty:
        return Diagnosis("unknown", "probable", (), _NO_LOG)
    if not matched:
        if findings.success:
            return Diagnosis("none", "confirmed", (quote(findings.success),), CAUSES["none"].remedy)
        return Diagnosis("none", "probable", (), _NO_VERDICT)
    best, remedy = matched[0]
    error = findings.lines[best.says]
    if best.cause not in ("unknown", "compile_error") or "Traceback" in error[0]:
        error = error[-1:] if "Traceback" in error[0] else error[:1]
    # The build tool's line names the target, which the error itself may not.
    evidence = tuple(dict.fromkeys(map(quote, [*error, *findings.lines.get(TARGET, ())[:1]])))
    is_confirmed = any(rule.is_confirmed and rule.cause == best.cause for rule, _ in matched)
    return Diagnosis(best.cause, "confirmed" if is_confirmed else "probable", evidence, redact(remedy))


def weigh(
    diagnosis: Diagnosis, search: KillSearch, window: Window, *, unexplained: bool = False, any_victim: bool = False
) -> Diagnosis:
    """A kill confirms a log that suspects memory, and explains one that names no cause. It overrules no other."""
    diagnosis = replace(diagnosis, kill_source=search.source)
    suspected = diagnosis.cause == "out_of_memory"
    kill = max(search.kills, key=lambda kill: (kill.hit_a_build, kill.time), default=None)
    if kill and (suspected or (unexplained and (kill.hit_a_build or any_victim))):
        return _confirmed_by(kill, diagnosis)
    notes = []
    if kill:
        notes.append(f"{quote(kill.victim)} was killed for memory at {clock(kill.time)}, which looks unrelated.")
    elif search.source != "unreadable" and (suspected or unexplained):
        notes.append(f"No memory kill is recorded {window}.")
    if search.gap and (suspected or unexplained or search.source == "unreadable"):
        notes.append(search.gap)
    return replace(diagnosis, notes=tuple(notes))


def _confirmed_by(kill: Kill, diagnosis: Diagnosis) -> Diagnosis:
    return replace(
        diagnosis,
        cause="out_of_memory",
        confidence="confirmed",
        evidence=(f"{clock(kill.time)}: {quote(kill.record)}", *diagnosis.evidence)[:_MAX_EVIDENCE],
        remedy=diagnosis.remedy if diagnosis.cause == "out_of_memory" else CAUSES["out_of_memory"].remedy,
        notes=(_AT_THE_LIMIT,) if kill.record.startswith("Memory cgroup") else (),
    )


def render(diagnosis: Diagnosis) -> str:
    """The diagnosis as a few labelled lines."""
    sections = {
        "Cause": [f"{CAUSES[diagnosis.cause].title} ({diagnosis.cause}, {diagnosis.confidence})"],
        "Evidence": list(diagnosis.evidence),
        "Next": _wrap(diagnosis.remedy),
        "Note": [line for note in diagnosis.notes for line in _wrap(note)],
    }
    return "\n".join(
        f"{'' if index else label + ':':<10}{line}"
        for label, lines in sections.items()
        for index, line in enumerate(lines)
    )


def _wrap(text: str) -> list[str]:
    return textwrap.wrap(text, 96, break_long_words=False, break_on_hyphens=False)
