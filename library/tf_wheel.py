#!/usr/bin/python
# Copyright: The headroom maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: tf_wheel
short_description: Install a wheel into a venv and prove that it works
description:
  - Installs the wheel unless the venv already holds every one of its files, hash for hash.
  - Then imports it from an empty folder, checks that the import came from this wheel, and runs O(code).
  - Removes any other distribution of TensorFlow when it installs one, since they share a folder.
  - All this is done in a hard-linked copy beside the venv, which takes its place once the check has passed.
  - For a wheel that M(headroom.tensorflow.tf_build) keeps, the check and its outcome are written into the manifest.
author: The headroom maintainers (!UNKNOWN)
options:
  wheel:
    description: The path of the wheel on the host. Give either this or O(official).
    type: str
  official:
    description:
      - A requirement for an official wheel, such as V(tensorflow-cpu==2.21.0), to install in place of O(wheel).
    type: str
  packages:
    description: Extra pip requirements to install with the wheel. They are rolled back if verification fails.
    type: list
    elements: str
    default: []
  venv:
    description: The directory of the virtual environment to install into.
    type: str
    required: true
  import_name:
    description: The name of a package in the wheel. The check imports it, and makes sure that it comes from the wheel.
    type: str
    required: true
  code:
    description: Python code that computes with the package, and raises an exception if the result is wrong.
    type: str
    default: ""
  request:
    description: The C(request) that M(headroom.tensorflow.tf_build) returned. A wheel of any other is refused.
    type: str
    default: ""
attributes:
  check_mode:
    description: Compares the venv with the wheel, and runs nothing.
    support: full
"""

EXAMPLES = r"""
- name: Install the wheel and add with it
  headroom.tensorflow.tf_wheel:
    wheel: "{{ built.wheel }}"
    venv: ~/headroom/venv
    import_name: tensorflow
    code: import tensorflow as tf; assert int(tf.add(2, 3)) == 5

- name: Install the official wheel in its place
  headroom.tensorflow.tf_wheel:
    official: tensorflow-cpu==2.21.0
    venv: ~/headroom/venv
    import_name: tensorflow

- name: Install a wheel of your own, with a package that its check needs
  headroom.tensorflow.tf_wheel:
    wheel: /srv/wheels/mylib-1.0-py3-none-any.whl
    packages: [numpy]
    venv: ~/mylib-venv
    import_name: mylib
    code: import mylib, numpy; assert mylib.total(numpy.ones(3)) == 3
"""

RETURN = r"""
origin: {description: The file that the import loaded., returned: success, type: str}
output: {description: What O(code) printed., returned: success, type: str}
"""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ansible_collections.headroom.tensorflow.plugins.module_utils.entry import answer
from ansible_collections.headroom.tensorflow.plugins.module_utils.venv.environment import Venv
from ansible_collections.headroom.tensorflow.plugins.module_utils.venv.install import (
    Check,
    install_official,
)
from ansible_collections.headroom.tensorflow.plugins.module_utils.venv.verdict import verify_wheel

ARGUMENTS: dict[str, dict[str, Any]] = {
    "wheel": {"type": "str"},
    "official": {"type": "str"},
    "packages": {"type": "list", "elements": "str", "default": []},
    "venv": {"type": "str", "required": True},
    "import_name": {"type": "str", "required": True},
    "code": {"type": "str", "default": ""},
    "request": {"type": "str", "default": ""},
}


def act(params: dict[str, Any], check_mode: bool) -> dict[str, Any]:
    check, packages = Check(params["import_name"], params["code"]), params["packages"]
    if params["official"]:
        return asdict(install_official(params["official"], packages, Venv(params["venv"]), check, check_mode))
    return asdict(verify_wheel(Path(params["wheel"]), params["venv"], [check], packages, check_mode, params["request"]))


def main() -> None:
    either = [("wheel", "official")]
    module = AnsibleModule(ARGUMENTS, mutually_exclusive=either, required_one_of=either, supports_check_mode=True)
    answer(module, lambda: act(module.params, module.check_mode))


if __name__ == "__main__":
    main()
