---
# TensorFlow's own build, on the runner itself. A hosted runner is stopped after six hours, which is unlikely to be
# enough: give the label of a larger or self-hosted one. On a self-hosted one, a second run resumes from Bazel's cache.
name: Build TensorFlow

"on":
  workflow_dispatch:
    inputs:
      ref:
        description: TensorFlow's tag
        default: v2.21.0
        required: true
      runner:
        description: The label of an Ubuntu runner with sudo and 60 GiB of free disk
        default: self-hosted
        required: true

permissions:
  contents: read

jobs:
  build:
    runs-on: ${{ inputs.runner }}
    timeout-minutes: 1440
    env:
      REF: ${{ inputs.ref }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install ansible-core --constraint constraints.txt
      - name: Build
        run: |
          python -c 'import json, os; print(json.dumps({"tf_source_ref": os.environ["REF"]}))' >"$RUNNER_TEMP/ref.json"
          ansible-playbook playbooks/small-ec2-build.yml -i localhost, -c local -e "@$RUNNER_TEMP/ref.json" \
            -e ansible_python_interpreter=/usr/bin/python3 -e tf_python=/usr/bin/python3 -e tf_progress_interval=600
      - name: Leave no build running
        if: cancelled()
        run: ansible-playbook playbooks/build-cancel.yml -i localhost, -c local
      - uses: actions/upload-artifact@v4
        with:
          name: wheel
          path: artifacts/
