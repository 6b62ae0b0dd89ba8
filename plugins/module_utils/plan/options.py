"""What the plan is asked for: a recipe, its estimated appetite, and the user's overrides."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..sizes import GIB, MIB
from ..tensorflow.cuda import Cuda
from ..tensorflow.libraries import LIBRARIES
from ..tensorflow.releases import TENSORFLOW_RECIPES, Release, downloads_compiler, release_of


@dataclass(frozen=True)
class Estimates:
    job_memory: int  # an ordinary compile
    compile_memory: int  # the heaviest compile
    link_memory: int  # the heaviest step that runs alone
    least_heap: int
    most_heap: int
    disk_needed: int
    heap_filled: float = 1  # the share of its heap that Bazel really uses


# docs/plan.md says how each follows from what was measured.
ESTIMATES = {
    "tensorflow": Estimates(512 * MIB, 3 * GIB, 8 * GIB, 1 * GIB, 1 * GIB, 50 * GIB),
    "tflite": Estimates(320 * MIB, 512 * MIB, 512 * MIB, 512 * MIB, 2 * GIB, 8 * GIB, heap_filled=0.5),
    "custom": Estimates(256 * MIB, 1 * GIB, 0, 256 * MIB, 2 * GIB, 4 * GIB),
}
_LINK_WITH_LLD = 2 * GIB  # The table has the figure for the GNU linkers.
_DISK_FOR_CUDA = 25 * GIB
_WHEELS = {"tensorflow": "TensorFlow", "tflite": "TensorFlow Lite"}


@dataclass(frozen=True)
class PlanOptions:
    """None leaves a number to the plan."""

    recipe: str = "tensorflow"
    ref: str = "v2.21.0"
    python: str = "python3"
    root: bool = True
    own_bazel: bool = False
    own_compiler: bool = False
    slurm: bool = False
    cuda: Cuda | None = None
    swap: str | int = "auto"  # or "never", or bytes
    jobs: int | None = None
    remote_jobs: int = 0
    memory_limit: int | None = None
    ram_budget: int | None = None
    heap: int | None = None
    disk_needed: int | None = None
    job_memory: int | None = None
    compile_memory: int | None = None
    link_memory: int | None = None
    from_folder: bool = False  # `ref` then says nothing
    version: str = ""  # as the source itself states it, once that has been read
    targets: tuple[str, ...] = ()
    earlier_cpu_hours: float | None = None
    debug: bool = False  # with debugging information
    command: tuple[str, ...] = ()  # that builds in place of Bazel
    target_arch: str = "auto"

    @property
    def kind_of_work(self) -> str:
        """The recipe whose estimates hold for this one."""
        return TENSORFLOW_RECIPES.get(self.recipe, self.recipe)

    @property
    def release(self) -> Release | None:
        if self.recipe not in TENSORFLOW_RECIPES or (self.from_folder and not self.version):
            return None
        return release_of(self.version or self.ref)

    @property
    def has_hermetic_compiler(self) -> bool:
        return self.release is not None and downloads_compiler(self.release.hermetic_compiler, self.own_compiler)

    @property
    def product(self) -> str:
        """What will be built, in words."""
        source = "from your folder" if self.from_folder else f"at {self.ref}"
        source += "" if self.target_arch == "auto" else f", for {self.target_arch}"
        if self.recipe == "custom":
            return f"Your own recipe: {' '.join(self.command or self.targets) or 'its package command'} {source}"
        name = LIBRARIES[self.recipe].title if self.recipe in LIBRARIES else _WHEELS[self.recipe]
        return f"{name} {source}, for {'CUDA' if self.cuda else 'the CPU'}{', for debugging' if self.debug else ''}"

    @property
    def estimates(self) -> Estimates:
        usual = ESTIMATES[self.kind_of_work]
        # Only a compiler that Bazel downloads is sure to bring lld.
        if self.has_hermetic_compiler and not (self.debug or self.cuda):
            usual = replace(usual, link_memory=min(usual.link_memory, _LINK_WITH_LLD))
        if self.recipe in TENSORFLOW_RECIPES and self.debug:
            usual = replace(usual, disk_needed=usual.disk_needed * 3, link_memory=usual.link_memory * 2)
        if self.cuda:
            usual = replace(usual, disk_needed=usual.disk_needed + _DISK_FOR_CUDA)
        if self.remote_jobs:  # The heavy steps are the workers'.
            usual = replace(usual, compile_memory=usual.job_memory, link_memory=0)
        return Estimates(
            job_memory=self.job_memory or usual.job_memory,
            compile_memory=self.compile_memory or usual.compile_memory,
            link_memory=self.link_memory or usual.link_memory,
            least_heap=usual.least_heap,
            most_heap=usual.most_heap,
            disk_needed=self.disk_needed or usual.disk_needed,
            heap_filled=1 if self.heap else usual.heap_filled,  # Whoever sets a heap needs it.
        )
