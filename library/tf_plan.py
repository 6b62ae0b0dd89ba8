#!/usr/bin/python
# Copyright: The headroom maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: tf_plan
short_description: Size a build for a host, and say whether it can work there
description:
  - Decides jobs, memory, Bazel's heap, swap and disk from the facts of M(headroom.tensorflow.tf_host_info).
  - Runs on the controller and touches nothing. Sizes are written like V(4GiB); V(auto) leaves one to the plan.
author: The headroom maintainers (!UNKNOWN)
extends_documentation_fragment: [headroom.tensorflow.sizing]
options:
  host:
    description: The facts about the host, as M(headroom.tensorflow.tf_host_info) returns them.
    type: dict
    required: true
  recipe:
    description: What will be built. It decides which estimates of memory, disk and time are used.
    type: str
    choices: [tensorflow, tflite, libtensorflow, tflite_c, custom]
    default: tensorflow
  ref:
    description: The tag, the branch or the commit to build. A tag of TensorFlow's tells the plan which release it is.
    type: raw
    default: v2.21.0
  folder:
    description: A folder on the controller that is built in place of O(ref). The release is read from its files.
    type: str
    default: ""
  version:
    description:
      - TensorFlow's version as the fetched source states it, such as V(2.14). It overrides what O(ref) suggests.
    type: str
    default: ""
  python:
    description: The name of the Python that was asked for. It is used only in messages.
    type: str
    default: python3
  root: {description: Whether the playbook may use sudo on the host., type: bool, default: true}
  own_bazel:
    description: Whether you supply Bazel yourself, so that none has to be downloaded.
    type: bool
    default: false
  own_compiler:
    description: Whether you supply the compiler yourself, so that none has to be installed.
    type: bool
    default: false
  slurm: {description: Whether the build runs elsewhere as a Slurm job., type: bool, default: false}
  targets:
    description: The targets of a custom recipe. They are shown in the plan, and used to find an earlier build's time.
    type: list
    elements: str
    default: []
  earlier_cpu_hours:
    description: The CPU hours that an earlier build of this recipe took. The estimate of the time starts from them.
    type: float
  cuda:
    description: The CUDA settings, as M(headroom.tensorflow.tf_build) takes them.
    type: dict
  swap:
    description:
      - V(auto) adds swap only if the build needs it, and V(never) adds none. A size asks for a swapfile of that size.
    type: raw
    default: auto
  remote:
    description: The settings for a remote cache or executor, as M(headroom.tensorflow.tf_build) takes them.
    type: dict
  disk_needed:
    description: The disk space that the build is expected to take in the work folder.
    type: raw
    default: auto
  link_memory:
    description: The memory that the heaviest link is expected to use.
    type: raw
    default: auto
attributes:
  check_mode:
    description: The plan changes nothing.
    support: full
"""

EXAMPLES = r"""
- name: Plan a build with no swap
  headroom.tensorflow.tf_plan:
    host: "{{ looked.host }}"
    swap: never
  register: planned

- name: Plan TensorFlow Lite within 2 GiB
  headroom.tensorflow.tf_plan:
    host: "{{ looked.host }}"
    recipe: tflite
    memory_limit: 2GiB

- name: Plan with the play's variables, and fail where the build cannot work
  headroom.tensorflow.tf_plan:
    host: "{{ looked.host }}"
    settings: "{{ lookup('headroom.tensorflow.settings') }}"
  register: planned
  failed_when: planned.plan.blockers | length > 0
"""

RETURN = r"""
table: {description: The plan for people to read., returned: success, type: str}
plan:
  description: The plan. Sizes are bytes.
  returned: success
  type: dict
  contains:
    jobs:
      description: How many actions may run at once on the host.
      type: int
    remote_jobs:
      description: How many actions may run at once on the executor. It is absent if there is no executor.
      type: int
    memory_limit:
      description: The most RAM that the whole build may use.
      type: int
    heap: {description: The heap of Bazel's server., type: int}
    ram_budget:
      description: The RAM that Bazel assumes it has for actions.
      type: int
    peak_memory: {description: The estimated peak of RAM and swap together., type: int}
    swap:
      description: The amount of swap to add.
      type: int
    disk_needed: {description: The estimated disk for the work folder., type: int}
    reasons: {description: Why each number above is what it is., type: dict}
    swap_files: {description: The items for C(tf_swapfile_files)., type: list, elements: dict}
    spare_swap_paths: {description: Where a retry may add swap., type: list, elements: str}
    hours:
      description: The shortest and the longest estimate of the time. It is null if there is no estimate.
      type: list
    installs_packages: {description: Whether the playbook can use apt on this host., type: bool}
    verdict:
      description: One of V(build_here), V(build_with_swap) and V(resize).
      type: str
    advice: {description: The verdict in words., type: str}
    official_wheel:
      description: The pip requirement for an official wheel that fits the host. It is null if none does.
      type: str
    notes: {description: What else is worth knowing., type: list, elements: str}
    blockers:
      description: The reasons why the build cannot work. The list is empty if it can.
      type: list
      elements: str
    ref: {description: O(ref) as git knows it., type: str}
    compilers:
      description: The host compilers that suit the release, best first.
      type: list
      elements: str
    last_resort_compilers: {description: Those of them that have a known fault., type: list, elements: str}
    release:
      description: TensorFlow's release, such as V(2.14). It is empty if that is not known yet.
      type: str
    apt_packages: {description: What the release needs here beside the usual packages., type: list, elements: str}
    sizing: {description: The C(settings) for M(headroom.tensorflow.tf_build)., type: dict}
    cuda_library_folders: {description: Where a local CUDA keeps its libraries., type: list, elements: str}
    build_packages: {description: What the release's build needs in the venv., type: list, elements: str}
"""
