#!/usr/bin/python
# Copyright: The headroom maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: tf_build
short_description: Build a wheel or other files, detached, governed and resumable
description:
  - Runs configure and Bazel under a supervisor that outlives the connection. Calling the module again attaches to it.
  - The supervisor holds compilers back when memory runs short, and retries a failure in the way that fits its cause.
  - Every step runs in C(WORKSPACE.tree), a copy of the workspace as it stood at the start. The workspace is only read.
  - A workspace has one build. Its record, logs, Bazel's cache and the wheel are kept beside it, in C(WORKSPACE.build).
  - Bazel is asked on every run, and redoes only what has changed. If the wheel comes out the same, nothing has changed.
  - Sizes are written like V(4GiB). V(auto) sizes a value as M(headroom.tensorflow.tf_plan) would.
author: The headroom maintainers (!UNKNOWN)
requirements: [git, psutil for the Python in O(python), pyelftools for that Python or else its pip]
extends_documentation_fragment: [headroom.tensorflow.sizing]
options:
  workspace:
    description: The path of a git checkout that is a Bazel workspace. The module reads it, and builds in a copy.
    type: str
    required: true
  state:
    description:
      - V(finished) starts or attaches, shows progress, and fails if the build does. V(started) does not wait.
      - V(resumed) is V(started) with the last build's own files and settings, and jobs and memory sized anew.
      - V(attached) is V(finished) for whatever build the workspace has. It needs no other option.
      - V(status) only looks. V(cancelled) ends the build and Bazel's server, and keeps Bazel's cache.
    type: str
    choices: [finished, started, resumed, attached, status, cancelled]
    default: finished
  request:
    description:
      - The RV(request) of a build that you started. With it, V(attached), V(resumed) and V(status) refuse any other
        build, and V(resumed) keeps the jobs and the memory as they are.
    type: str
    default: ""
  keep_warm:
    description: For how many seconds Bazel's server stays after the build, so that the next one starts at once.
    type: int
    default: 600
  user:
    description:
      - The user who runs the build. Give it together with C(become), and root is used only to manage the systemd
        unit.
    type: str
  runner:
    description:
      - This keeps the build running after you disconnect. V(auto) is a systemd unit with a memory limit where there
        are root and systemd, and otherwise a plain process. V(slurm) submits a job, which sizes what is left at
        V(auto) from its allocation.
    type: str
    choices: [auto, systemd, process, slurm]
    default: auto
  slurm_options:
    description: Extra arguments for sbatch, such as V(--time=24:00:00). They are used with O(runner=slurm).
    type: list
    elements: str
    default: []
  recipe:
    description:
      - V(tensorflow) fills in targets, flags, answers and the wheel's place for the release checked out.
      - V(tflite) does the same for TensorFlow Lite's wheel. V(libtensorflow) and V(tflite_c) build the C libraries.
    type: str
    choices: [tensorflow, tflite, libtensorflow, tflite_c, custom]
    default: tensorflow
  targets:
    description: The Bazel targets to build. A custom recipe requires them, and TensorFlow's recipes choose their own.
    type: list
    elements: str
    default: []
  tools:
    description: Binary targets to build as well as the wheel, such as TensorFlow's benchmark tool.
    type: list
    elements: str
    default: []
  flags:
    description: Extra flags for C(bazel build). Give each argument as its own item.
    type: list
    elements: str
    default: []
  command:
    description: A command that builds in place of Bazel, such as V(make). Give each argument as its own item.
    type: list
    elements: str
    default: []
  outputs:
    description: The files, folders or globs to keep, relative to the workspace. They are packed into one archive.
    type: list
    elements: str
    default: []
  test_targets:
    description: The Bazel tests that must pass for the build to succeed.
    type: list
    elements: str
    default: []
  target_arch:
    description: The architecture of the machine that the result is for. V(auto) is the builder's own.
    type: str
    choices: [auto, x86_64, aarch64]
    default: auto
  wheel_glob:
    description: A pattern, relative to the workspace, that matches the wheel which the build produces.
    type: str
  configure:
    description: A command to run in the workspace before Bazel. Give each argument as its own item.
    type: list
    elements: str
    default: []
  configure_answers:
    description:
      - Environment variables that only the O(configure) command sees. TensorFlow's script reads its answers from
        them.
    type: dict
    default: {}
  package:
    description: A command that makes the wheel after Bazel. If it calls C(bazel), it gets this build's, with its flags.
    type: list
    elements: str
    default: []
  probe: {description: Whether to try the host's compiler on a small program first., type: bool, default: true}
  environment:
    description:
      - The environment variables for every step of the build. The steps inherit little else. The values may be
        secrets.
    type: dict
    default: {}
  inputs:
    description:
      - Any further text that tells this request from others. A run with other inputs does not attach to this build.
    type: list
    elements: str
    default: []
  cpu_flags:
    description:
      - The compiler's flags for the processor, such as V(-march=native). They reach every compile, and configure gets
        them as C(CC_OPT_FLAGS). For TensorFlow, V(auto) matches the official wheel.
    type: str
    default: auto
  cuda:
    description: Build TensorFlow for CUDA. An empty dict takes the host's GPUs and the release's own versions.
    type: dict
    suboptions:
      capabilities: {description: Compute capabilities such as V(8.6) or V(sm_86)., type: raw}
      version:
        description: The version of CUDA to build against. By default the release's own is used.
        type: raw
      cudnn_version:
        description: The version of cuDNN to build against. By default the release's own is used.
        type: raw
      toolkit:
        description: The directory of a CUDA toolkit on the host. Releases before 2.18 require one.
        type: str
      cudnn:
        description: The directory of cuDNN on the host, if it is not part of the toolkit.
        type: str
  python:
    description:
      - The Python that the wheel is for, as a name on C(PATH) or a path. Its packages are among the build's inputs.
    type: str
    default: python3
  bazel:
    description: The Bazelisk or Bazel program to run, as a name on C(PATH) or a path.
    type: str
    default: bazel
  bazel_mirror: {description: A base URL from which Bazelisk takes Bazel. It may hold a user and password., type: str}
  bazel_mirror_credentials:
    description: The mirror's C(USER:PASSWORD), if you prefer not to write them into its URL.
    type: str
  distdir:
    description: A folder on the host with archives, which Bazel then does not have to download.
    type: str
  repository_cache:
    description: A directory in which Bazel keeps its downloads, so that other workspaces can reuse them.
    type: str
  disk_cache:
    description: A directory in which Bazel keeps its results, so that other workspaces can reuse them.
    type: str
  remote:
    description: The settings for Bazel's remote cache and remote execution.
    type: dict
    suboptions:
      cache:
        description: The HTTP or gRPC URL of a remote cache.
        type: str
        default: ""
      executor:
        description: The gRPC URL of a remote execution service.
        type: str
        default: ""
      instance:
        description: The instance name to use, if the server has several.
        type: str
        default: ""
      upload: {description: Whether local results go to the cache., type: bool, default: true}
      properties:
        description: The properties that a remote worker must have, such as its container image.
        type: dict
        default: {}
      jobs:
        description: How many actions may run at once on the executor.
        type: int
        default: 32
  remote_headers:
    description: Headers to send to the O(remote) servers, each written as C(NAME=VALUE). They are kept out of logs.
    type: list
    elements: str
  delivery:
    description:
      - The variables with which the wheel is to be verified. The host keeps them, and V(attached) returns them.
    type: dict
    default: {}
  governor: {description: Whether to hold and redo compiles when memory runs short., type: bool, default: true}
  max_attempts:
    description: How many times the build is attempted before it fails for good.
    type: int
    default: 6
  min_free_disk:
    description: The build stops cleanly when less disk space than this is free. Bazel's cache is kept.
    type: str
    default: 512MiB
  spare_swap_paths:
    description:
      - The paths at which swap may be added, at most twice, when a single job is killed for memory. This needs root,
        and a controller that waits for the build.
    type: list
    elements: str
    default: []
  progress_interval:
    description: How many seconds pass between two lines of progress.
    type: int
    default: 30
  reconnect_timeout:
    description: For how many seconds the controller keeps trying a host that has stopped answering.
    type: int
    default: 900
  wait:
    description: With O(state=status), for how many seconds the module waits for a running build to end.
    type: int
    default: 0
  allow_cleartext:
    description: Whether a password may be sent to another machine over C(http) or C(grpc), which do not encrypt it.
    type: bool
    default: false
attributes:
  check_mode:
    description: Says whether the settings or the source differ from the last build's. Bazel is not asked.
    support: full
"""

EXAMPLES = r"""
- name: Build TensorFlow
  become: true
  headroom.tensorflow.tf_build:
    workspace: ~/headroom/source
    user: ubuntu
    python: ~/headroom/venv/bin/python
    bazel: ~/headroom/bin/bazel
  register: built

- name: Ask how far it is
  headroom.tensorflow.tf_build:
    workspace: ~/headroom/source
    state: status

- name: Start a build of your own, and come back to it later
  headroom.tensorflow.tf_build:
    workspace: ~/mylib
    state: started
    recipe: custom
    targets: ["//:wheel"]
    wheel_glob: bazel-bin/*.whl
  register: started

- name: Wait for that very build
  headroom.tensorflow.tf_build:
    workspace: ~/mylib
    state: attached
    request: "{{ started.request }}"
"""

RETURN = r"""
status:
  description: V(absent), V(running), V(interrupted), V(succeeded), V(failed) or V(cancelled).
  returned: success
  type: str
outcome: {description: The status in words. For a wheel it says how the check went., returned: success, type: str}
request: {description: The identity of the settings and the files that are built., returned: once started, type: str}
next_step: {description: What to run next in this status., returned: success, type: str}
workspace: {description: The checkout's absolute path., returned: success, type: str}
delivery: {description: The variables for verifying the wheel., returned: with O(state=attached), type: dict}
address: {description: The EC2 instance's new address., returned: if it changed during the wait, type: str}
ram: {description: The host's RAM in bytes., returned: success, type: int}
notes: {description: Known faults of the release's compiler., returned: when started, type: list, elements: str}
progress: {description: The latest line of progress., returned: once started, type: str}
attempts: {description: Each attempt's times and resources and outcome., returned: once started, type: list}
log: {description: The latest attempt's log on the host., returned: once started, type: str}
runner: {description: What runs the supervisor., returned: once started, type: str}
wheel: {description: The wheel on the host., returned: when it has made one, type: str}
outputs: {description: The archive of outputs on the host., returned: when it has made one, type: str}
sha256: {description: The hash of the wheel or else of the archive., returned: when succeeded, type: str}
manifest: {description: What the wheel was built from and what it needs., returned: when succeeded, type: dict}
samples: {description: The file of memory and progress over time., returned: once it has ended, type: str}
diagnosis:
  description: The cause of the failure, as M(headroom.tensorflow.tf_triage) returns it.
  returned: when failed
  type: dict
summary: {description: The diagnosis for people to read., returned: when failed, type: str}
build:
  description: The build's attempts and memory peaks, as a manifest has them.
  returned: when failed
  type: dict
more_swap: {description: Bytes of swap that might let it finish., returned: when failed, type: int}
"""
