---
# `make test-matrix` runs cells in which every pair of these values meets, as far as the machine can get them.

# Each with a Python for the controller, and the oldest and newest that it can run modules on.
ansible_core:
  "2.17": {controller: "3.10", targets: ["3.7", "3.12"]}
  "2.19": {controller: "3.11", targets: ["3.8", "3.13"]}
  "2.22": {controller: "3.13", targets: ["3.9", "3.15"]}

# The wheel is built for this Python. The modules run on it too, where that ansible-core allows.
python: ["3.8", "3.12", "3.14"]

# The major versions that TensorFlow's releases ask for. tests/releases parses their command lines with Bazel 9 too.
bazel: [5.4.1, 6.5.0, 7.7.1]

# Debian 12 and 13, Ubuntu 22.04 and 24.04.
os: [bookworm, trixie, jammy, noble]

# Each is one run of the docker scenario with these options, on your own daemon and a stock image.
gpu:
  gpus-all:
    device_requests: [{driver: nvidia, count: -1, capabilities: [[gpu]]}]
  runtime-nvidia:
    runtime: nvidia
    env: {NVIDIA_VISIBLE_DEVICES: all, NVIDIA_DRIVER_CAPABILITIES: "compute,utility"}
