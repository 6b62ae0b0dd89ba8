"""Look at the host and plan the build. plan.yml, check mode and the run itself all begin with this."""

from __future__ import annotations

import os
import re
import shutil
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ..bazel.command_line import search_path
from ..bazel.compiler import chosen_compiler
from ..build.coherence import expects_wheel
from ..build.differences import settings_asked
from ..build.outlook import NOTHING_CHANGED, is_busy, running_request, what_is_rebuilt
from ..build.request import Job, given_recipe, make_spec
from ..commands import run
from ..errors import Refusal
from ..hashes import sha256_of_json
from ..host import cross
from ..host.facts import Facts
from ..plan.asked import plan_options
from ..plan.observe import disk_used, observe
from ..plan.options import PlanOptions
from ..plan.plan import BuildPlan, make_plan
from ..plan.table import as_result, render
from ..settings.schema import Settings
from ..source.capture import capture_without_trace
from ..source.checkout import Wanted, pending_change, public_name
from ..source.fetch import remote_commits, unknown_ref
from ..tensorflow.libraries import LIBRARIES
from ..tensorflow.releases import downloads_compiler
from ..tensorflow.version import read_version
from ..workspace import earlier
from ..workspace.git import Git
from ..workspace.note import read_note
from ..workspace.spec import Recipe, Spec
from ..workspace.store import Store
from ..workspace.turns import require_no_other_run
from .call import Call, Result


@dataclass(frozen=True)
class Planned:
    facts: Facts
    options: PlanOptions
    plan: BuildPlan

    def as_result(self, rows: dict[str, str] | None = None) -> Result:
        # The estimate is that of a whole build.
        plan = replace(self.plan, duration=None) if rows and rows.get("Rebuild") == NOTHING_CHANGED else self.plan
        return {
            "facts": asdict(self.facts),
            "plan": as_result(self.plan, self.options),
            "table": render(plan, self.facts, rows),
        }


def look(call: Call, count_usage: bool = True) -> Facts:
    settings = call.settings
    facts = observe(
        settings.work_dir, settings.swap_path, settings.python, settings.checkout_dir, settings.venv_dir, count_usage
    )
    ours = call.options.get("our_swap", ())  # Only root can read the labels.
    return replace(
        facts, swap_paths_taken=tuple(replace(taken, ours=taken.path in ours) for taken in facts.swap_paths_taken)
    )


def plan_build(call: Call) -> Planned:
    settings, facts = call.settings, replace(look(call, count_usage=False), work_used=0)
    options = plan_options(settings, (gpu.compute_capability for gpu in facts.gpus))
    options = replace(options, version=_version(call), earlier_cpu_hours=call.options.get("earlier_cpu_hours"))
    plan = make_plan(facts, options)
    if plan.blockers:  # Counting takes seconds, and matters only where the disk seems too small.
        facts = replace(facts, work_used=disk_used(call.store, Path(settings.venv_dir).expanduser()))
        plan = make_plan(facts, options)
    return Planned(facts, options, plan)


def _version(call: Call) -> str:
    """As the source states it, once that can be read."""
    note, settings = read_note(call.store.workspace), call.settings
    if settings.source_folder:
        return str(call.options.get("version", ""))
    is_checked_out = (public_name(note.repo), note.ref) == (
        public_name(settings.source_repo.address),
        settings.source_ref,
    )
    return read_version(call.store.workspace) if is_checked_out else ""


def needs_labels(call: Call, planned: Planned) -> bool:
    """Whether the plan for swap depends on whose the files at tf_swap_path are."""
    facts, active = planned.facts, {area.path for area in planned.facts.swap_areas}
    is_open = isinstance(planned.options.swap, int) or any(taken.path not in active for taken in facts.swap_paths_taken)
    return bool(facts.swap_paths_taken) and is_open and planned.options.root and planned.options.swap != "never"


