"""The folder beside a workspace that holds everything about its one build."""

from __future__ import annotations

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, Mapping

from ..errors import Refusal
from ..host import slurm
from ..locking import is_locked
from ..stored import read_json, write_json
from ..system.durable import replace_file
from ..system.text import read_text
from .marks import is_vacant
from .record import FORMAT, Record, Sample, parse_samples
from .spec import FORMAT as SPEC_FORMAT
from .spec import Spec

SUFFIX = ".build"
MANIFEST_FORMAT = 1


class Store:
    def __init__(self, workspace: Path) -> None:
        self.workspace = workspace
        self.folder = workspace.with_name(workspace.name + SUFFIX)
        # Every step runs here. Beside the checkout, a path such as ../library leads where it does from there.
        self.tree = workspace.with_name(workspace.name + ".tree")
        self.tree_mark = self.tree / ".git" / "headroom-tree-1"
        self.git = self.folder / "git"  # holds the files of which the tree is made
        self.patch = self.folder / "source.patch"
        self.next_patch = self.folder / "next-source.patch"  # of a request that may still be refused
        self.record = self.folder / "record.json"
        self.spec = self.folder / "spec.json"
        self.credentials = self.folder / "remote.bazelrc"
        self.manifest = self.folder / "manifest.json"
        self.samples = self.folder / "samples.jsonl"
        self.program = self.folder / "supervisor.pyz"
        self.supervisor_log = self.folder / "supervisor.log"
        self.ballast = self.folder / "ballast"  # given up so that the record can be written on a full disk
        self.run_lock = self.folder / "run.lock"  # held for as long as the supervisor, or its clean-up, lives
        self.warm = self.folder / "warm"  # there while the supervisor waits for another build; removing it wakes it
        self.control_lock = self.folder / "control.lock"  # held by a module while it decides and acts
        self.submitted = self.folder / "submitted"  # there if the latest build was handed to Slurm
        self.job_name = f"headroom-build-{hashlib.sha256(os.fsencode(self.folder)).hexdigest()[:12]}"
        self.wheels = self.folder / "wheel"  # and the archive of outputs
        self.temporary = self.folder / "tmp"
        self.bazel_root = self.folder / "bazel"
        self.bazelisk_home = self.folder / "bazelisk"
        self.distdir = self.folder / "distdir"
        self.inputs = self.folder / "inputs.json"
        self.peaks = self.folder / "peaks.json"
        self.compilers = self.folder / "compilers"
        self.compiler_cache = self.folder / "ccache"
        self.compiles = self.folder / "compiles"  # the processor flags of each compile of a build command
        self.helpers = self.folder / "helpers"  # packages that the supervisor needs and its Python lacks
        self.trust_store = self.folder / "authorities.jks"
        self.script_bin = self.temporary / "headroom-bin"  # first on the PATH of configure and the package step
        self.mark = self.folder / "headroom-build-1"

    @classmethod
    def of_folder(cls, folder: Path) -> Store:
        return cls(folder.with_name(folder.name[: -len(SUFFIX)]))

    @property
    def is_ours(self) -> bool:
        # Nobody else makes files of these names.
        return any(path.exists() for path in (self.mark, self.control_lock, self.run_lock))

    @property
    def caches(self) -> tuple[Path, ...]:
        """The folders on which no result depends."""
        downloads = (self.bazelisk_home, self.distdir, self.helpers)
        return (self.git, self.compilers, self.compiler_cache, self.temporary, *downloads)

    @property
    def has_earlier_work(self) -> bool:
        return self.bazel_root.exists() or self.compiles.exists()

    def require_available(self) -> None:
        for folder, is_ours in ((self.folder, self.is_ours), (self.tree, self.tree_mark.exists())):
            if not (is_ours or is_vacant(folder)):
                raise Refusal(
                    "name_taken",
                    f"The build needs the folder {folder}, which exists and which headroom did not make. It was left "
                    "alone. Move it, or choose another tf_checkout_dir.",
                )

    def create(self) -> None:
        self.require_available()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.mark.touch()

    def log(self, attempt: int) -> Path:
        return self.folder / f"attempt-{attempt}.log"

    def is_running(self) -> bool:
        # A lock may not show from one node of a cluster to another, and a queued job holds none.
        return (is_locked(self.run_lock) and not self.warm.exists()) or bool(self.slurm_state())

    def slurm_state(self) -> str:
        return slurm.job_state(self.job_name) if self.submitted.exists() else ""

    def read_record(self) -> Record | None:
        if not self.record.exists():
            return None
        try:
            return Record.from_dict(read_json(self.record, FORMAT))
        except (ValueError, KeyError, TypeError) as error:
            raise Refusal(
                "damaged_record",
                f"{self.record} is damaged ({error}). Delete it and run again; Bazel's cache keeps the work done.",
            ) from None

    def write_record(self, record: Record) -> None:
        write_json(self.record, asdict(record))

    def read_spec(self) -> Spec:
        try:
            return Spec.from_dict(read_json(self.spec, SPEC_FORMAT))
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise Refusal(
                "damaged_record",
                f"{self.spec} is missing or damaged ({error}). Run small-ec2-build.yml with the build's settings; "
                "Bazel's cache keeps the work done.",
            ) from None

    def secrets(self) -> list[str]:
        with suppress(Refusal):
            return self.read_spec().secrets
        return []

    def read_manifest(self) -> dict[str, Any] | None:
        """None if it is missing or damaged."""
        with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
            manifest = read_json(self.manifest, MANIFEST_FORMAT)
            if main_file(manifest)["sha256"]:
                return manifest
        return None

    def write_spec(self, spec: Spec) -> None:
        write_json(self.spec, asdict(spec), mode=0o600)  # Its environment may hold credentials.
        if spec.credentials:
            replace_file(str(self.credentials), spec.credentials.encode(), mode=0o600)
        else:
            self.credentials.unlink(missing_ok=True)

    def add_sample(self, sample: Sample) -> None:
        # The newline comes first, to close a line that a power cut left open. A full disk is noticed elsewhere.
        with suppress(OSError), self.samples.open("a") as file:
            file.write("\n" + json.dumps(asdict(sample)))

    def read_samples(self) -> list[Sample]:
        return parse_samples(read_text(self.samples))

    def clear_history(self) -> None:
        for path in (self.samples, *self.folder.glob("attempt-*.log")):
            with suppress(FileNotFoundError):
                os.unlink(path)


def delivered_files(manifest: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The sections `wheel` and `outputs`, as far as the build has them. Each names one file."""
    return [manifest[name] for name in ("wheel", "outputs") if manifest.get(name)]


def main_file(manifest: Mapping[str, Any]) -> dict[str, Any]:
    """The one after which the manifest, the report and the patch are named."""
    return dict(manifest["wheel"] or manifest["outputs"])


def kept_beside(wheel: Path, kind: str) -> Path:
    """The `patch` or the `samples` of the build that made this wheel."""
    return wheel.with_name(f"{wheel.name}.{kind}")
