"""What the controller asks AWS outside tf_ec2: prices for a plan, the inventory, and an instance's new address."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ansible.errors import AnsibleError

try:
    import boto3
    from botocore.config import Config
    from botocore.exceptions import BotoCoreError, ClientError
except ImportError:  # A plan needs no AWS.
    boto3 = None


def configured_region() -> str | None:
    if os.environ.get("AWS_REGION") or not boto3:  # boto3 itself reads only AWS_DEFAULT_REGION.
        return os.environ.get("AWS_REGION")
    with suppress(BotoCoreError):
        return str(boto3.Session().region_name or "") or None
    return None


def connect_if_configured(region: str | None) -> tuple[Callable[[str, str], Any] | None, str]:
    """What makes clients, or else why there is none. That is empty for someone who has not set AWS up at all."""
    if not (boto3 and region):
        return None, ""
    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"  # A plan never asks it. Each task has its own process.
    try:
        session = boto3.Session(region_name=region)
        if session.get_credentials():
            return lambda service, region: session.client(service, region, config=_impatient()), ""
    except (BotoCoreError, ClientError) as error:
        return None, str(error)
    return None, "there are no credentials"


def ec2_client(region: str) -> Any:
    if not boto3:
        raise AnsibleError("EC2 needs amazon.aws and boto3 beside Ansible: pip install ansible 'boto3[crt]'")
    return boto3.client("ec2", region, config=_impatient())


def current_address(instance_id: str, region: str) -> str | None:
    """None unless the instance is running."""
    if not boto3:
        return None
    with suppress(BotoCoreError, ClientError, LookupError):
        answer = ec2_client(region).describe_instances(InstanceIds=[instance_id])
        instance = answer["Reservations"][0]["Instances"][0]
        if instance["State"]["Name"] == "running":
            return str(instance.get("PublicIpAddress") or instance["PrivateIpAddress"])
    return None


def _impatient() -> Any:
    return Config(connect_timeout=5, read_timeout=20, retries={"max_attempts": 1})
