#!/usr/bin/python
# Copyright: The headroom maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: tf_ec2
short_description: Launch, resize or terminate one tagged EC2 builder
description:
  - Changes only what carries the tag C(headroom:builder) with the value O(name), and belongs to O(owner) or to nobody.
  - Connects through C(amazon.aws), and takes its connection options and environment, such as C(region) and
    E(AWS_PROFILE). That collection's own instance module cannot launch a spot instance.
author: The headroom maintainers (!UNKNOWN)
requirements: [amazon.aws, boto3]
options:
  region: {description: The AWS region. By default that of the environment or the profile., type: str}
  name:
    description: The name of the builder. Each owner has one instance under a name.
    type: str
    default: headroom
  owner: {description: Whose builder it is. By default that is your login name on the controller., type: str}
  state:
    description:
      - V(launched) starts an instance that exists, and changes nothing of it but O(ssh_from).
      - V(finished) terminates it after a verified and fetched wheel, stops it after a failure, and leaves a running
        build alone.
      - V(listed) describes the builders of every name and owner in the region.
    type: str
    choices: [found, launched, resized, terminated, finished, listed]
    default: found
  type:
    description:
      - The instance type. A launch takes V(m7i.large) without it.
      - V(auto) launches the cheapest type that should finish within O(max_hours), or the next if EC2 refuses that.
    type: str
  max_hours: {description: The longest that the build may take with O(type=auto)., type: float, default: 12}
  architecture:
    description: The processor architecture from which O(type=auto) chooses.
    type: str
    choices: [x86_64, arm64]
    default: x86_64
  power_off: {description: Whether a new instance powers itself off when nothing needs it., type: bool, default: false}
  idle_minutes:
    description: For how many minutes the instance waits, with no build and no controller, before it powers off.
    type: float
    default: 15
  lifetime_hours:
    description: The running time after which it powers off in any case. V(0) derives that from the build's estimate.
    type: float
    default: 0
  purpose:
    description: Only an instance that was launched as V(one_build) is terminated by O(state=finished).
    type: str
    choices: [builder, one_build]
    default: builder
  tags: {description: Your own tags for the instance and what is made with it., type: dict, default: {}}
  user: {description: The image's login user. It is kept in a tag for the inventory., type: str, default: ubuntu}
  public_address: {description: Whether the instance gets a public address. By default the subnet decides., type: bool}
  verified:
    description: With O(state=finished), whether the wheel passed its check.
    type: bool
    default: false
  just_launched:
    description: With O(state=finished), whether this run launched the instance.
    type: bool
    default: false
  running_seconds:
    description: With O(state=finished), how long the instance has run by its own count.
    type: float
  cpu_credits:
    description:
      - How a burstable type runs, and required for one. V(standard) is throttled, and V(unlimited) is billed extra.
    type: str
    choices: [standard, unlimited]
  ssh_from:
    description: The IPv4 addresses or ranges that may reach the instance's SSH port. A launch requires at least one.
    type: list
    elements: str
    default: []
  public_key:
    description: The file of the public SSH key for the login user. By default it is the usual one in C(~/.ssh).
    type: str
  spot: {description: Whether to ask for a spot instance that stops when interrupted., type: bool, default: false}
  ubuntu:
    description: The LTS release of Ubuntu to launch. V(auto) takes the newest whose Python suits the build.
    type: str
    default: auto
  image:
    description: The ID of an image to launch in place of Canonical's Ubuntu.
    type: str
  subnet:
    description: The ID of the subnet to launch in. By default EC2 chooses one in the default VPC.
    type: str
  volume_gib:
    description: The size of the root volume in GiB. By default the plan decides. A volume never shrinks.
    type: int
  plan:
    description: The options of M(headroom.tensorflow.tf_plan), or the collection's variables, that describe the build.
    type: dict
    default: {}
  builds:
    description: The builds that the role C(tf_ec2) found on the instance. Terminating needs either this or O(force).
    type: list
    elements: dict
  artifacts:
    description: The directory on the controller that holds the fetched wheels.
    type: str
    default: artifacts
  force:
    description: Whether to terminate the instance even if a build or an unfetched wheel would be lost.
    type: bool
    default: false
attributes:
  check_mode:
    description: Makes the same checks, and says what would be done.
    support: full
"""

EXAMPLES = r"""
- name: Launch a builder
  delegate_to: localhost
  headroom.tensorflow.tf_ec2:
    state: launched
    type: m7g.xlarge
    ssh_from: [203.0.113.7/32]

- name: Give the builder more memory
  delegate_to: localhost
  headroom.tensorflow.tf_ec2:
    state: resized
    type: m7i.xlarge

- name: Terminate it, whatever is on it
  delegate_to: localhost
  headroom.tensorflow.tf_ec2:
    state: terminated
    force: true
"""

RETURN = r"""
instance:
  description: The instance's C(id), C(state), C(type) and C(address). It is null if there is none.
  returned: success
  type: dict
summary:
  description: What was done, for people to read.
  returned: success
  type: str
launched: {description: Whether this run launched the instance., returned: success, type: bool}
region: {description: The region that was used., returned: success, type: str}
billing:
  description: What the instance is billed for and how to remove it. It is null if there is no instance.
  returned: success
  type: str
"""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.cloud import Cloud
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.finish import finish
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.launch import launch
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.listing import list_builders
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.outcome import Outcome, billing_notice
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.prices import PRICING_REGION
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.resize import resize
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.terminate import terminate
from ansible_collections.headroom.tensorflow.plugins.module_utils.entry import answer
from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal

ARGUMENTS: dict[str, dict[str, Any]] = {
    "name": {"type": "str", "default": "headroom"},
    "owner": {"type": "str"},
    "state": {"choices": ["found", "launched", "resized", "terminated", "finished", "listed"], "default": "found"},
    "max_hours": {"type": "float", "default": 12},
    "architecture": {"type": "str", "choices": ["x86_64", "arm64"], "default": "x86_64"},
    "power_off": {"type": "bool", "default": False},
    "idle_minutes": {"type": "float", "default": 15},
    "lifetime_hours": {"type": "float", "default": 0},
    "purpose": {"type": "str", "choices": ["builder", "one_build"], "default": "builder"},
    "tags": {"type": "dict", "default": {}},
    "user": {"type": "str", "default": "ubuntu"},
    "public_address": {"type": "bool"},
    "verified": {"type": "bool", "default": False},
    "just_launched": {"type": "bool", "default": False},
    "running_seconds": {"type": "float"},
    "type": {"type": "str"},
    "image": {"type": "str"},
    "subnet": {"type": "str"},
    "spot": {"type": "bool", "default": False},
    "force": {"type": "bool", "default": False},
    "cpu_credits": {"type": "str", "choices": ["standard", "unlimited"]},
    "ssh_from": {"type": "list", "elements": "str", "default": []},
    "public_key": {"type": "str", "no_log": False},
    "ubuntu": {"type": "str", "default": "auto"},
    "volume_gib": {"type": "int"},
    "plan": {"type": "dict", "default": {}},
    "builds": {"type": "list", "elements": "dict"},
    "artifacts": {"type": "str", "default": "artifacts"},
}


def act(cloud: Cloud, params: dict[str, Any], check_mode: bool) -> Outcome:
    if params["state"] == "found":
        return Outcome(False, "", cloud.instance())
    if params["state"] == "listed":
        return list_builders(cloud)
    actions = {"launched": launch, "resized": resize, "terminated": terminate, "finished": finish}
    return actions[params["state"]](cloud, params, check_mode)


def main() -> None:
    try:
        from botocore.exceptions import BotoCoreError, ClientError

        from ansible_collections.amazon.aws.plugins.module_utils.modules import (
            AnsibleAWSModule,
        )
    except ImportError:
        message = (
            "EC2 needs amazon.aws and boto3 beside Ansible on the controller. Install them in a venv: "
            "python3 -m venv ~/ansible && . ~/ansible/bin/activate && pip install ansible boto3"
        )
        plain = AnsibleModule({**ARGUMENTS, "region": {"type": "str"}}, supports_check_mode=True)
        plain.fail_json(msg=message, reason="missing_extra")

    module = AnsibleAWSModule(argument_spec=ARGUMENTS, supports_check_mode=True)

    def act_on_aws() -> dict[str, Any]:
        pricing = module.client("pricing", region=PRICING_REGION)
        cloud = Cloud(module.client("ec2"), module.params["name"], module.params["owner"], pricing)
        try:
            outcome = act(cloud, module.params, module.check_mode)
        except (Refusal, BotoCoreError, ClientError) as error:
            message = str(error) if isinstance(error, Refusal) else f"AWS: {error}. Once that is fixed, run this again."
            with suppress(Refusal, BotoCoreError, ClientError):  # A failure must not hide an instance that bills.
                if module.params["state"] != "terminated" and (instance := cloud.instance()):
                    message += f"\n{billing_notice(cloud, instance)}"
            raise Refusal(getattr(error, "reason", "aws_error"), message) from None
        billing = outcome.instance and billing_notice(cloud, outcome.instance)
        return {**asdict(outcome), "region": cloud.region, "billing": billing}

    answer(module, act_on_aws)


if __name__ == "__main__":
    main()
