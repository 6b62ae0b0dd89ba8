# Copyright: The headroom maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: ec2
short_description: Your running EC2 builders, as the group tf_builders
description:
  - The inventory file needs only the line C(plugin), and its name must end in C(ec2.yml).
  - Pass C(tf_ec2_name), C(tf_ec2_owner) or C(tf_ec2_region) with C(-e) to choose other builders than all of yours in
    your usual region.
author: The headroom maintainers (!UNKNOWN)
requirements: [amazon.aws, boto3]
options:
  plugin:
    description: The name of this plugin, by which Ansible knows the file.
    type: str
    required: true
    choices: [headroom.tensorflow.ec2]
"""

EXAMPLES = r"""
plugin: headroom.tensorflow.ec2
"""

from dataclasses import asdict
from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.inventory import BaseInventoryPlugin
from ansible.utils.vars import load_extra_vars

from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.cloud import NAME_TAG, OWNER_TAG, Cloud
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.aws import configured_region, ec2_client
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.ssh import builder_variables


class InventoryModule(BaseInventoryPlugin):
    NAME = "headroom.tensorflow.ec2"

    def verify_file(self, path: str) -> bool:
        return path.endswith("ec2.yml")

    def parse(self, inventory: Any, loader: Any, path: str, cache: bool = True) -> None:
        typed = load_extra_vars(loader)
        region, name = typed.get("tf_ec2_region") or configured_region(), typed.get("tf_ec2_name")
        if not region:
            raise AnsibleError("No AWS region is set. Set AWS_REGION, or give your profile a region.")
        cloud = Cloud(ec2_client(region), name or "headroom", typed.get("tf_ec2_owner"))
        inventory.add_group("tf_builders")
        # A builder of release 0.1.0 has no owner. One's own builder of that name comes later, and so wins.
        for builder in sorted(cloud.builders(), key=lambda builder: OWNER_TAG in builder.tags):
            is_wanted = name in (None, builder.tags[NAME_TAG]) and builder.tags.get(OWNER_TAG) in (None, cloud.owner)
            if is_wanted and builder.state == "running":
                host = inventory.add_host(builder.tags[NAME_TAG], "tf_builders")
                for variable, value in builder_variables(asdict(builder), region, typed).items():
                    inventory.set_variable(host, variable, value)
