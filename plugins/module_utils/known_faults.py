"""The known faults of TensorFlow's source with some compilers. The recipe avoids them, and the diagnosis names them.

TF#N is an issue of tensorflow/tensorflow.
"""

from __future__ import annotations

from typing import NamedTuple


def with_host_twin(flag: str) -> list[str]:
    """Bazel builds its own tools from the same code, but with options of their own."""
    if flag.startswith(("--copt=", "--conlyopt=", "--cxxopt=", "--linkopt=")):
        return [flag, flag.replace("--", "--host_", 1)]
    return [flag]


class Fault(NamedTuple):
    flag: str  # empty where no flag helps
    reason: str

    @property
    def flags(self) -> list[str]:
        return with_host_twin(self.flag) if self.flag else []

    @property
    def remedy(self) -> str:
        adding = f"Add `{' '.join(self.flags)}` to the bazel command, or to `tf_build_flags`. " if self.flag else ""
        return adding + self.reason


_OFFSETOF = "upb defines a type inside offsetof, and is compiled with -pedantic -Werror (TF#78613, TF#90459)."
OFFSETOF = Fault("--copt=-Wno-gnu-offsetof-extensions", _OFFSETOF)
OFFSETOF_AS_C23 = Fault("--copt=-Wno-c23-extensions", _OFFSETOF)
VNNI_INT8 = Fault(
    "--define=xnn_enable_avxvnniint8=false",
    "XNNPACK's kernels need -mavxvnniint8, which this compiler lacks (TF#93520).",
)
FP16 = Fault(
    "--define=xnn_enable_avx512fp16=false",
    "XNNPACK's kernels need -mavx512fp16, which this compiler lacks (TF#70199).",
)
AMX = Fault(
    "--define=xnn_enable_avx512amx=false",
    "XNNPACK's kernels need -mamx-int8, which this compiler lacks.",
)
VNNI = Fault(
    "--define=xnn_enable_avxvnni=false",
    "XNNPACK's kernels need -mavxvnni, which this compiler or its assembler lacks.",
)
I8MM = Fault(
    "--define=xnn_enable_arm_i8mm=false",
    "XNNPACK's kernels need Arm's i8mm extension, which this compiler lacks.",
)
PROTO_CAST = Fault(
    "",
    "TensorFlow 2.20 built with gcc 13 is reported to fail at import, with an undefined GenericProtoCast "
    "(TF#99246, TF#103033). Prefer clang: install clang-18, and set no CC in tf_build_env.",
)

ONLY_CLANG = Fault(
    "",
    "TensorFlow 2.19 has code that only clang compiles (TF#84977). Install clang-18, and set no CC in tf_build_env.",
)
CSTDINT = Fault(
    "--cxxopt=-includecstdint", "From gcc 13 on, libstdc++'s other headers no longer bring in <cstdint> (TF#61289)."
)

# For the diagnosis, by their names.
REMEDIES = {name: fault.remedy for name, fault in list(globals().items()) if isinstance(fault, Fault)}
