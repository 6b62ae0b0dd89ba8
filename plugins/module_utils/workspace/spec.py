"""What to build, and with how much. The module writes it, and the supervisor reads it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Mapping

from ..stored import from_stored

FORMAT = 3


@dataclass(frozen=True)
class Download:
    """An archive to put in the distdir, if one of the URLs has exactly these bytes."""

    name: str
    sha256: str
    urls: list[str]
    advice: str = ""  # for when none has


@dataclass(frozen=True)
class Recipe:
    """All that decides the result, beside the source."""

    targets: list[str]
    wheel_glob: str
    python: str
    flags: list[str] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)
    configure: list[str] = field(default_factory=list)
    configure_answers: dict[str, str] = field(default_factory=dict)
    package: list[str] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)
    command: list[str] = field(default_factory=list)  # that builds in place of Bazel
    outputs: list[str] = field(default_factory=list)  # globs
    test_targets: list[str] = field(default_factory=list)
    cross: str = ""  # the architecture to build for, if it is not the builder's


@dataclass(frozen=True)
class Resources:
    """Sizes are bytes. A retry changes these and nothing else."""

    jobs: int
    memory_limit: int
    ram_budget: int
    heap: int
    compile_memory: int


@dataclass(frozen=True)
class Spec:
    recipe: Recipe
    resources: Resources
    bazel: str
    supervisor_python: str = ""
    fixed: dict[str, Any] = field(default_factory=dict)  # what the user set of the resources, for sizing them anew
    slurm_options: list[str] = field(default_factory=list)
    access: dict[str, str] = field(default_factory=dict)  # environment that leaves the wheel alone: proxies, mirrors
    cache_flags: list[str] = field(default_factory=list)
    remote_jobs: int = 0
    credentials: str = ""  # the text of an rc file
    distdir: str = ""
    downloads: list[Download] = field(default_factory=list)
    governor: bool = True
    max_attempts: int = 6
    min_free_disk: int = 0
    compiler: str = ""  # empty where the source or Bazel chooses it
    probe: bool = False  # whether to try that compiler first
    workarounds: list[str] = field(default_factory=list)  # flags that only let the build finish
    mirror_credentials: str = ""  # USER:PASSWORD, percent-encoded, for the mirror in `access`
    machine: dict[str, int] = field(default_factory=dict)  # the `cpus` and the `ram` that the resources were sized for
    delivery: dict[str, Any] = field(default_factory=dict)  # the variables for verifying the wheel, for any controller
    asked: dict[str, Any] = field(default_factory=dict)  # the settings that decide the wheel, as they were given
    source: dict[str, Any] = field(default_factory=dict)  # that section of the manifest
    hermetic: list[str] = field(default_factory=list)  # which of `compiler` and `python` the source pins for itself
    secrets: list[str] = field(default_factory=list)  # to mask in whatever is shown of the log
    cpu_flags: list[str] = field(default_factory=list)  # to add to every call of a compiler
    code: str = ""  # the identity of the collection's code
    keep_warm: int = 0  # seconds for which Bazel's server waits for the next build
    format: int = FORMAT

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Spec:
        nested = {
            "recipe": Recipe(**data["recipe"]),
            "resources": Resources(**data["resources"]),
            "downloads": [Download(**download) for download in data["downloads"]],
        }
        return from_stored(cls, {**data, **nested})
