"""What to launch, decided before any money is spent. Nothing here calls AWS."""

from __future__ import annotations

import ipaddress
import re
from dataclasses import dataclass, replace
from typing import Any, Iterable, Mapping, Sequence

from ..errors import Refusal
from ..host.facts import Facts, Place, Python
from ..plan.asked import plan_options
from ..plan.options import PlanOptions
from ..plan.plan import BuildPlan, make_plan
from ..settings.options import as_variables
from ..settings.reading import read_settings
from ..sizes import GIB, whole_gib
from ..tensorflow.releases import NEWEST, TENSORFLOW_RECIPES
from .catalog import InstanceType

PYTHON_OF_UBUNTU = {"26.04": "3.14", "24.04": "3.12", "22.04": "3.10"}  # The LTS releases, newest first.
_SYSTEM_DISK = 8 * GIB
_FRESH_SYSTEM = 4 * GIB  # Ubuntu's files and boot partitions, and the filesystem's own use
_DISK_MARGIN = 1.1  # for the filesystem's own use, and for swap that a retry adds
_RAM_LEFT_BY_KERNEL = 0.94
_FLAGS_OF_ARCHITECTURE = {
    "arm64": r"-m(cpu|tune)=(neoverse|cortex-a|ampere)|-march=armv[89]|mkl_aarch64",
    "x86_64": r"-m(avx|sse|fma)|-march=(x86-64|znver|\w*(well|lake|bridge|rapids))|config=avx",
}
_CROSS_COMPILING = r"--(cpu|platforms|crosstool_top)[= ]|config=(elinux|android|cross_compile)"
_PRIVATE_NETWORKS = tuple(
    map(ipaddress.IPv4Network, ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10"))
)
_MOST_TAGS = 40  # EC2 allows 50, and some are ours.
_MOST_RANGES = 60  # EC2's default quota of rules in a group


@dataclass(frozen=True)
class Sizing:
    volume_gib: int
    advice: str


def read_options(given: Mapping[str, Any], has_gpu: bool = False) -> PlanOptions:
    """The build's own request. Any one capability serves for a GPU whose own is not known yet."""
    settings = read_settings(as_variables(given))
    options = plan_options(settings, ["7.5"] if has_gpu else [])
    is_upstream = options.recipe in TENSORFLOW_RECIPES and not (
        options.from_folder or "tf_source_repo" in settings.given
    )
    if is_upstream and re.match(r"[vr]\d+\.\d", options.ref) and not options.release:
        raise Refusal(
            "unsupported_release",
            f"TensorFlow {options.ref} is newer than {NEWEST.name}, the last release that this collection knows, so no "
            "machine can be chosen for it. Check tf_source_ref, or upgrade the collection.",
        )
    return replace(options, earlier_cpu_hours=given.get("earlier_cpu_hours"))


def choose_architecture(wanted: str, given: Mapping[str, Any]) -> str:
    """As EC2 spells it. The build's flags decide, where they name a processor."""
    settings = read_settings(as_variables(given))
    flags = " ".join([settings.cpu_flags, *settings.build_flags])
    needed = next((name for name, pattern in _FLAGS_OF_ARCHITECTURE.items() if re.search(pattern, flags)), None)
    needed = None if re.search(_CROSS_COMPILING, flags) else needed
    if settings.target_arch != "auto":  # On a machine of that kind, the result is checked without emulation.
        return settings.target_arch.replace("aarch64", "arm64") if wanted == "auto" else wanted
    if needed and wanted not in ("auto", needed):
        raise Refusal(
            "other_architecture",
            f"The build's flags are for {needed}, and the instance would be {wanted}. Nothing was changed. Leave out "
            "tf_ec2_type and tf_ec2_architecture, or choose a type of that architecture.",
        )
    return (needed or "x86_64") if wanted == "auto" else wanted


def options_for(kind: InstanceType, given: Mapping[str, Any], has_own_image: bool) -> PlanOptions:
    """Refuses a type that the user has named, and that does not suit the build."""
    choose_architecture(kind.architecture, given)
    options = read_options(given, kind.has_gpu)
    if kind.has_gpu and not (has_own_image and (options.cuda or options.recipe == "custom")):
        why = "this build is not for CUDA" if has_own_image else "Ubuntu's own image has no NVIDIA driver"
        raise Refusal(
            "unused_gpu",
            f"The GPU of {kind.name} would be billed and not used, since {why}. Nothing was changed. A CUDA build "
            "needs no GPU: leave out tf_ec2_type, and set tf_cuda_capabilities. To check the wheel on a GPU, set "
            "tf_cuda, and set tf_ec2_image to an image with the driver.",
        )
    return options


def choose_ubuntu(wanted: str, options: PlanOptions) -> str:
    """The newest LTS whose own Python the release supports. A custom recipe goes by the default release."""
    if wanted == "auto":
        release = (options if options.recipe in TENSORFLOW_RECIPES else PlanOptions()).release or NEWEST
        return next(ubuntu for ubuntu, python in PYTHON_OF_UBUNTU.items() if release.supports_python(python))
    if wanted not in PYTHON_OF_UBUNTU:
        known = ", ".join(PYTHON_OF_UBUNTU)
        raise Refusal("unknown_ubuntu", f"tf_ec2_ubuntu is {wanted!r}. Give auto or one of {known}; or tf_ec2_image.")
    return wanted


def size_up(kind: InstanceType, options: PlanOptions, ubuntu: str = "auto", volume_gib: int = 0) -> Sizing:
    """Refuses a host on which the build's own plan would stop."""
    plan = plan_for_type(kind, options, ubuntu, volume_gib)
    if plan.blockers:
        enough = volume_for(plan)
        hint = f" tf_ec2_volume_gib should be {enough}, or 0." if 0 < volume_gib < enough else ""
        raise Refusal("cannot_build", f"On {kind.name}: {' '.join(plan.blockers)}{hint} Nothing was changed.")
    return Sizing(volume_gib or volume_for(plan), plan.advice)


def volume_for(plan: BuildPlan) -> int:
    return whole_gib((plan.disk_needed.value + plan.swap.total) * _DISK_MARGIN + _SYSTEM_DISK) // GIB


def plan_for_type(kind: InstanceType, options: PlanOptions, ubuntu: str = "auto", volume_gib: int = 0) -> BuildPlan:
    """The build's own plan for the host as it will be. Without `volume_gib`, the disk is taken to be large enough."""
    disk = Place("/", "ext4", device=0, free=max(0, volume_gib * GIB - _FRESH_SYSTEM) if volume_gib else 2**62)
    brings_python = options.python != "python3"
    python = Python("python3", PYTHON_OF_UBUNTU[choose_ubuntu("auto" if brings_python else ubuntu, options)])
    facts = Facts(
        user="ubuntu",
        kernel="",
        architecture="aarch64" if kind.architecture == "arm64" else kind.architecture,
        os_id="ubuntu",
        os_name="Ubuntu",
        glibc="",
        python=python,
        pythons=(python,),
        cpus=kind.cpus,
        cpu_flags=(),
        ram=int(kind.ram * _RAM_LEFT_BY_KERNEL),
        cgroup_memory_limit=None,
        cgroup_swap_limit=None,
        swap_areas=(),
        swap_path="/swapfile",
        swap_paths_taken=(),
        work=disk,
        work_used=0,
        temporary=disk,
        swap_folder=disk,
        compilers={},
        gpus=(),
        container=None,
        instance_type=kind.name,
    )
    return make_plan(facts, options)


def parse_tags(given: Mapping[str, Any]) -> dict[str, str]:
    tags = {str(key): str(value) for key, value in given.items()}
    for key, value in tags.items():
        if key.lower().startswith(("aws:", "headroom:")) or not 0 < len(key) <= 128 or len(value) > 256:
            raise Refusal(
                "invalid_tag",
                f"tf_ec2_tags has {key[:40]!r}. A key has up to 128 characters and does not start with aws: or "
                "headroom:, and a value has up to 256.",
            )
    if len(tags) > _MOST_TAGS:
        raise Refusal("invalid_tag", f"tf_ec2_tags has {len(tags)} tags. Give at most {_MOST_TAGS}.")
    return tags


def comes_from_the_internet(ranges: Iterable[str]) -> bool:
    private = list(map(ipaddress.IPv4Network, _PRIVATE_NETWORKS))
    return not any(ipaddress.IPv4Network(given).subnet_of(network) for given in ranges for network in private)


def cpu_credits(kind: InstanceType, wanted: str | None) -> str | None:
    if kind.burstable and not wanted:
        raise Refusal(
            "choose_credits",
            f"{kind.name} is burstable, and a build is hours at full load. Set tf_ec2_cpu_credits to standard "
            "(throttled once its credits are spent) or unlimited (full speed, billed extra), or choose a type such "
            "as m7i.large. Nothing was changed.",
        )
    return wanted if kind.burstable else None


def parse_ranges(given: Sequence[str]) -> set[str]:
    words = [word for item in given for word in re.split(r"[,\s]+", item) if word]
    if not 1 <= len(words) <= _MOST_RANGES:
        raise Refusal(
            "ssh_range", f"Set tf_ec2_ssh_from to where you connect from, such as 203.0.113.7/32 (1 to {_MOST_RANGES})."
        )
    try:
        networks = [ipaddress.IPv4Network(word) for word in words]
    except ValueError as error:
        raise Refusal("ssh_range", f"tf_ec2_ssh_from: {error}. Give an IPv4 address or range.") from None
    if any(network.prefixlen == 0 for network in networks):
        raise Refusal("ssh_range", "tf_ec2_ssh_from is the whole internet. Give your own address or range.")
    return set(map(str, networks))