def foresee(job: Job, planned: Planned, packages_will_come: bool) -> dict[str, str]:
    """The details of what would be built. It refuses what the run would refuse, as far as that can be known now."""
    store = job.store
    store.require_available()
    require_no_other_run(store, sha256_of_json(settings_asked(job)))
    if is_busy(job):
        running_request(job)
        return describe(job, planned, store.read_spec(), "Nothing. This very build is running, and is followed.")
    # The venv and Bazelisk may be yet to come.
    python = job.python if shutil.which(os.path.expanduser(job.python)) else job.settings.python
    stand_in = replace(job, python=python, bazel=job.bazel if job.settings.bazel else python)
    change = _change_of_checkout(job)
    built: Spec | Recipe | None = None
    try:
        built = given_recipe(job, python) if change else make_spec(stand_in, store.workspace)[0]
    except Refusal as refusal:
        if not (packages_will_come and refusal.reason == "missing_tool"):
            raise
    if (
        job.wanted
        and _is_at_ref(job.wanted, store.workspace)
        and job.wanted.patches != read_note(store.workspace).patches
    ):
        with capture_without_trace(store, job.wanted.patches):
            pass  # It refuses a patch that does not apply.
    if change or earlier.needs_migration(store):
        return describe(job, planned, built, what_is_rebuilt(job, change))
    with capture_without_trace(store) as captured:
        return describe(job, planned, built, what_is_rebuilt(job, captured))


def _is_at_ref(wanted: Wanted, checkout: Path) -> bool:
    note = read_note(checkout)
    return (public_name(note.repo), note.ref) == (wanted.repo, wanted.ref) and not earlier.needs_migration(
        Store(checkout)
    )


def _change_of_checkout(job: Job) -> str:
    wanted, checkout = job.wanted, job.store.workspace
    if wanted is None or not shutil.which("git"):
        return "" if Git(checkout).commit() else "There is no checkout yet."
    change = pending_change(checkout, wanted)
    is_plain_name = not (re.fullmatch(r"[0-9a-f]{40}", wanted.ref) or "tf_source_repo" not in job.settings.given)
    if change and is_plain_name and not _is_at_ref(wanted, checkout):
        try:
            if not remote_commits(Git(Path.cwd()), wanted.ref, wanted.login):
                raise unknown_ref(wanted.repo, wanted.ref)
        except Refusal as refusal:
            if refusal.reason == "unknown_ref":  # A server that cannot be reached now may be reached by the run.
                raise
    return change


def describe(job: Job, planned: Planned, built: Spec | Recipe | None, rebuilt: str) -> dict[str, str]:
    settings, recipe = job.settings, built.recipe if isinstance(built, Spec) else built
    source = settings.source_folder or f"{settings.source_repo.address} at {settings.source_ref}"
    patches = [patch["name"] for patch in job.wanted.patches] if job.wanted else []
    rows = {
        "Source": source + (f", with {', '.join(patches)}" if patches else "")
        if job.wanted
        else str(job.store.workspace)
    }
    if recipe:
        is_whole = isinstance(built, Spec) or settings.recipe == "custom"
        flags = [*recipe.flags, *(built.workarounds if isinstance(built, Spec) else ())]
        if settings.recipe != "custom":
            flags += recipe.configure_answers.get("CC_OPT_FLAGS", "").split()
        if recipe.command and settings.cpu_flags != "auto":
            flags.append(settings.cpu_flags)
        rows["Compiler"] = _compiler(planned, built, recipe)
        parts = [" ".join(flags), "" if is_whole else "those of the release"]
        rows["Flags"] = " and ".join(filter(None, parts)) or "none"
        rows["Output"] = ", ".join(_outputs(settings, recipe))
    return {**rows, "Rebuild": rebuilt}


def _outputs(settings: Settings, recipe: Recipe) -> list[str]:
    wheel = [recipe.wheel_glob or "the release's wheel"] if expects_wheel(settings) else []
    library = ["the library with its headers and a pkg-config file"] if settings.recipe in LIBRARIES else []
    return [*wheel, *library, *settings.outputs, *settings.build_tools]


def _compiler(planned: Planned, built: Spec | Recipe | None, recipe: Recipe) -> str:
    release = planned.options.release
    name = cross.tool(recipe.cross, "gcc") if recipe.cross else chosen_compiler(recipe)
    is_downloaded = release is not None and downloads_compiler(release.hermetic_compiler, bool(name))
    if "compiler" in built.hermetic if isinstance(built, Spec) else is_downloaded:
        return "the one that the release pins, which Bazel downloads"
    if release and not name:
        return f"the first that the host has or apt offers of {', '.join(release.compilers)}"
    path = shutil.which(name.partition(" ")[0] or "gcc", path=search_path(recipe))
    return ": ".join([path, *run([path, "--version"]).stdout.splitlines()[:1]]) if path else "gcc, once it is installed"
