"""What each cause means, and what to do where no rule knows more. That is a check, unless the cause tells the fix."""

from __future__ import annotations

from typing import NamedTuple


class Cause(NamedTuple):
    title: str
    remedy: str


_NOT_KNOWN = "The log does not show what to change."
_RUN_BY_ITSELF = "Run what failed again by itself for more detail; Bazel shows its command with `--verbose_failures`."
CAUSES = {
    "out_of_memory": Cause(
        "The host ran out of memory",
        "Run fewer compilers at once (`tf_jobs`, `bazel --jobs=1`, `make -j1`), or put `headroom run --` before the "
        "command. If one job still dies, add swap (`tf_swap=auto`, or swapfile.yml) or use a larger host.",
    ),
    "bazel_heap": Cause(
        "Bazel's own Java heap is too small",
        "Raise `tf_bazel_heap` (`bazel --host_jvm_args=-Xmx3g build ...`). Swap does not enlarge the heap.",
    ),
    "disk_full": Cause(
        "A disk is full",
        "`df -h` and `df -i` show which. Free or grow it, or point `tf_work_dir` at a larger one (`bazel "
        "--output_user_root=DIR`, and `TMPDIR`).",
    ),
    "process_limit": Cause(
        "A limit on processes, threads or open files was reached",
        "Raise the limit (`ulimit -u`, systemd's `TasksMax`, Docker's `--pids-limit`), or lower `tf_jobs` (`--jobs`).",
    ),
    "bazel_version": Cause(
        "This Bazel does not suit the checkout",
        "Compare `bazel --version` with .bazelversion. Bazelisk follows that file, unless `USE_BAZEL_VERSION` is set.",
    ),
    "bazel_usage": Cause(
        "Bazel does not know this target, config or flag", "Check the name's spelling against this checkout."
    ),
    "compile_error": Cause("The compiler or linker failed on the code", f"{_NOT_KNOWN} {_RUN_BY_ITSELF}"),
    "download": Cause("A download failed", f"{_NOT_KNOWN} Try the address on the host with `curl -fIL`."),
    "no_matching_wheel": Cause(
        "No wheel fits this Python and platform",
        "Compare `python -V` and `uname -m` with the package's wheels. `tf_python` chooses another Python.",
    ),
    "python_version": Cause(
        "This release cannot be built for this Python",
        "Set `tf_python` (`HERMETIC_PYTHON_VERSION`) to a version that has a requirements_lock file in the checkout.",
    ),
    "cuda": Cause(
        "CUDA, cuDNN or the GPU driver is missing or mismatched",
        f"{_NOT_KNOWN} Compare `nvidia-smi` and `nvcc --version` with the versions that the release names "
        "(`tf.sysconfig.get_build_info()`).",
    ),
    "gpu_memory": Cause(
        "The GPU ran out of memory",
        "Lower the batch size, or end the GPU's other users, which `nvidia-smi` lists. Swap will not help.",
    ),
    "source_tree_import": Cause(
        "Python imported a folder or file named tensorflow, not the installed package",
        "Leave the checkout and its parent folder (`cd /`), take them off `PYTHONPATH`, and import again.",
    ),
    "illegal_instruction": Cause(
        "The binary needs instructions that this CPU lacks",
        "Build with `tf_cpu_flags` (`--copt=-march=...`) no newer than the oldest CPU that builds or runs it. Official "
        "x86 wheels need AVX (`grep avx /proc/cpuinfo`).",
    ),
    "abi_mismatch": Cause(
        "The binary was built against other libraries than it found",
        f"{_NOT_KNOWN} `ldd -r` on the named library shows what it loads, and `pip check` which packages disagree.",
    ),
    "missing_tool": Cause(
        "A program or package that the work needs is missing", f"The log does not name it. {_RUN_BY_ITSELF}"
    ),
    "package_manager": Cause(
        "apt or dpkg is busy or broken", f"{_NOT_KNOWN} Run the apt command by hand, and read its lines with `E:`."
    ),
    "permission": Cause("Access was denied", "Compare `id` with `ls -ld` on the path that the line names."),
    "interrupted": Cause(
        "The build was told to stop",
        "Run it again, and it goes on from its cache. small-ec2-build.yml (or `tmux`) outlives a lost connection.",
    ),
    "unknown": Cause("The cause is not known", f"The first error is above. {_RUN_BY_ITSELF}"),
    "none": Cause("No failure found", "Nothing to do."),
    # Only a build of ours has these two. No log is ever given one.
    "test_failed": Cause(
        "A test of tf_test_targets failed", "Nothing was delivered. The log has what each failed test printed."
    ),
    "wrong_output": Cause("The build did not make what the recipe names", "Correct `tf_outputs` or `tf_wheel_glob`."),
}
