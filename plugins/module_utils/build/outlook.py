"""What a request would do to the workspace. Nothing here changes anything."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path

from ..errors import Refusal
from ..hashes import sha256_of, sha256_of_json
from ..source.capture import Capture, capture_without_trace
from ..source.checkout import pending_change
from ..system.text import printable
from ..workspace.inputs import read_inputs
from ..workspace.record import Record
from .differences import describe_differences, settings_asked
from .request import Job

NOTHING_CHANGED = "Nothing in the settings or the source has changed. The build tool is asked about the rest."
_SECONDS_TO_LAUNCH = 60


def is_busy(job: Job) -> bool:
    """A build is running, or another run has just asked for one with other settings and is about to launch it."""
    if job.store.is_running():
        return True
    record = job.store.read_record()
    return (
        record is not None
        and awaits_launch(record)
        and record.fingerprint.recipe != sha256_of_json(settings_asked(job))
    )


def awaits_launch(record: Record) -> bool:
    return record.state == "running" and not record.starts and time.time() < record.since + _SECONDS_TO_LAUNCH


def running_request(job: Job) -> str:
    """The identity of the running build, if it is the very one that this run asks for."""
    store, asked, record = job.store, settings_asked(job), job.store.read_record()
    if record is None:
        differences = "Its record is gone. "
    elif not record.request:
        differences = "An earlier release of headroom started it. "
    elif record.fingerprint.recipe != sha256_of_json(asked):
        differences = describe_differences(store.read_spec().asked, asked)
    elif job.wanted and (change := pending_change(store.workspace, job.wanted)):
        differences = f"{change} "
    else:
        with capture_without_trace(store) as captured:
            if (captured.commit, captured.tree) == (record.fingerprint.commit, record.fingerprint.edits):
                return record.request
        differences = "The checkout has been edited since, and those edits belong to the next build. "
    raise Refusal(
        "build_running",
        f"Another build is running in {store.workspace}, and nothing was changed. {differences}Follow it with "
        "playbooks/build-attach.yml, or stop it with playbooks/build-cancel.yml.",
    )


def what_is_rebuilt(job: Job, source: Capture | str) -> str:
    """`source` is the files that will be built, or else says how the checkout will change."""
    store, record = job.store, job.store.read_record()
    if record is None or not store.has_earlier_work:
        return "Everything, since this host has no earlier build to reuse."
    compilers = read_inputs(store).compilers.items()
    if changed := [path for path, sha256 in compilers if not Path(path).is_file() or sha256_of(Path(path)) != sha256]:
        return f"Everything, since {changed[0]} has changed."
    if not record.request:
        return "Whatever has changed since an earlier release of headroom built here. Bazel's cache is kept."
    reasons = ""
    with suppress(Refusal):
        reasons = describe_differences(store.read_spec().asked, settings_asked(job))
    if isinstance(source, str):
        reasons = reasons or source
    elif source.tree != record.fingerprint.edits:
        names = source.files_changed_since(record.fingerprint.edits)
        more = f" and {len(names) - 5} more" if len(names) > 5 else ""
        reasons += (
            f"These files have changed: {printable(', '.join(names[:5]))}{more}."
            if names
            else "The source has changed."
        )
    if reasons:
        what = "Everything that ccache does not hold" if job.settings.build_command else "What depends on the changes"
        return f"{what}. {reasons.strip()}"
    return NOTHING_CHANGED if record.state == "succeeded" else "What the last build left undone."
