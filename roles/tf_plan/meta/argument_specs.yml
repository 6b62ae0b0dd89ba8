---
# `make docs` writes the options from plugins/module_utils/settings/schema.py.
argument_specs:
  main:
    short_description: Size the build, print the plan, and stop if it cannot work
    description: Sets C(tf_plan) to what M(headroom.tensorflow.tf_plan) decides. Changes nothing. Sizes are written like 4GiB.
    options:
      tf_jobs:
        type: raw
        description: How many jobs the build runs at once. auto is one for each CPU, as far as memory allows.
      tf_memory_limit:
        type: raw
        description: The RAM that the whole build may use. auto leaves a little for sshd and the system.
      tf_ram_budget:
        type: raw
        description: The RAM that Bazel may book for its actions. auto is the limit less Bazel's own server.
      tf_bazel_heap:
        type: raw
        description: The Java heap of Bazel's server.
      tf_job_memory:
        type: raw
        description: The memory that an ordinary compile takes. auto is the recipe's figure.
      tf_compile_memory:
        type: raw
        description: The memory that the heaviest compile takes. A build's report tells you what to set.
      tf_link_memory:
        type: raw
        description: The memory that the heaviest link takes. auto is the recipe's estimate.
      tf_disk_needed:
        type: raw
        description: The disk space that the build will take. auto is the recipe's estimate.
      tf_swap:
        type: raw
        description: auto adds swap only if the build needs it, never adds none, and a size such as 8GiB adds exactly that.
      tf_swap_path:
        type: str
        description: Where to add swap. If the path is taken, .2, .3 and so on are appended to it.
      tf_plan_only:
        type: bool
        description: Whether to print the plan without failing where the build could not work.
      tf_cuda:
        type: bool
        description: Whether to build TensorFlow for NVIDIA GPUs.
      tf_cuda_capabilities:
        type: raw
        description: The compute capabilities to build for, such as [8.6, sm_90]. By default they are those of the builder's
          GPUs.
      tf_cuda_version:
        type: raw
        description: The version of CUDA, in quotes. By default it is the release's own.
      tf_cudnn_version:
        type: raw
        description: The version of cuDNN, in quotes. By default it is the release's own.
      tf_cuda_path:
        type: str
        description: A CUDA toolkit on the host. Releases before 2.18 need one.
      tf_cudnn_path:
        type: str
        description: cuDNN's folder, if it is not in the toolkit or under /usr.
