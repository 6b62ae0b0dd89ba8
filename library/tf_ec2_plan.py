#!/usr/bin/python
# Copyright: The headroom maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: tf_ec2_plan
short_description: Estimate the hours and dollars of a build on EC2 instance types
description:
  - Runs on the controller, launches nothing, and needs neither a host nor an AWS account.
  - With boto3, a region and credentials it uses AWS's own prices, spot included. Otherwise it uses a dated table.
author: The headroom maintainers (!UNKNOWN)
options:
  type:
    description: The one instance type to plan for. V(auto) compares several types, and recommends one.
    type: str
    default: auto
  architecture:
    description: The processor architecture of the types to compare. V(auto) follows the flags in O(plan).
    type: str
    choices: [auto, x86_64, arm64]
    default: auto
  max_hours:
    description: The most hours that the build may take on the type that is recommended.
    type: float
    default: 12
  region: {description: The AWS region. By default it is that of the environment or the profile., type: str}
  plan:
    description: The options of M(headroom.tensorflow.tf_plan), or the collection's variables, that describe the build.
    type: dict
    default: {}
attributes:
  check_mode:
    description: The module changes nothing.
    support: full
"""

EXAMPLES = r"""
- name: Compare Graviton types for TensorFlow Lite
  headroom.tensorflow.tf_ec2_plan:
    architecture: arm64
    plan: {recipe: tflite}
  register: compared

- name: Find the cheapest type that builds TensorFlow within six hours
  headroom.tensorflow.tf_ec2_plan:
    max_hours: 6

- name: See what one type would cost in Ireland
  headroom.tensorflow.tf_ec2_plan:
    type: c7i.4xlarge
    region: eu-west-1
"""

RETURN = r"""
table: {description: The comparison for people to read., returned: success, type: str}
types:
  description: Each row's C(type), C(cpu_credits), C(verdict) and C(swap), and the ranges C(hours) and C(dollars).
  returned: success
  type: list
  elements: dict
"""
