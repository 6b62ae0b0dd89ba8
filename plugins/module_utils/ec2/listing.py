"""The builders that exist in every region of the account, whoever owns them."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from typing import Iterator

from .cloud import NAME_TAG, OWNER_TAG, POWER_OFF_TAG, Cloud, Instance, error_code
from .offers import HOURS_IN_MONTH, align, disk_cost, running_cost
from .outcome import Outcome

_HEADINGS = ["Region", "Name", "Owner", "Instance", "Type", "State", "An hour", "A month", "Powers off"]


def list_builders(cloud: Cloud) -> Outcome:
    notes = []
    try:
        others = sorted({row["RegionName"] for row in cloud.ec2.describe_regions()["Regions"]} - {cloud.region})
    except Exception as error:
        if not error_code(error):
            raise
        others = []
        notes.append(f"Only {cloud.region} was asked, since listing the regions takes ec2:DescribeRegions.")
    clouds = [cloud, *(Cloud(cloud.connect("ec2", region), cloud.name, connect=cloud.connect) for region in others)]
    with ThreadPoolExecutor(8) as pool:
        answers = [pool.submit(each.builders) for each in clouds]
    rows = [
        row for each, answer in zip(clouds, answers) if not answer.exception() for row in _rows(each, answer.result())
    ]
    if failed := {each.region: answer.exception() for each, answer in zip(clouds, answers) if answer.exception()}:
        notes.append(
            f"Builders may also be in {', '.join(failed)}, which did not answer: {next(iter(failed.values()))}"
        )
    if not rows:
        return Outcome(
            False,
            "\n".join([f"There are no builders in the {len(clouds) - len(failed)} regions that answered.", *notes]),
        )
    footnote = (
        "The costs are estimates, and include the disk. A stopped builder's disk is billed until you terminate it."
    )
    return Outcome(False, "\n".join([*align([_HEADINGS, *rows]), footnote, *notes]))


def _rows(cloud: Cloud, builders: list[Instance]) -> Iterator[list[str]]:
    if not builders:
        return
    prices = cloud.prices(instance.type for instance in builders)
    for instance in sorted(builders, key=lambda instance: instance.tags[NAME_TAG]):
        volume_gib, tags = cloud.volume_gib(instance), instance.tags
        hourly: float | None = disk_cost(volume_gib)
        if instance.state in ("pending", "running"):
            hourly = running_cost(prices.hourly(instance.type, instance.spot), volume_gib)
        costs = [f"${hourly:.3f}", f"${hourly * HOURS_IN_MONTH:.2f}"] if hourly else ["unknown", "unknown"]
        kind = f"{instance.type} spot" if instance.spot else instance.type
        named = [cloud.region, tags[NAME_TAG], tags.get(OWNER_TAG, "-"), instance.id]
        yield [*named, kind, instance.state, *costs, tags.get(POWER_OFF_TAG, "never")]
