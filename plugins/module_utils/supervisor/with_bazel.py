"""One attempt with Bazel. Its steps go cheapest first, so that what can fail in minutes does not fail after hours."""

from __future__ import annotations

import math
import os
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Mapping, Sequence

from ..bazel import command_line, distfiles, events, nested
from ..bazel.action_graph import analysis_command
from ..bazel.compiles import read_compiles
from ..bazel.cross import write_toolchain
from ..bazel.hidden_inputs import settle_inputs
from ..bazel.mirror import login_environment
from ..bazel.trust_store import host_authorities, java_key_store
from ..host.cpu import Compile
from ..system.durable import replace_file
from ..system.text import read_text
from ..versions import dotted, version_tuple
from ..workspace.inputs import read_inputs, write_inputs
from . import outputs, probe
from .outputs import Made
from .steps import CONFIGURE_SECONDS, BuildStepFailed, Steps
from .watch import Abandoned
from .wrappers import write_wrappers

_TESTS_FAILED, _NO_TESTS = 3, 4  # Bazel's exit codes


@dataclass
class Server:
    """What is known of the Bazel server that an earlier build has left running."""

    analysed: object = None  # the recipe and the commit


class BazelBuild:
    def __init__(self, steps: Steps, server: Server) -> None:
        self._steps, self._store, self._spec, self._server = steps, steps.store, steps.spec, server
        # After an edit, Bazel has little to do. Looking ahead would take longer than the work.
        self._looks_ahead = server.analysed != (self._spec.recipe, self._spec.source["commit"])
        self._version: tuple[int, ...] = ()

    def build(self, tree: str) -> Made:
        """Run every step on exactly the files of `tree`. Bazel redoes only what has changed."""
        store, recipe = self._store, self._spec.recipe
        self._steps.lay_out(tree)
        outputs.backdate_compiled(path for path in outputs.wanted_files(store, recipe) if store.tree in path.parents)
        write_wrappers(store, self._spec)
        if recipe.cross:
            write_toolchain(store.tree, recipe.cross, self._steps.environment)
        if self._looks_ahead:
            self._probe_compiler()
        self._fetch_bazel()
        if recipe.configure:
            self._run_script("configure", recipe.configure, recipe.configure_answers, CONFIGURE_SECONDS)
        self._settle_hidden_inputs()
        self._server.analysed = (recipe, self._spec.source["commit"])

        leftovers = outputs.Leftovers(store, recipe)
        if recipe.targets and self._looks_ahead:
            self._look_ahead()
        if recipe.test_targets:
            self._test()
        if recipe.targets:
            self._until_no_leftover(self._build, leftovers)
        packaged_since = outputs.now_on_disk(store)
        if recipe.package:
            self._until_no_leftover(lambda: self._run_script("package", recipe.package), leftovers)
        wheel, members = outputs.collect(store, self._spec, leftovers.removed, packaged_since)
        return Made(wheel, members, self._compiles, dotted(self._version))

    def _until_no_leftover(self, step: Callable[[], None], leftovers: outputs.Leftovers) -> None:
        """A file that may be stale is removed. If it belongs to this build, Bazel then makes it again."""
        self._with_download_fixes(step)
        if leftovers.remove(nested.read_builds(self._store)[1]):
            self._with_download_fixes(step)

    def _build(self) -> None:
        self._run_bazel(
            "build", self._build_command(), then=lambda: nested.note_build(self._store, self._build_command())
        )

    def _test(self) -> None:
        """The build comes first, as it does for the line of progress, and again afterwards in case of other flags."""
        if self._spec.recipe.targets:
            self._with_download_fixes(self._build)
        options = ["--test_output=errors", *events.event_options(self._store)]
        command = self._bazel_call().command(["test", *options, "--", *self._spec.recipe.test_targets])
        self._with_download_fixes(lambda: self._run_bazel("test", command))

    def _compiles(self) -> set[Compile]:
        found, answer = set(), self._store.temporary / "compiles"
        for query in nested.read_builds(self._store)[0]:
            with suppress(BuildStepFailed):  # The flags of the settings then stand for them.
                self._steps.run("read the compilers' flags", query, answer=answer)
                with answer.open(errors="replace") as lines:
                    found |= read_compiles(lines)
            answer.unlink()
        return {each._replace(flags=(*self._spec.cpu_flags, *each.flags)) for each in found}

    def _settle_hidden_inputs(self) -> None:
        store, steps, answer = self._store, self._steps, self._store.temporary / "info"
        command = self._bazel_call().command(["info", "output_base", "--announce_rc"])
        # It repeats the rc files, which may hold credentials. If it fails, the build does too, and logs the reason.
        steps.watch.run("start Bazel", command, steps.environment, steps.log, answer=answer, quiet=True)
        said = read_text(answer)
        answer.unlink()
        kept = read_inputs(store)
        inputs = settle_inputs(store, self._spec, steps.environment, said, kept)
        output_base = [line for line in said.splitlines() if os.path.isabs(line) and os.path.isdir(line)][-1:]
        # Repository rules have looked at the old compiler and the old venv. Without its marker, each runs again.
        if inputs.digest != kept.digest and output_base and (kept.digest or any(Path(*output_base).glob("external/*"))):
            steps.say("The compilers, the processor or the venv's packages are not known to be the same as before.")
            steps.run("restart Bazel", self._bazel_call().command(["shutdown"]))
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
                self._steps.run("probe", command)
        except BuildStepFailed as failure:
            if failure.status < 0:
                raise
            lines = failure.printed.splitlines()[1:] or [str(failure)]
            first_error = next((line for line in lines if re.search("error|cannot", line)), lines[-1])
            raise Abandoned("compile_error", first_error, probe.ADVICE) from None

    def _fetch_bazel(self) -> None:
        with login_environment(self._spec, self._store, self._steps.environment) as environment:
            self._steps.run("fetch Bazel", [self._spec.bazel, "--version"], environment)
        reported = re.findall(r"^bazel \S+", read_text(self._steps.log), re.MULTILINE)
        self._version = version_tuple(reported[-1] if reported else "")
        if self._looks_ahead:
            os.sync()  # Neither Bazelisk nor git flushes what it fetched, and each trusts its files after a power cut.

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
            trusted = java_key_store(host_authorities(self._steps.environment))
            if not store.trust_store.exists() or store.trust_store.read_bytes() != trusted:
                self._steps.say("Bazel does not trust a server's certificate, so it now gets this host's authorities.")
                replace_file(str(store.trust_store), trusted)
                self._steps.run("restart Bazel", self._bazel_call().command(["shutdown"]))
                return True
        for number, download in enumerate(self._spec.downloads):
            failed = re.search(rf"Error downloading .*{re.escape(download.name)}.*", output)
            if failed and not (store.distdir / download.name).exists():
                try:
                    self._steps.run("download", self._own_program("download", str(number)))
                except BuildStepFailed as failure:
                    advice = download.advice if failure.status == distfiles.NOWHERE else ""
                    cause = "disk_full" if "No space left" in failure.printed else "download"
                    raise Abandoned(cause, " ".join(failure.printed.splitlines()[1:]), advice) from None
                return True
        return False

    def _bazel_call(self) -> nested.BazelCall:
        spec, store = self._spec, self._store
        return nested.BazelCall(
            bazel=spec.bazel,
            path=self._steps.environment["PATH"],
            startup_options=command_line.startup_options(spec, spec.resources, store),
            build_options=command_line.build_options(spec, spec.resources, store, self._version),
            download_options=command_line.download_options(spec, store),
            count_first=self._looks_ahead and not spec.recipe.targets,
        )

    def _build_command(self) -> list[str]:
        return command_line.build_command(self._spec, self._spec.resources, self._store, self._version)

    def _look_ahead(self) -> None:
        def count() -> None:
            os.sync()
            self._steps.run("count", self._own_program("count", *self._build_command()))

        self._with_download_fixes(
            lambda: self._run_bazel("analyse", analysis_command(self._build_command()), then=count)
        )

    def _own_program(self, *arguments: str) -> list[str]:
        return [sys.executable, "-I", str(self._store.program), *arguments]

    def _run_script(
        self, step: str, command: Sequence[str], variables: Mapping[str, str] | None = None, timeout: float = math.inf
    ) -> None:
        nested.install(self._store, self._bazel_call())
        variables = dict(variables or {})
        path = f"{self._store.script_bin}{os.pathsep}{variables.get('PATH', self._steps.environment['PATH'])}"
        try:
            self._steps.run(step, self._steps.in_tree(command), {**variables, "PATH": path}, timeout)
        except BuildStepFailed as failure:
            failure.errors = events.read_errors(self._store)
            raise
        finally:
            events.events_path(self._store).unlink(missing_ok=True)

    def _run_bazel(self, step: str, command: Sequence[str], then: Callable[[], None] = lambda: None) -> None:
        """`then` may read the events."""
        try:
            self._steps.run(step, command)
            then()
        except BuildStepFailed as failure:
            failure.is_bazels, failure.errors = failure.step == step, events.read_errors(self._store)
            if step == "test" and failure.status in (_TESTS_FAILED, _NO_TESTS):
                failed = ", ".join(events.failed_tests(self._store)[:10])
                fact = f"These tests failed: {failed}." if failed else "tf_test_targets names no test."
                raise Abandoned("test_failed", fact) from None
            raise
        finally:
            events.events_path(self._store).unlink(missing_ok=True)
