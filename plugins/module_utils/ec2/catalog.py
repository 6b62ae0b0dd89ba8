"""Instance types and prices that are known without an AWS account."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ..sizes import GIB

# On-demand prices for Linux, from AWS's price list as the project aws/karpenter-provider-aws recorded it.
REGION, DATE = "us-east-1", "2026-02-09"
DISK_DOLLARS_PER_GIB_MONTH = 0.08  # gp3
ADDRESS_DOLLARS_PER_HOUR = 0.005  # a public IPv4 address

# GiB for each vCPU, the price of the size `large`, and the vCPUs of the largest size that is listed here.
_FAMILIES = {
    "c6i": (2, 0.085, 64),
    "c7a": (2, 0.10264, 64),
    "c7g": (2, 0.0725, 64),
    "c7i": (2, 0.08925, 64),
    "m6i": (4, 0.096, 64),
    "m7a": (4, 0.11592, 64),
    "m7g": (4, 0.0816, 64),
    "m7i": (4, 0.1008, 64),
    "m7i-flex": (4, 0.09576, 32),
    "r7g": (8, 0.1071, 64),
    "r7i": (8, 0.1323, 64),
}
_CPUS_OF_SIZE = {"large": 2, "xlarge": 4, "2xlarge": 8, "4xlarge": 16, "8xlarge": 32, "16xlarge": 64}
# The price for each GiB of RAM, and for each vCPU hour above the baseline under `unlimited`.
_BURSTABLE_FAMILIES = {"t2": (0.0116, 0.05), "t3": (0.0104, 0.05), "t3a": (0.0094, 0.05), "t4g": (0.0084, 0.04)}
# GiB, vCPUs, and the CPU credits that an hour earns. One credit is one vCPU for a minute.
_BURSTABLE_SIZES = {
    "micro": (1, 2, 12),
    "small": (2, 2, 24),
    "medium": (4, 2, 24),
    "large": (8, 2, 36),
    "xlarge": (16, 4, 96),
    "2xlarge": (32, 8, 192),
}
_T2_SIZES = {
    "micro": (1, 1, 6),
    "small": (2, 1, 12),
    "medium": (4, 2, 24),
    "large": (8, 2, 36),
    "xlarge": (16, 4, 54),
    "2xlarge": (32, 8, 81.6),
}


@dataclass(frozen=True)
class InstanceType:
    name: str
    architecture: str  # as EC2 spells it: x86_64 or arm64
    cpus: int
    ram: int
    burstable: bool
    has_gpu: bool = False


@dataclass(frozen=True)
class Listing:
    kind: InstanceType
    dollars_per_hour: float
    baseline_cpus: float = 0  # what a burstable type can keep busy without spending credits
    dollars_per_extra_cpu_hour: float = 0


def _listings() -> list[Listing]:
    listings = []
    for family, (gib_per_cpu, price, most_cpus) in _FAMILIES.items():
        for size, cpus in _CPUS_OF_SIZE.items():
            if cpus <= most_cpus:
                listings.append(Listing(_kind(family, size, cpus, cpus * gib_per_cpu), price * cpus / 2))
    for family, (price_per_gib, surcharge) in _BURSTABLE_FAMILIES.items():
        for size, (gib, cpus, credits) in (_T2_SIZES if family == "t2" else _BURSTABLE_SIZES).items():
            listings.append(Listing(_kind(family, size, cpus, gib), price_per_gib * gib, credits / 60, surcharge))
    return listings


def _kind(family: str, size: str, cpus: int, gib: int) -> InstanceType:
    architecture = "arm64" if re.fullmatch(r"[a-z]\dg", family) else "x86_64"
    return InstanceType(f"{family}.{size}", architecture, cpus, gib * GIB, family in _BURSTABLE_FAMILIES)


LISTINGS = {listing.kind.name: listing for listing in _listings()}
