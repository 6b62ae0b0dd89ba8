"""Whether a GPU on the builder could run what is about to be built. A driver is only ever looked at."""

from __future__ import annotations

from typing import Iterator

from ..host.facts import Facts
from ..versions import version_tuple
from .options import PlanOptions

# The oldest drivers for CUDA 11.8 (TensorFlow up to 2.14) and for CUDA 12.
_LEAST_DRIVER = {11: "450.80.02", 12: "525.60.13"}
_NEEDED_DEVICES = ("/dev/nvidiactl", "/dev/nvidia-uvm")


def gpu_blockers(facts: Facts, options: PlanOptions) -> Iterator[str]:
    """What would fail the build or its verification, hours from now."""
    if options.cuda is None:
        return
    by_release = options.release.cuda if options.release else ""
    # The version of a local toolkit is asked of it when the build starts.
    if problem := options.cuda.incompatibility("" if options.cuda.toolkit else by_release):
        yield problem
    if not facts.gpus:
        return
    major = int((options.cuda.version or by_release or "12").partition(".")[0])
    least, driver = _LEAST_DRIVER[min(max(major, 11), 12)], facts.gpus[0].driver
    if version_tuple(driver) < version_tuple(least):
        yield (
            f"The NVIDIA driver is {driver}, and CUDA {major} needs {least} or newer. Upgrade it with your "
            "distribution's packages and reboot; the playbooks never touch a driver."
        )
    missing = [device for device in _NEEDED_DEVICES if device not in facts.gpu_devices]
    if missing:
        yield f"{' and '.join(missing)} is missing, so CUDA cannot start. {_device_advice(facts)}"


def gpu_notes(facts: Facts, options: PlanOptions) -> Iterator[str]:
    if options.cuda is None:
        return
    yield f"CUDA build for {', '.join(options.cuda.capabilities)}."
    if facts.gpus:
        return
    yield "No GPU is usable here, so the wheel will be verified on the CPU alone."
    if facts.gpu_driver:
        yield f"The NVIDIA driver {facts.gpu_driver} is loaded, but nvidia-smi lists no GPU. {_device_advice(facts)}"


def _device_advice(facts: Facts) -> str:
    if facts.container:
        return "Start the container with `--gpus all`, after `sudo nvidia-modprobe -u -c=0` on its host."
    return "Run `sudo nvidia-modprobe -u -c=0`."
