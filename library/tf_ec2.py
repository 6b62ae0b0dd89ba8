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
      - V(found) says what exists. V(started) and V(stopped) start and stop an instance that exists.
      - V(launched) starts an instance that exists, and changes nothing of it but O(ssh_from).
      - V(timed) notes in a tag the timers that the role C(tf_ec2) has set on the instance.
      - V(finished) terminates it after a verified and fetched wheel, stops it after a failure, and leaves a running
        build alone.
      - V(listed) describes the builders of every name and owner in every region.
    type: str
    choices: [found, launched, started, stopped, timed, resized, terminated, finished, listed]
    default: found
  type:
    description:
      - The instance type. Without it, a launch takes V(m7i.large), or V(m7g.large) for Arm.
      - V(auto) launches the cheapest type that should finish within O(max_hours), or the next if EC2 refuses that.
        If the account's quota allows none of those, it launches the fastest that the quota allows.
    type: str
  max_hours: {description: The longest that the build may take with O(type=auto)., type: float, default: 12}
  architecture:
    description: The processor architecture from which a type is chosen. V(auto) follows the flags in O(plan).
    type: str
    choices: [auto, x86_64, arm64]
    default: auto
  power_off:
    description: Whether the instance powers itself off when nothing needs it. A new one does, unless this is V(false).
    type: bool
  idle_minutes:
    description: For how many minutes the instance waits, with no work on it, before it powers off. A new one waits 15.
    type: float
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
  reached:
    description: With O(state=finished), whether SSH has reached the instance. If not, a new one is terminated.
    type: bool
    default: true
  command_options:
    description: More options for the commands that the module prints, such as those that SSH needs.
    type: list
    elements: str
    default: []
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
    description: The public SSH key for the login user, or its file. By default it is the one that ssh would use.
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
new_timers:
  description: The C(idle_minutes) and C(lifetime_hours) that the instance should have, if it has others.
  returned: success
  type: dict
region: {description: The region that was used., returned: success, type: str}
billing:
  description: What still exists of the builder, what it is billed for, and how to remove it.
  returned: success
  type: str
"""

from contextlib import suppress
from dataclasses import asdict
from typing import Any, Callable, Mapping

from ansible.module_utils.basic import AnsibleModule

from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2 import states
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.cloud import Cloud
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.finish import finish
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.launch import launch
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.listing import list_builders
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.outcome import Outcome, what_exists
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.resize import resize
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.terminate import terminate
from ansible_collections.headroom.tensorflow.plugins.module_utils.entry import answer
from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal

STATES: dict[str, Callable[[Cloud, Mapping[str, Any], bool], Outcome]] = {
    "found": states.find,
    "launched": launch,
    "started": states.start,
    "stopped": states.stop,
    "timed": states.note_timers,
    "resized": resize,
    "terminated": terminate,
    "finished": finish,
    "listed": lambda cloud, params, check_mode: list_builders(cloud),
}
ARGUMENTS: dict[str, dict[str, Any]] = {
    "name": {"type": "str", "default": "headroom"},
    "owner": {"type": "str"},
    "state": {"choices": list(STATES), "default": "found"},
    "max_hours": {"type": "float", "default": 12},
    "architecture": {"type": "str", "choices": ["auto", "x86_64", "arm64"], "default": "auto"},
    "power_off": {"type": "bool"},
    "idle_minutes": {"type": "float"},
    "lifetime_hours": {"type": "float", "default": 0},
    "purpose": {"type": "str", "choices": ["builder", "one_build"], "default": "builder"},
    "tags": {"type": "dict", "default": {}},
    "user": {"type": "str", "default": "ubuntu"},
    "public_address": {"type": "bool"},
    "verified": {"type": "bool", "default": False},
    "just_launched": {"type": "bool", "default": False},
    "reached": {"type": "bool", "default": True},
    "command_options": {"type": "list", "elements": "str", "default": []},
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


def main() -> None:
    try:
        from botocore.config import Config
        from botocore.exceptions import BotoCoreError, ClientError

        from ansible_collections.amazon.aws.plugins.module_utils.modules import (
            AnsibleAWSModule,
        )
    except ImportError:
        message = (
            "EC2 needs amazon.aws and boto3 beside Ansible on the controller. Install them in a venv: "
            "python3 -m venv ~/ansible && . ~/ansible/bin/activate && pip install ansible 'boto3[crt]'"
        )
        plain = AnsibleModule({**ARGUMENTS, "region": {"type": "str"}}, supports_check_mode=True)
        plain.fail_json(msg=message, reason="missing_extra")

    module = AnsibleAWSModule(argument_spec=ARGUMENTS, supports_check_mode=True)

    params = module.params

    def connect(service: str, region: str) -> Any:
        return module.client(service, region=region, config=Config(connect_timeout=5, retries={"max_attempts": 2}))

    def act_on_aws() -> dict[str, Any]:
        cloud = Cloud(module.client("ec2"), params["name"], params["owner"], connect, params["command_options"])
        try:
            outcome = STATES[params["state"]](cloud, params, module.check_mode)
            return {**asdict(outcome), "region": cloud.region, "billing": what_exists(cloud, outcome.instance)}
        except (Refusal, BotoCoreError, ClientError) as error:
            message = str(error) if isinstance(error, Refusal) else f"AWS: {error}. Once that is fixed, run this again."
            failure = {"failed": True, "reason": getattr(error, "reason", "aws_error"), "msg": message}
        with suppress(Refusal, BotoCoreError, ClientError):  # A failure must not hide an instance that bills.
            billing = what_exists(cloud, cloud.instance(), failure["reason"] in ("would_lose_work", "spot_interrupted"))
            failure.update(billing=billing, msg=f"{message}\n{billing}")
        return failure

    answer(module, act_on_aws)


if __name__ == "__main__":
    main()
