#!/usr/bin/python
# Copyright: The headroom maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: tf_source
short_description: Check out one ref and list patches for the build, never discarding an edit
description:
  - Fetches a single commit, from a repository or from a folder on the controller.
  - Edits in the checkout are carried over to a new ref. Where one is in the way, the module refuses and keeps it.
  - A branch is followed. Once the checkout is at a tag or a commit, later runs use no network.
  - The patches are tried and noted. M(headroom.tensorflow.tf_build) applies them to its own copy of the checkout.
  - The checkout of a running build is never changed.
author: The headroom maintainers (!UNKNOWN)
options:
  dest:
    description: The folder of the checkout on the host. It must be absent, empty, or a git clone.
    type: str
    required: true
  repo:
    description:
      - The git URL of the source, or the path of a repository on the host. A token in it is neither shown nor stored.
    type: str
  credentials:
    description: The repository's C(USER:TOKEN), if you prefer not to write them into its URL.
    type: str
  key_file: {description: A private SSH key on the controller. The host has it only while git fetches., type: str}
  key:
    description: The text of a private SSH key. Give either this or O(key_file).
    type: str
  host_key:
    description: The git server's line from C(known_hosts). It is needed only if the host does not know that server.
    type: str
    default: ""
  submodules:
    description: Whether to fetch the repository's submodules too, at the commits that O(ref) records.
    type: bool
    default: true
  llvm_sha256:
    description: A hash to accept for LLVM's archive in place of TensorFlow's own. It is listed as a patch.
    type: str
    default: ""
  ref:
    description: The tag, the branch or the full commit hash of O(repo) to check out.
    type: str
  folder:
    description:
      - A folder on the controller to send in place of O(repo). It may hold up to 512 MiB, and the controller needs
        git.
    type: str
  patches:
    description: Patch files on the controller, at most 8 MiB each, in the order in which they apply.
    type: list
    elements: raw
    default: []
  update:
    description: Whether to fetch again on every run. By default that is done for a branch, and not for a tag.
    type: bool
  allow_cleartext:
    description: Whether a password may be sent to another machine over C(http) or C(grpc), which do not encrypt it.
    type: bool
    default: false
attributes:
  check_mode:
    description: Reports a change of ref or patches, and fetches nothing.
    support: full
"""

EXAMPLES = r"""
- name: Check out a release with one patch
  headroom.tensorflow.tf_source:
    dest: ~/headroom/source
    repo: https://github.com/tensorflow/tensorflow.git
    ref: v2.21.0
    patches: [fix.patch]

- name: Follow a branch of a private fork
  headroom.tensorflow.tf_source:
    dest: ~/headroom/source
    repo: git@github.com:example/tensorflow.git
    ref: main
    key_file: ~/.ssh/deploy_key

- name: Send a folder from the controller, with its edits
  headroom.tensorflow.tf_source:
    dest: ~/headroom/source
    folder: ~/src/mylib
"""

RETURN = r"""
commit:
  description: The commit that is checked out. It is empty if there is none yet.
  returned: success
  type: str
tensorflow_version:
  description: The version that the source states, such as V(2.14). It is empty for another project.
  returned: success
  type: str
"""
