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

from ..bazel import command_line, nested
from ..bazel.action_graph import analysis_command
from ..bazel.events import events_path, read_errors
from ..bazel.hidden_inputs import settle_inputs
from ..bazel.mirror import login_environment
from ..bazel.trust_store import host_authorities, java_key_store
from ..commands import CommandFailed
from ..sizes import KIB
from ..source.tree import in_tree, lay_out
from ..system.durable import replace_file
from ..system.folders import remove_path
from ..system.text import read_tail, read_text
from ..versions import version_tuple
from ..workspace.inputs import read_inputs, write_inputs
from ..workspace.spec import Resources, Spec
from ..workspace.store import Store
from . import outputs, probe
from .cpu_flags import write_wrappers
from .sweeping import MARKER
from .watch import Abandoned, Watch

_CONFIGURE_SECONDS = 900


class BuildStepFailed(Exception):
    def __init__(self, step: str, status: int, printed: str, errors: Sequence[str]) -> None:
        """`errors` are those of Bazel's build events."""
        super().__init__(f"The {step} step exited with {status}.")
        self.step, self.status, self.printed, self.errors = step, status, printed, errors


@dataclass
class Server:
    """What is known of the Bazel server that an earlier build has left running."""

    analysed: object = None  # the recipe and the commit


class Steps:
    def __init__(self, store: Store, spec: Spec, watch: Watch, log: Path, server: Server) -> None:
        self._store, self._spec, self._watch, self._log, self._server = store, spec, watch, log, server
        # After an edit, Bazel has little to do. Looking ahead would take longer than the work.
        self._looks_ahead = server.analysed != (spec.recipe, spec.source["commit"])
        self.environment = {**command_line.environment(spec, store), MARKER: str(store.folder)}
        self.bazel_version: tuple[int, ...] = ()

    def build(self, resources: Resources, tree: str) -> Path:
        """Run every step on exactly the files of `tree`, and give the wheel. Bazel redoes only what has changed."""
        store = self._store
        if store.temporary.exists():
            remove_path(store.temporary)
        store.temporary.mkdir(mode=0o700)
        self._lay_out(tree)
        write_wrappers(store, self._spec)
        if self._looks_ahead:
            self._probe_compiler()
        self._fetch_bazel()
        self._configure(resources)
        self._settle_hidden_inputs(resources)
        self._server.analysed = (self._spec.recipe, self._spec.source["commit"])
        return self._make_wheel(resources)

    def _lay_out(self, tree: str) -> None:
        try:
            lay_out(self._store, tree)
        except CommandFailed as failure:
            shutil.rmtree(self._store.git, ignore_errors=True)
            remedy = "Run small-ec2-build.yml again, which copies the source anew. Bazel's cache keeps the work done."
            raise Abandoned("unknown", f"{failure} {failure.output}", remedy) from None

    def _settle_hidden_inputs(self, resources: Resources) -> None:
        store, answer = self._store, self._store.temporary / "info"
        command = self._bazel_call(resources).command(["info", "output_base"])
        # It repeats the rc files, which may hold credentials. If it fails, the build does too, and logs the reason.
        self._watch.run(
            "start Bazel", [*command, "--announce_rc"], self.environment, self._log, answer=answer, quiet=True
        )
        said = read_text(answer)
        answer.unlink()
        kept = read_inputs(store)
        inputs = settle_inputs(store, self._spec, self.environment, said, kept)
        output_base = [line for line in said.splitlines() if os.path.isabs(line) and os.path.isdir(line)][-1:]
        # Repository rules have looked at the old compiler and the old venv. Without its marker, each runs again.
        if inputs.digest != kept.digest and output_base and (kept.digest or any(Path(*output_base).glob("external/*"))):
            self._say("The compilers, the processor or the venv's packages are not known to be the same as before.")
            self._run("restart Bazel", self._bazel_call(resources).command(["shutdown"]))
            for marker in Path(*output_base).glob("external/@*.marker"):
                marker.unlink()
            self._looks_ahead = True
        if inputs != kept:
            write_inputs(store, inputs)

    def _probe_compiler(self) -> None:
        if not (self._spec.probe and self._spec.compiler):
            return
        try:
            for command in probe.probe_commands(self._spec, self._store.temporary):
                self._run("probe", command)
        except BuildStepFailed as failure:
            if failure.status < 0:
                raise
            lines = failure.printed.splitlines()[1:] or [str(failure)]
            first_error = next((line for line in lines if re.search("error|cannot", line)), lines[-1])
            raise Abandoned("compile_error", first_error, probe.ADVICE) from None

    def _fetch_bazel(self) -> None:
        with login_environment(self._spec, self._store, self.environment) as environment:
            self._run("fetch Bazel", [self._spec.bazel, "--version"], environment)
        reported = re.findall(r"^bazel \S+", self._log.read_text(errors="replace"), re.MULTILINE)
        self.bazel_version = version_tuple(reported[-1] if reported else "")
        if self._looks_ahead:
            os.sync()  # Neither Bazelisk nor git flushes what it fetched, and each trusts its files after a power cut.

    def _configure(self, resources: Resources) -> None:
        recipe = self._spec.recipe
        if recipe.configure:
            # Its standard input is at end-of-file, so each question without an answer takes its default.
            self._run_script("configure", recipe.configure, resources, recipe.configure_answers, _CONFIGURE_SECONDS)

    def _make_wheel(self, resources: Resources) -> Path:
        store, recipe = self._store, self._spec.recipe
        before = outputs.matching_wheels(store.tree, recipe.wheel_glob)
        if recipe.targets:
            if self._looks_ahead:
                self._look_ahead(resources)
            self._with_download_fixes(lambda: self._run_bazel(resources))
        matches = outputs.matching_wheels(store.tree, recipe.wheel_glob)
        produced = self._produced_by_bazel(before, matches, resources)
        if recipe.package:
            for stale in matches.keys() - produced:
                if store.bazel_root in stale.parents:  # If the step's own call of Bazel wants it, it is made again.
                    stale.unlink()
            self._with_download_fixes(lambda: self._run_script("package", recipe.package, resources))
            before, matches = matches, outputs.matching_wheels(store.tree, recipe.wheel_glob)
            produced = outputs.written_since(before, matches) or [wheel for wheel in produced if wheel in matches]
        return outputs.the_only_wheel(produced, matches, recipe.wheel_glob)

    def _produced_by_bazel(self, before: dict[Path, int], matches: dict[Path, int], resources: Resources) -> list[Path]:
        targets, written = self._spec.recipe.targets, outputs.written_since(before, matches)
        if not (targets and matches) or len(written) == len(matches) == 1:
            return written
        expression = command_line.target_expression(targets)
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
                if not self._fix_download("\n".join([*failure.errors, failure.printed])):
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

    def _bazel_call(self, resources: Resources) -> nested.BazelCall:
        spec, store = self._spec, self._store
        return nested.BazelCall(
            bazel=spec.bazel,
            path=self.environment["PATH"],
            startup_options=command_line.startup_options(spec, resources, store),
            build_options=command_line.build_options(spec, resources, store, self.bazel_version),
            download_options=command_line.download_options(spec, store),
            count_first=self._looks_ahead and not (spec.expected_actions or spec.recipe.targets),
        )

    def _look_ahead(self, resources: Resources) -> None:
        command = command_line.build_command(self._spec, resources, self._store, self.bazel_version)
        self._with_download_fixes(lambda: self._run("analyse", analysis_command(command)))
        os.sync()
        if not self._spec.expected_actions:
            self._run("count", self._own_program("count", *command))

    def _run_bazel(self, resources: Resources) -> None:
        command = command_line.build_command(self._spec, resources, self._store, self.bazel_version)
        self._run("build", command)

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
        nested.install(self._store, self._bazel_call(resources))
        environment = {**self.environment, **(variables or {})}
        environment["PATH"] = f"{self._store.script_bin}{os.pathsep}{environment['PATH']}"
        self._run(step, [in_tree(self._store, word) for word in command], environment, timeout)

    def _run(
        self,
        step: str,
        command: Sequence[str],
        environment: Mapping[str, str] | None = None,
        timeout: float = math.inf,
        output: Path | None = None,
    ) -> None:
        start = self._log.stat().st_size
        try:
            status = self._watch.run(step, command, environment or self.environment, self._log, timeout, output)
            errors = read_errors(self._store) if status else []
        finally:
            if step != "analyse":  # The count reads them.
                events_path(self._store).unlink(missing_ok=True)
        if status != 0:
            printed = read_tail(self._log, min(self._log.stat().st_size - start, 256 * KIB)).decode(errors="replace")
            raise BuildStepFailed(step, status, printed, errors)

    def _say(self, text: str) -> None:
        with self._log.open("ab") as log:
            log.write(os.fsencode(f"headroom: {text}\n"))
