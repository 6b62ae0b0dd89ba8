#!/usr/bin/python
# Copyright: The headroom maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: tf_builder
short_description: (Internal) Call tf_ec2 with the collection's variables
description:
  - Chooses the SSH key, calls M(headroom.tensorflow.tf_ec2), prints the outcome, and gives the builder's variables.
author: The headroom maintainers (!UNKNOWN)
options:
  state:
    description: The state that M(headroom.tensorflow.tf_ec2) is asked for.
    type: str
    required: true
  one_build:
    description: Whether a new builder is for one build, and is terminated after it.
    type: bool
    default: false
attributes:
  check_mode:
    description: Makes the same checks, and says what would be done.
    support: full
"""

EXAMPLES = r"""
- name: Say what exists of the builder
  headroom.tensorflow.tf_builder:
    state: found
"""
