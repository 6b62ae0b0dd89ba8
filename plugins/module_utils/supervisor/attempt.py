"""One attempt at a build: its steps, cheapest first, so that what can fail in minutes does not fail after hours."""

from __future__ import annotations

import math
import os
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Mapping, Sequence

from ..sizes import KIB
from ..system.durable import replace_file
from ..system.text import read_tail, read_text
from ..versions import version_tuple
from ..workspace.byproducts import users_edits
from ..workspace.fingerprint import take_fingerprint
from ..workspace.record import Fingerprint
from ..workspace.spec import Resources, Spec
from ..workspace.store import Store
from . import bazel, nested_bazel, outputs, probe
from .authorship import Authorship
from .brake import MARKER
from .mirror import login_environment
from .trust_store import host_authorities, java_key_store
from .watch import Abandoned, Watch

_CONFIGURE_SECONDS = 900
_MOST_ROUNDS = 5


class BuildStepFailed(Exception):
    def __init__(self, step: str, status: int, output: str = "") -> None:
        super().__init__(f"The {step} step exited with {status}.")
        self.status, self.output = status, output


@dataclass(frozen=True)
class Built:
    wheel: Path
    fingerprint: Fingerprint
    edited_files: list[str]
    changing_files: list[str]  # those that never held still, so that the wheel may have any version of them


