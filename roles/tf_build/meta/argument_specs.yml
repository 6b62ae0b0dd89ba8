---
# `make docs` writes the options from plugins/module_utils/settings/schema.py.
argument_specs:
  main:
    short_description: Configure and build the wheel under a supervisor, following the plan
    description: Sets C(tf_built) to what M(headroom.tensorflow.tf_build) returns.
    options:
      tf_recipe:
        type: str
        choices:
          - tensorflow
          - tflite
          - libtensorflow
          - tflite_c
          - custom
        description: 'What to build: the wheel or the C library of TensorFlow or TensorFlow Lite, or something of your own.'
      tf_build_targets:
        type: list
        description: The Bazel targets to build. TensorFlow's recipes choose their own.
      tf_build_tools:
        type: list
        description: More binary targets to build. They come home as outputs, and are linked into the venv's bin folder.
      tf_build_command:
        type: list
        description: A command that builds in place of Bazel, such as make.
      tf_test_targets:
        type: list
        description: Bazel tests that must pass before anything is delivered.
      tf_outputs:
        type: list
        description: Files, folders or globs to bring home, relative to the checkout, such as bazel-bin/libv.so.
      tf_target_arch:
        type: str
        choices:
          - auto
          - x86_64
          - aarch64
        description: The architecture of the machine that the result is for. auto is the builder's own.
      tf_build_flags:
        type: list
        description: More flags for bazel build. They come after the recipe's own.
      tf_cpu_flags:
        type: str
        description: Compiler flags for the processor, such as -march=native. They reach every compile. For TensorFlow, auto
          matches the official wheel.
      tf_wheel_glob:
        type: str
        description: Where the wheel appears, relative to the checkout.
      tf_configure_command:
        type: list
        description: A command to run before the build. For TensorFlow it is ./configure.
      tf_configure_answers:
        type: dict
        no_log: true
        description: Answers for configure, by the names of their variables.
      tf_package_command:
        type: list
        description: A command that makes the wheel or the outputs after the build. It may call bazel itself.
      tf_build_env:
        type: dict
        no_log: true
        description: Environment variables for every step of the build, such as CC. They inherit little else.
      tf_bazel:
        type: str
        description: The path of a Bazel that is on the host already. Bazelisk is then not installed.
      tf_probe_compiler:
        type: bool
        description: Whether to try the compiler and flags on a small program first.
      tf_build_wait:
        type: bool
        description: Whether to wait for the build. If you do not, build-attach.yml finishes the job later.
      tf_build_runner:
        type: str
        choices:
          - auto
          - systemd
          - process
          - slurm
        description: What keeps the build running after you disconnect. auto uses systemd where it can.
      tf_slurm_options:
        type: list
        description: Arguments for sbatch, such as --mem=64G.
      tf_governor:
        type: bool
        description: Whether compiles are held back, or ended and redone later, when memory runs short.
      tf_max_attempts:
        type: int
        description: How many times the build is attempted before it gives up.
      tf_min_free_disk:
        type: raw
        description: The build stops cleanly when less disk space than this is free.
      tf_progress_interval:
        type: int
        description: How many seconds pass between two lines of progress.
      tf_keep_warm:
        type: int
        description: For how many seconds Bazel's server stays after a build, so that the next one starts at once. 0 ends
          it with the build.
      tf_bazel_mirror:
        type: str
        description: A base URL that serves VERSION/bazel-VERSION-linux-ARCH.
      tf_distdir:
        type: str
        description: A folder on the host with archives that Bazel need not download.
      tf_repository_cache:
        type: str
        description: A folder on the host for Bazel's downloads.
      tf_disk_cache:
        type: str
        description: A folder on the host for Bazel's results.
      tf_remote_cache:
        type: str
        description: The HTTP or gRPC URL of a remote cache, without credentials.
      tf_remote_upload:
        type: bool
        description: Whether results that were built on the host are uploaded to the remote cache.
      tf_remote_executor:
        type: str
        description: The gRPC URL of a remote executor.
      tf_remote_jobs:
        type: int
        description: How many actions run at once on the remote executor, beside tf_jobs on the host.
      tf_remote_instance:
        type: str
        description: The remote server's instance name.
      tf_remote_properties:
        type: dict
        description: The platform properties that a remote worker must have, such as container-image.
      tf_remote_user:
        type: str
        description: The user for the remote cache or executor.
      tf_remote_password:
        type: str
        no_log: true
        description: The password of tf_remote_user.
      tf_remote_headers:
        type: dict
        no_log: true
        description: Other headers for the remote cache or executor, such as an API key.
