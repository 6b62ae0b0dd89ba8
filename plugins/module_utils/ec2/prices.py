"""What an hour of an instance costs: AWS's own answer where it gives one, else the catalog's."""

from __future__ import annotations

import json
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Sequence

from . import catalog

with suppress(ImportError):  # Only an account's prices need it.
    from botocore.exceptions import BotoCoreError, ClientError

_PLAIN_LINUX = {
    "operatingSystem": "Linux",
    "tenancy": "Shared",
    "preInstalledSw": "NA",
    "capacitystatus": "Used",
    "marketoption": "OnDemand",
}


@dataclass(frozen=True)
class Prices:
    """Dollars an hour, by type."""

    region: str = catalog.REGION
    on_demand: dict[str, float] = field(default_factory=dict)
    spot: dict[str, float] = field(default_factory=dict)
    why_not_asked: str = ""

    def hourly(self, name: str, spot: bool = False) -> float | None:
        listed = catalog.LISTINGS[name].dollars_per_hour if name in catalog.LISTINGS else None
        # Prices of two regions are never mixed, since the cheaper region's would win every choice.
        return (self.spot.get(name) if spot else None) or (self.on_demand.get(name) if self.on_demand else listed)

    @property
    def source(self) -> str:
        if self.on_demand:
            return f"AWS's prices for {self.region}"
        return f"on-demand prices for {catalog.REGION} of {catalog.DATE}"


def ask_prices(ec2: Any, pricing: Any, names: Sequence[str]) -> Prices:
    """A price is never worth a failure. Unless AWS gives them all, the catalog does."""
    prices = Prices(ec2.meta.region_name)
    try:
        answers = [_on_demand(pricing, prices.region, name) for name in (names if pricing else ())]
        prices.on_demand.update(item for answer in answers for item in answer.items())
    except (BotoCoreError, ClientError) as error:
        prices = replace(prices, why_not_asked=str(error))
    with suppress(BotoCoreError, ClientError):
        query = {"InstanceTypes": list(names), "ProductDescriptions": ["Linux/UNIX"], "StartTime": time.time()}
        for row in ec2.describe_spot_price_history(**query)["SpotPriceHistory"]:
            # EC2 chooses the zone, so the dearest one counts.
            prices.spot[row["InstanceType"]] = max(float(row["SpotPrice"]), prices.spot.get(row["InstanceType"], 0))
    return prices


def _on_demand(pricing: Any, region: str, name: str) -> dict[str, float]:
    wanted = {**_PLAIN_LINUX, "regionCode": region, "instanceType": name}
    terms = [{"Type": "TERM_MATCH", "Field": key, "Value": value} for key, value in wanted.items()]
    for product in _products(pricing, terms):
        for term in json.loads(product)["terms"].get("OnDemand", {}).values():
            for rate in term["priceDimensions"].values():
                if dollars := float(rate["pricePerUnit"].get("USD", 0)):
                    return {name: dollars}
    return {}


def _products(pricing: Any, terms: list[dict[str, str]], pauses: Sequence[float] = (0.5, 1, 2, 4)) -> list[str]:
    """AWS allows a burst of ten questions, and then five a second."""
    try:
        return list(pricing.get_products(ServiceCode="AmazonEC2", Filters=terms).get("PriceList", ()))
    except ClientError as error:
        if not (pauses and "Throttl" in error.response["Error"]["Code"]):
            raise
    time.sleep(pauses[0])
    return _products(pricing, terms, pauses[1:])