class Steps:
    def __init__(self, store: Store, spec: Spec, watch: Watch, log: Path) -> None:
        self._store, self._spec, self._watch, self._log = store, spec, watch, log
        self._authorship = Authorship(store, spec.recipe)
        self.environment = {**bazel.environment(spec, store), MARKER: str(store.folder)}
        self.bazel_version: tuple[int, ...] = ()

    def build(self, resources: Resources) -> Built:
        """Run every step, and again until the source has held still throughout. Bazel redoes only what changed."""
        store, authorship = self._store, self._authorship
        shutil.rmtree(store.temporary, ignore_errors=True)
        store.temporary.mkdir(mode=0o700, exist_ok=True)
        self._probe_compiler()
        self._fetch_bazel()
        rounds_left = _MOST_ROUNDS
        while True:
            rounds_left -= 1
            authorship.begin_round()
            self._configure(resources)
            if not (authorship.doubts and rounds_left):
                wheel = self._make_wheel(resources)
                authorship.end_round()
                built = self._describe(wheel)
                if not rounds_left or not authorship.doubts:
                    return built
            self._say(f"Changed while the steps ran, so they run again: {', '.join(sorted(authorship.doubts)[:10])}")

    def _describe(self, wheel: Path) -> Built:
        store, authorship = self._store, self._authorship
        edits = sorted(users_edits(store, authorship.byproducts))
        fingerprint = take_fingerprint(store, self._spec.recipe, authorship.byproducts, edits)
        authorship.doubts.update(authorship.changed_since_last_step())
        if not authorship.doubts or authorship.has_same_content():
            return Built(wheel, fingerprint, edits, [])
        unknown = Fingerprint(fingerprint.recipe, fingerprint.commit, edits="unknown")  # The next run asks Bazel again.
        return Built(wheel, unknown, edits, sorted(authorship.doubts))

    def _probe_compiler(self) -> None:
        if not (self._spec.probe and self._spec.compiler):
            return
        try:
            for command in probe.probe_commands(self._spec, self._store.temporary):
                self._run("probe", command)
        except BuildStepFailed as failure:
            if failure.status < 0:
                raise
            lines = failure.output.splitlines()[1:] or [str(failure)]
            first_error = next((line for line in lines if re.search("error|cannot", line)), lines[-1])
            raise Abandoned("compile_error", first_error, probe.ADVICE) from None

    def _fetch_bazel(self) -> None:
        with login_environment(self._spec, self._store, self.environment) as environment:
            self._run("fetch Bazel", [self._spec.bazel, "--version"], environment)
        reported = re.findall(r"^bazel \S+", self._log.read_text(errors="replace"), re.MULTILINE)
        self.bazel_version = version_tuple(reported[-1] if reported else "")
        os.sync()  # Neither Bazelisk nor git flushes what it fetched, and each trusts its files after a power cut.

    def _configure(self, resources: Resources) -> None:
        recipe = self._spec.recipe
        if recipe.configure:
            # Its standard input is at end-of-file, so each question without an answer takes its default.
            self._run_script("configure", recipe.configure, resources, recipe.configure_answers, _CONFIGURE_SECONDS)

    def _make_wheel(self, resources: Resources) -> Path:
        store, recipe = self._store, self._spec.recipe
        before = outputs.matching_wheels(store.workspace, recipe.wheel_glob)
        if recipe.targets:
            with self._authorship.during("bazel"):
                self._with_download_fixes(lambda: self._run_bazel("analyse", resources, "--nobuild"))
                os.sync()
                self._count_work(resources)
                self._with_download_fixes(lambda: self._run_bazel("build", resources))
        matches = outputs.matching_wheels(store.workspace, recipe.wheel_glob)
        produced = self._produced_by_bazel(before, matches, resources)
        if recipe.package:
            for stale in matches.keys() - produced:
                if store.bazel_root in stale.parents:  # If the step's own call of Bazel wants it, it is made again.
                    stale.unlink()
            self._with_download_fixes(lambda: self._run_script("package", recipe.package, resources))
            before, matches = matches, outputs.matching_wheels(store.workspace, recipe.wheel_glob)
            produced = outputs.written_since(before, matches) or [wheel for wheel in produced if wheel in matches]
        return outputs.the_only_wheel(produced, matches, recipe.wheel_glob)

    def _produced_by_bazel(self, before: dict[Path, int], matches: dict[Path, int], resources: Resources) -> list[Path]:
        targets, written = self._spec.recipe.targets, outputs.written_since(before, matches)
        if not (targets and matches) or len(written) == len(matches) == 1:
            return written
        expression = bazel.target_expression(targets)
        if produced := outputs.among_outputs(matches, self._ask_bazel(expression, resources)):
            return produced
        if self._spec.recipe.package:
            return written
        return outputs.among_outputs(matches, self._ask_bazel(f"deps({expression})", resources)) or written

    def _ask_bazel(self, expression: str, resources: Resources) -> list[str]:
        """The files that these targets stand for, with this build's flags."""
        answer = self._store.temporary / "outputs"
        command = self._bazel_call(resources).command(["cquery", "--output=files", "--", expression])
        self._run("find the wheel", command, output=answer)
        return read_text(answer).splitlines()

    def _with_download_fixes(self, step: Callable[[], None]) -> None:
        while True:
            try:
                return step()
            except BuildStepFailed as failure:
                if not self._fix_download(failure.output):
                    raise

    def _fix_download(self, output: str) -> bool:
        """Whether something was done that lets Bazel's download succeed. Each thing is done once."""
        store = self._store
        if "PKIX path building failed" in output:
            trusted = java_key_store(host_authorities(self.environment))
            if not store.trust_store.exists() or store.trust_store.read_bytes() != trusted:
                self._say("Bazel does not trust a server's certificate, so it now gets this host's authorities.")
                replace_file(str(store.trust_store), trusted)
                self._run("restart Bazel", self._bazel_call(self._spec.resources).command(["shutdown"]))
                return True
        for download in self._spec.downloads:
            failed = re.search(rf"Error downloading .*{re.escape(download.name)}.*", output)
            if failed and not (store.distdir / download.name).exists():
                self._run("download", self._own_program("download"))
                if (store.distdir / download.name).exists():
                    return True
                if mismatch := re.search(rf"Checksum was \w+ but wanted {download.sha256}", output):
                    raise Abandoned("download", mismatch[0], download.advice)
        return False

    def _bazel_call(self, resources: Resources) -> nested_bazel.BazelCall:
        spec, store = self._spec, self._store
        return nested_bazel.BazelCall(
            bazel=spec.bazel,
            path=self.environment["PATH"],
            startup_options=bazel.startup_options(spec, resources, store),
            build_options=bazel.build_options(spec, resources, store, self.bazel_version),
            download_options=bazel.download_options(spec, store),
            in_passes=spec.governor and resources.jobs > 1,
            count_first=not (spec.expected_actions or spec.recipe.targets),
        )

    def _run_bazel(self, step: str, resources: Resources, *extra: str) -> None:
        command = bazel.build_command(self._spec, resources, self._store, self.bazel_version, *extra)
        if step == "build" and self._bazel_call(resources).in_passes:
            command = self._own_program("passes", *command)
        self._run(step, command)

    def _count_work(self, resources: Resources) -> None:
        if not self._spec.expected_actions:
            command = bazel.build_command(self._spec, resources, self._store, self.bazel_version)
            self._run("count", self._own_program("count", *command))

    def _own_program(self, *arguments: str) -> list[str]:
        return [sys.executable, "-I", str(self._store.program), *arguments]

    def _run_script(
        self,
        step: str,
        command: Sequence[str],
        resources: Resources,
        variables: Mapping[str, str] | None = None,
        timeout: float = math.inf,
    ) -> None:
        nested_bazel.install(self._store, self._bazel_call(resources))
        environment = {**self.environment, **(variables or {})}
        environment["PATH"] = f"{self._store.script_bin}{os.pathsep}{environment['PATH']}"
        with self._authorship.during(step):
            self._run(step, command, environment, timeout)

    def _run(
        self,
        step: str,
        command: Sequence[str],
        environment: Mapping[str, str] | None = None,
        timeout: float = math.inf,
        output: Path | None = None,
    ) -> None:
        start = self._log.stat().st_size
        status = self._watch.run(step, command, environment or self.environment, self._log, timeout, output)
        if status != 0:
            printed = read_tail(self._log, min(self._log.stat().st_size - start, 256 * KIB))
            raise BuildStepFailed(step, status, printed.decode(errors="replace"))

    def _say(self, text: str) -> None:
        with self._log.open("ab") as log:
            log.write(os.fsencode(f"headroom: {text}\n"))
