"""What a CUDA build is asked for, validated: configure quietly replaces a bad answer with its own default."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from typing import Any, Iterable, Mapping

from ..errors import Refusal
from ..versions import version_tuple

# NVIDIA's real architectures from Kepler on.
_CAPABILITIES = {35, 37, 50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 88, 89, 90, 100, 101, 103, 110, 120, 121}
# The first CUDA that can compile for a capability, and for each major version of CUDA the oldest that it still can.
_FIRST_CUDA = {89: "11.8", 90: "11.8", 100: "12.8", 101: "12.8", 120: "12.8", 103: "12.9", 121: "12.9"}
_FIRST_CUDA.update({88: "13.0", 110: "13.0"})
_OLDEST_CAPABILITY = {12: 50, 13: 75}
_CAPABILITY = re.compile(r"(?:(sm|compute)_?(\d{2,3})|(\d{1,2})\.(\d))")


@dataclass(frozen=True)
class Cuda:
    capabilities: tuple[str, ...] = ()  # as sm_86 (machine code) or compute_86 (with PTX, for newer GPUs too)
    version: str = ""
    cudnn_version: str = ""
    toolkit: str = ""
    cudnn: str = ""

    @classmethod
    def parse(cls, given: Mapping[str, Any], detected: Iterable[str] = ()) -> Cuda:
        """`detected` is the capability of each GPU of the host."""
        listed = given.get("capabilities") or list(detected)
        words = re.findall(r"[^\s,]+", ",".join(map(str, listed if isinstance(listed, list) else [listed])))
        if not words:
            raise Refusal(
                "cuda_capabilities",
                "This host has no GPU to take a compute capability from. Set tf_cuda_capabilities to those of the "
                "GPUs that the wheel is for: 7.5 for a T4, 8.6 for an A10G, 9.0 for an H100.",
            )
        return cls(
            capabilities=tuple(dict.fromkeys(map(_capability, words))),
            version=_version("tf_cuda_version", given.get("version")),
            cudnn_version=_version("tf_cudnn_version", given.get("cudnn_version")),
            toolkit=given.get("toolkit") or "",
            cudnn=given.get("cudnn") or "",
        )

    def incompatibility(self, default_version: str) -> str | None:
        """Why this CUDA cannot compile for one of the capabilities. None if it can, or if its version is unknown."""
        version = self.version or default_version
        if not version:
            return None
        has = version_tuple(version) or (int(version), 99)  # A bare major version may mean any of its releases.
        for capability in self.capabilities:
            number = int(capability.partition("_")[2])
            first = _FIRST_CUDA.get(number, "0.0")
            if has < version_tuple(first):
                return (
                    f"Compute capability {number / 10} needs CUDA {first} or newer, and this build would use "
                    f'{version}. Set tf_cuda_version to "{first}.0" or later, with a release that offers it, '
                    "or take that capability out of tf_cuda_capabilities."
                )
            if number < _OLDEST_CAPABILITY.get(has[0], 0):
                return (
                    f"CUDA {version} no longer compiles for compute capability {number / 10}. Take it out of "
                    "tf_cuda_capabilities, or build with an older CUDA (TensorFlow 2.14 is the last for CUDA 11)."
                )
        return None

    @property
    def is_for_blackwell(self) -> bool:
        """Or for a later GPU."""
        return any(int(capability.partition("_")[2]) >= 100 for capability in self.capabilities)

    @property
    def library_folders(self) -> list[str]:
        """Where a local toolkit and cuDNN may keep their libraries."""
        below = ((self.toolkit, ("lib64", "extras/CUPTI/lib64")), (self.cudnn, ("lib64", "lib")))
        return list(dict.fromkeys(os.path.join(top, name) for top, names in below if top for name in names))


def _capability(word: str) -> str:
    match = _CAPABILITY.fullmatch(word.lower())
    number = int(match[2] or match[3] + match[4]) if match else 0
    if not match or number not in _CAPABILITIES:
        raise Refusal(
            "cuda_capabilities",
            f"{word[:40]!r} is not a compute capability that TensorFlow builds for. Write it like 8.6 or sm_86; "
            "`nvidia-smi --query-gpu=compute_cap --format=csv` shows a GPU's.",
        )
    return f"{match[1] or 'compute'}_{number}"


def _version(setting: str, value: object) -> str:
    if value is None or value == "":
        return ""
    if isinstance(value, float) or not re.fullmatch(r"\d+(\.\d+){0,2}", str(value)):
        raise Refusal("cuda_version", f'{setting} is {value}. Write a version as quoted text, such as "12.5.1".')
    return str(value)
