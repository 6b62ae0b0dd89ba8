"""From tf_ec2's options to the requests that a launch tries in turn. This reads from AWS, and makes nothing."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Mapping

from ..errors import Refusal
from . import choices, offers
from .catalog import InstanceType
from .cloud import POWER_OFF_TAG, PURPOSE_TAG, RECIPE_TAG, USER_TAG, Cloud, filters
from .keys import public_key_in
from .offers import Offer
from .timers import choose_timers, cloud_config

_DEFAULT_TYPES = {"x86_64": "m7i.large", "arm64": "m7g.large"}
_CANONICAL = "099720109477"
# A one-time request would take the disk, and Bazel's cache, with it when AWS wants the instance back.
_SPOT = {
    "MarketType": "spot",
    "SpotOptions": {"SpotInstanceType": "persistent", "InstanceInterruptionBehavior": "stop"},
}


@dataclass(frozen=True)
class Network:
    vpc: str
    zone: str | None = None  # In the default VPC, EC2 picks a zone that has the type.
    gives_public_addresses: bool = True


@dataclass(frozen=True)
class LaunchRequest:
    kind: InstanceType
    arguments: dict[str, Any]  # for RunInstances, less the network
    description: str


def find_network(cloud: Cloud, subnet: str | None) -> Network:
    if subnet:
        (found,) = cloud.ec2.describe_subnets(SubnetIds=[subnet])["Subnets"]
        return Network(found["VpcId"], found["AvailabilityZone"], found["MapPublicIpOnLaunch"])
    defaults = cloud.ec2.describe_vpcs(Filters=filters({"is-default": "true"}))["Vpcs"]
    if not defaults:
        raise Refusal("no_network", f"{cloud.region} has no default VPC. Set tf_ec2_subnet to a subnet's ID.")
    return Network(defaults[0]["VpcId"])


def network_arguments(params: Mapping[str, Any], group: str | None) -> dict[str, Any]:
    subnet = {"SubnetId": params["subnet"]} if params["subnet"] else {}
    groups = [group] if group else []
    if params["public_address"] is None:
        return {**subnet, "SecurityGroupIds": groups}
    interface = {"DeviceIndex": 0, "Groups": groups, "AssociatePublicIpAddress": params["public_address"], **subnet}
    return {"NetworkInterfaces": [interface]}


def require_reachable(network: Network, params: Mapping[str, Any], ranges: set[str]) -> None:
    is_private = not network.gives_public_addresses and params["public_address"] is None
    if is_private and choices.comes_from_the_internet(ranges):
        raise Refusal(
            "no_public_address",
            f"{params['subnet']} gives no public addresses, and tf_ec2_ssh_from is outside any private network. "
            "Nothing was launched. Set tf_ec2_public_address to true, or to false if you can reach the private one.",
        )


def find_offers(cloud: Cloud, params: Mapping[str, Any], zone: str | None) -> list[Offer]:
    """There is one, unless the type is `auto`."""
    architecture = choices.choose_architecture(params["architecture"], params["plan"])
    if params["type"] != "auto":
        kind = cloud.instance_type(params["type"] or _DEFAULT_TYPES[architecture], zone)
        options = choices.options_for(kind, params["plan"], has_own_image=bool(params["image"]))
        credits = choices.cpu_credits(kind, params["cpu_credits"])
        return [offers.make_offer(kind, options, cloud.prices([kind.name]), credits, params["spot"])]
    options, offered = choices.read_options(params["plan"]), cloud.offered_types(zone)
    kinds = [kind for kind in offers.auto_types(architecture) if kind.name in offered]
    prices = cloud.prices(kind.name for kind in kinds)
    return [offers.make_offer(kind, options, prices, spot=params["spot"]) for kind in kinds]


def make_request(cloud: Cloud, params: Mapping[str, Any], offer: Offer) -> LaunchRequest:
    kind, options = offer.kind, offer.options
    ubuntu = choices.choose_ubuntu(params["ubuntu"], options)
    sizing = choices.size_up(kind, options, "auto" if params["image"] else ubuntu, params["volume_gib"] or 0)
    image = _image(cloud, params["image"], ubuntu, kind)
    timers = choose_timers(params, offer.longest_hours(params["max_hours"]))
    tags = {**choices.parse_tags(params["tags"]), RECIPE_TAG: options.recipe}
    tags.update({USER_TAG: params["user"], PURPOSE_TAG: params["purpose"], POWER_OFF_TAG: str(timers)})
    volume = {"VolumeType": "gp3", "VolumeSize": sizing.volume_gib, "Encrypted": True, "DeleteOnTermination": True}
    arguments = {
        "ImageId": image["ImageId"],
        "InstanceType": kind.name,
        "MinCount": 1,
        "MaxCount": 1,
        "BlockDeviceMappings": [{"DeviceName": image["RootDeviceName"], "Ebs": volume}],
        "MetadataOptions": {"HttpEndpoint": "enabled", "HttpTokens": "required", "HttpPutResponseHopLimit": 1},
        "UserData": cloud_config(public_key_in(params["public_key"]), timers),
        "TagSpecifications": cloud.tags("instance", "volume", more=tags),
    }
    if offer.credits:
        arguments["CreditSpecification"] = {"CpuCredits": offer.credits}
    if params["spot"]:
        arguments["InstanceMarketOptions"] = _SPOT
        arguments["TagSpecifications"] += cloud.tags("spot-instances-request", more=tags)
    else:
        arguments["InstanceInitiatedShutdownBehavior"] = "stop"
    if offer.dollars_per_hour:
        extra_disk = offers.disk_cost(sizing.volume_gib - offer.volume_gib)
        offer = replace(offer, dollars_per_hour=offer.dollars_per_hour + extra_disk)
    lines = [f"{kind.name} in {cloud.region}, with {sizing.volume_gib} GiB of disk, from {image['Name']}."]
    lines += [sizing.advice, offer.describe()]
    return LaunchRequest(kind, arguments, "\n".join(filter(None, lines)))


def _image(cloud: Cloud, image_id: str | None, ubuntu: str, kind: InstanceType) -> dict[str, Any]:
    if image_id:
        images = cloud.ec2.describe_images(ImageIds=[image_id])["Images"]
    else:
        # Anyone can publish an image of this name, so the owner matters.
        name = f"ubuntu/images/hvm-ssd*/ubuntu-*-{ubuntu}-*-server-*"
        wanted = filters({"name": name, "architecture": kind.architecture, "state": "available"})
        images = cloud.ec2.describe_images(Owners=[_CANONICAL], Filters=wanted)["Images"]
    fitting = [image for image in images if image["Architecture"] == kind.architecture]
    if not fitting:
        raise Refusal(
            "no_image",
            f"{cloud.region} has no {kind.architecture} image {image_id or f'of Ubuntu {ubuntu} by Canonical'}. "
            f"Set tf_ec2_image to one that suits {kind.name}.",
        )
    return dict(max(fitting, key=lambda image: str(image["CreationDate"])))
