"""The account's quota of vCPUs. A new account has 5 for the usual types, and none for those with a GPU."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

with suppress(ImportError):  # Only an account's quota needs it.
    from botocore.exceptions import BotoCoreError, ClientError

OF_A_NEW_ACCOUNT = 5
# The families of each quota, its words, and its codes for on-demand and for spot.
_QUOTAS = (
    (r"(?!dl|hpc|inf|mac|trn)[acdhimrtz]", "Standard (A, C, D, H, I, M, R, T, Z)", "L-1216C47A", "L-34B43A08"),
    (r"g|vt", "G and VT", "L-DB2E81BA", "L-3819A6DF"),
    (r"p", "P", "L-417A185B", "L-7212CCBC"),
)


@dataclass(frozen=True)
class Quota:
    name: str
    code: str = ""
    cpus: int | None = None  # None until it is known

    def allows(self, cpus: int) -> bool:
        return self.cpus is None or cpus <= self.cpus

    def asked(self, service_quotas: Any) -> Quota:
        """If the answer is not ours to have, EC2's refusal tells it later."""
        if service_quotas and self.code:
            with suppress(BotoCoreError, ClientError):
                answer = service_quotas.get_service_quota(ServiceCode="ec2", QuotaCode=self.code)
                return replace(self, cpus=int(answer["Quota"]["Value"]))
        return self

    def after_refusal(self, message: str, cpus: int) -> Quota:
        """Other instances may be using a part of it."""
        stated = re.search(r"vCPU limit of (\d+)", message)
        return replace(self, cpus=min(cpus - 1, int(stated[1]) if stated else cpus))

    def how_to_raise(self, cpus: int) -> str:
        code = f" ({self.code})" if self.code else ""
        return f'In AWS\'s Service Quotas, raise "{self.name}"{code} until {cpus} vCPUs are free.'


def quota_of(instance_type: str, spot: bool) -> Quota:
    for families, words, on_demand_code, spot_code in _QUOTAS:
        if re.match(families, instance_type):
            if spot:
                return Quota(f"All {words} Spot Instance Requests", spot_code)
            return Quota(f"Running On-Demand {words} instances", on_demand_code)
    return Quota(f"the quota for {instance_type}")
