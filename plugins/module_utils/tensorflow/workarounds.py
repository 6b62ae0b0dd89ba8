"""Which release meets which of the known faults with which host compiler, and so which flags a build gets."""

from __future__ import annotations

from dataclasses import dataclass

from .. import known_faults as faults
from ..errors import Refusal
from ..host.compiler import Compiler
from .releases import Release

_LATEST = 1000
# TensorFlow's own tests used gcc 9 and clang 16. Older clangs build it, as far back as Ubuntu 20.04's.
_OLDEST_COMPILER = {"gcc": 9, "clang": 10}


@dataclass(frozen=True)
class Workaround:
    releases: range  # minor versions
    family: str
    versions: range
    fault: faults.Fault


_EVERY_RELEASE = range(_LATEST)

# A -Wno- flag goes only to a clang that knows it: under upb's -Werror, an unknown one is an error itself.
WORKAROUNDS = (
    Workaround(_EVERY_RELEASE, "clang", range(16, _LATEST), faults.OFFSETOF),
    Workaround(_EVERY_RELEASE, "clang", range(19, _LATEST), faults.OFFSETOF_AS_C23),
    Workaround(range(18, _LATEST), "gcc", range(13), faults.VNNI_INT8),
    Workaround(range(18, _LATEST), "clang", range(16), faults.VNNI_INT8),
    Workaround(range(17, _LATEST), "gcc", range(12), faults.FP16),
    Workaround(range(17, _LATEST), "clang", range(14), faults.FP16),
    Workaround(range(17, _LATEST), "gcc", range(11), faults.AMX),
    Workaround(range(17, _LATEST), "gcc", range(11), faults.VNNI),
    # clang takes the newest libstdc++ on the host, so neither compiler's version tells.
    *(Workaround(range(13, 14), family, range(_LATEST), faults.CSTDINT) for family in ("gcc", "clang")),
    Workaround(range(19, 20), "gcc", range(_LATEST), faults.ONLY_CLANG),
    Workaround(range(20, 21), "gcc", range(_LATEST), faults.PROTO_CAST),
)


def workarounds_for(release: Release, compiler: Compiler) -> list[Workaround]:
    return [
        row
        for row in WORKAROUNDS
        if release.minor in row.releases and compiler.family == row.family and compiler.version in row.versions
    ]


def workaround_flags(release: Release, compiler: Compiler) -> list[str]:
    return [flag for row in workarounds_for(release, compiler) for flag in row.fault.flags]


def compiler_warnings(release: Release, compiler: Compiler) -> list[str]:
    return [row.fault.reason for row in workarounds_for(release, compiler) if not row.fault.flag]


def last_resort_compilers(release: Release) -> list[str]:
    """Those of the release's compilers that have a fault which no flag avoids."""
    parts = (name.split("-") for name in release.compilers)
    return [
        f"{family}-{number}" for family, number in parts if compiler_warnings(release, Compiler(family, int(number)))
    ]


def require_recent_enough(path: str, compiler: Compiler) -> None:
    oldest = _OLDEST_COMPILER[compiler.family]
    if compiler.version < oldest:
        raise Refusal(
            "no_compiler",
            f"{path} is {compiler}, and TensorFlow needs {compiler.family} {oldest} or newer. Nothing was built. "
            "Install a newer compiler, or name one as CC in tf_build_env.",
        )
