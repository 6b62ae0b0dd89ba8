---
# `make docs` writes this file from plugins/module_utils/settings/schema.py.
tf_jobs: auto
tf_memory_limit: auto
tf_ram_budget: auto
tf_bazel_heap: auto
tf_job_memory: auto
tf_compile_memory: auto
tf_link_memory: auto
tf_disk_needed: auto
tf_swap: auto
tf_swap_path: /swapfile
tf_plan_only: false
tf_cuda: false
tf_cuda_capabilities: []
tf_cuda_version: ''
tf_cudnn_version: ''
tf_cuda_path: ''
tf_cudnn_path: ''
