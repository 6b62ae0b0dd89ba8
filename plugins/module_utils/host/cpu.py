"""The processors that this process may use, and the instruction sets that compiler flags demand."""

from __future__ import annotations

import math
import os
import re
from typing import Collection, Iterable, NamedTuple, Sequence

from ..system.cgroup import read_cpu_quotas
from ..system.text import read_text
from .compiler import predefined_macros

_V2 = ("popcnt", "ssse3", "sse4_1", "sse4_2")
_V3 = (*_V2, "avx", "avx2", "bmi1", "bmi2", "f16c", "fma", "movbe")
_V4 = (*_V3, "avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl")
_LEVELS = {"x86-64": (), "armv8-a": (), "x86-64-v2": _V2, "x86-64-v3": _V3, "x86-64-v4": _V4}
# Of the hundreds of names in /proc/cpuinfo, those that a compiler makes use of.
_INSTRUCTION_SET = re.compile(
    r"avx.*|amx_.*|sse4.*|ssse3|fma4?|f16c|bmi[12]|popcnt|movbe|gfni|vaes|asimd.+|sve.*|atomics|[fb]php|bf16|i8mm"
)
_SPELLED_OTHERWISE = {"bmi": "bmi1", "sse4": "sse4_2"}
_AVX512_WITH_UNDERSCORE = re.compile(r"(?<=avx512)(?=vnni|bf16|fp16|vbmi2|bitalg|vpopcntdq)|(?<=avx)(?=vnni)")
# The macro that gcc and clang define when they may use an instruction set, and the kernel's name for that set.
_FLAG_OF_MACRO = {
    "__SSSE3__": "ssse3",
    "__SSE4_1__": "sse4_1",
    "__SSE4_2__": "sse4_2",
    "__SSE4A__": "sse4a",
    "__POPCNT__": "popcnt",
    "__MOVBE__": "movbe",
    "__BMI__": "bmi1",
    "__BMI2__": "bmi2",
    "__F16C__": "f16c",
    "__FMA__": "fma",
    "__FMA4__": "fma4",
    "__GFNI__": "gfni",
    "__VAES__": "vaes",
    "__AVX__": "avx",
    "__AVX2__": "avx2",
    "__AVXVNNI__": "avx_vnni",
    "__AVX512F__": "avx512f",
    "__AVX512BW__": "avx512bw",
    "__AVX512CD__": "avx512cd",
    "__AVX512DQ__": "avx512dq",
    "__AVX512VL__": "avx512vl",
    "__AVX512IFMA__": "avx512ifma",
    "__AVX512VBMI__": "avx512vbmi",
    "__AVX512VBMI2__": "avx512_vbmi2",
    "__AVX512VNNI__": "avx512_vnni",
    "__AVX512BITALG__": "avx512_bitalg",
    "__AVX512VPOPCNTDQ__": "avx512_vpopcntdq",
    "__AVX512BF16__": "avx512_bf16",
    "__AVX512FP16__": "avx512_fp16",
    "__AMX_TILE__": "amx_tile",
    "__ARM_FEATURE_ATOMICS": "atomics",
    "__ARM_FEATURE_QRDMX": "asimdrdm",
    "__ARM_FEATURE_DOTPROD": "asimddp",
    "__ARM_FEATURE_FP16_SCALAR_ARITHMETIC": "fphp",
    "__ARM_FEATURE_FP16_VECTOR_ARITHMETIC": "asimdhp",
    "__ARM_FEATURE_FP16_FML": "asimdfhm",
    "__ARM_FEATURE_BF16_VECTOR_ARITHMETIC": "bf16",
    "__ARM_FEATURE_MATMUL_INT8": "i8mm",
    "__ARM_FEATURE_SVE": "sve",
    "__ARM_FEATURE_SVE2": "sve2",
}


class Compile(NamedTuple):
    is_c: bool  # or assembly; else C++
    flags: tuple[str, ...]  # those that start with -m


def sets_of_a_build(
    compiles: Collection[Compile], builder_flags: Sequence[str], compilers: Sequence[str]
) -> tuple[list[str], list[str]]:
    """The instruction sets that a CPU must have, and those that only some files may use.

    A library such as XNNPACK compiles a few files for each processor, and chooses among them when it runs.
    """
    sets = {each: set(instruction_sets_needed(each.flags, builder_flags, compilers)) for each in compiles}
    languages = ([sets[each] for each in compiles if each.is_c == is_c] for is_c in (True, False))
    needed = {name for language in languages if language for name in set.intersection(*language)}
    needed.update(name for each in compiles if any("=native" in flag for flag in each.flags) for name in sets[each])
    return sorted(needed), sorted({name for names in sets.values() for name in names} - needed)


def read_cpu_flags() -> tuple[str, ...]:
    match = re.search(r"^(?:flags|Features)\s*:(.*)$", read_text("/proc/cpuinfo"), re.MULTILINE)
    return tuple(sorted(match[1].split())) if match else ()


def count_cpus() -> int:
    """Those in our affinity mask, or fewer under a cgroup's quota."""
    return math.ceil(min([len(os.sched_getaffinity(0)), *read_cpu_quotas()]))


def instruction_sets_needed(
    compiler_flags: Iterable[str], builder_flags: Sequence[str], compilers: Sequence[str] = ()
) -> list[str]:
    """What a CPU must list in /proc/cpuinfo to run the code. `compilers` are asked what a CPU's name stands for."""
    named_cpus, switches = {}, {}  # Of two flags for the same thing, the later one wins.
    for is_off, option, value in re.findall(r"(?:^|[\s=])-m(no-)?([\w.-]+)(?:=(\S+))?", " ".join(compiler_flags)):
        name = _AVX512_WITH_UNDERSCORE.sub("_", re.sub(r"[.-]", "_", _SPELLED_OTHERWISE.get(option, option)))
        if option in ("arch", "cpu"):
            named_cpus[option] = value
        elif _INSTRUCTION_SET.fullmatch(name):
            switches[name] = not is_off
    of_cpus = (_of_named_cpu(option, value, builder_flags, compilers) for option, value in named_cpus.items())
    needed = {name for names in (*of_cpus, switches) for name in names if switches.get(name, True)}
    return sorted(needed)


def _of_named_cpu(option: str, name: str, builder_flags: Sequence[str], compilers: Sequence[str]) -> Iterable[str]:
    if name in _LEVELS:
        return _LEVELS[name]
    for compiler in compilers:
        if macros := predefined_macros(compiler, [f"-m{option}={name}"]):
            named = {flag for macro, flag in _FLAG_OF_MACRO.items() if macro in macros}
            # An old kernel does not list all that its processor has.
            return named.intersection(builder_flags) if name == "native" else named
    # No compiler here knows the name, so the wheel may use anything that the builder has.
    return filter(_INSTRUCTION_SET.fullmatch, builder_flags)
