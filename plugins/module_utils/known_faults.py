"""The known faults of TensorFlow's source with some compilers. The recipe avoids them, and the diagnosis names them.

TF#N is an issue of tensorflow/tensorflow.
"""

from __future__ import annotations

from typing import NamedTuple


class Fault(NamedTuple):
    symptom: str  # a regular expression for the error's line
    flag: str  # empty where no flag helps
    reason: str

    @property
    def flags(self) -> list[str]:
        if self.flag.startswith(("--copt=", "--cxxopt=")):  # The build's own tools hold the same code.
            return [self.flag, self.flag.replace("--", "--host_", 1)]
        return [self.flag] if self.flag else []


_OFFSETOF = "upb defines a type inside offsetof, and is compiled with -pedantic -Werror (TF#78613, TF#90459)."
OFFSETOF = Fault("-Wgnu-offsetof-extensions", "--copt=-Wno-gnu-offsetof-extensions", _OFFSETOF)
OFFSETOF_AS_C23 = Fault("offsetof.*-Wc23-extensions", "--copt=-Wno-c23-extensions", _OFFSETOF)
VNNI_INT8 = Fault(
    r"-mavxvnniint8|vpdpbs[su]d",
    "--define=xnn_enable_avxvnniint8=false",
    "XNNPACK's kernels need -mavxvnniint8, which this compiler lacks (TF#93520).",
)
FP16 = Fault(
    "-mavx512fp16",
    "--define=xnn_enable_avx512fp16=false",
    "XNNPACK's kernels need -mavx512fp16, which this compiler lacks (TF#70199).",
)
AMX = Fault(
    "-mamx-(int8|tile)",
    "--define=xnn_enable_avx512amx=false",
    "XNNPACK's kernels need -mamx-int8, which this compiler lacks.",
)
VNNI = Fault(
    r"-mavxvnni\b|\{vex\} vpdpbusd|unsupported instruction .vpdpbusd",
    "--define=xnn_enable_avxvnni=false",
    "XNNPACK's kernels need -mavxvnni, which this compiler or its assembler lacks.",
)
I8MM = Fault(
    r"\+i8mm|extension .i8mm",
    "--define=xnn_enable_arm_i8mm=false",
    "XNNPACK's kernels need Arm's i8mm extension, which this compiler lacks.",
)
PROTO_CAST = Fault(
    "undefined symbol.*GenericProtoCast",
    "",
    "TensorFlow 2.20 built with gcc 13 is reported to fail at import, with an undefined GenericProtoCast "
    "(TF#99246, TF#103033). Prefer clang: install clang-18, and set no CC in tf_build_env.",
)

ONLY_CLANG = Fault(
    "",
    "",
    "TensorFlow 2.19 has code that only clang compiles (TF#84977). Install clang-18, and set no CC in tf_build_env.",
)
CSTDINT = Fault(
    "", "--cxxopt=-includecstdint", "From gcc 13 on, libstdc++'s other headers no longer bring in <cstdint> (TF#61289)."
)

# gcc suggests -mavxvnni in its complaint about -mavxvnniint8, so that one comes first.
FAULTS = (OFFSETOF, OFFSETOF_AS_C23, VNNI_INT8, FP16, AMX, VNNI, I8MM, PROTO_CAST)
