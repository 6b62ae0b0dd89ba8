"""What each cause means, how to check it by hand, and what to do next."""

from __future__ import annotations

from typing import NamedTuple


class Cause(NamedTuple):
    title: str
    check: str
    remedy: str


CAUSES = {
    "out_of_memory": Cause(
        "The host ran out of memory",
        "`journalctl _TRANSPORT=kernel -g 'Killed process'` and `journalctl -u systemd-oomd`",
        "Lower `tf_jobs` (`--jobs=1`). If one job still dies, add swap (`tf_swap=auto`, or swapfile.yml) or resize. "
        "plan.yml says to what, and whether an official wheel would do.",
    ),
    "bazel_heap": Cause(
        "Bazel's own Java heap is too small",
        "Bazel exits with 33; `bazel info max-heap-size`",
        "Raise `tf_bazel_heap` (`bazel --host_jvm_args=-Xmx3g build ...`). Swap does not enlarge the heap.",
    ),
    "disk_full": Cause(
        "A disk is full",
        "`df -h` and `df -i` on the checkout, `~/.cache/bazel` and `/tmp`",
        "Free or grow the disk, or point `tf_work_dir` at a larger one (`bazel --output_user_root=DIR`, and `TMPDIR`). "
        "plan.yml says how much the build needs.",
    ),
    "process_limit": Cause(
        "A limit on processes, threads or open files was reached",
        "`ulimit -u -n`, and the cgroup's `pids.max`",
        "Raise the limit (`ulimit -u`, `ulimit -n`, systemd's `TasksMax`, Docker's `--pids-limit`), "
        "or lower `tf_jobs` (`--jobs`). Swap will not help.",
    ),
    "bazel_version": Cause(
        "This Bazel does not suit the checkout",
        "`bazel --version` against line 1 of `.bazelversion`",
        "Run Bazel through Bazelisk, which follows `.bazelversion`, and unset `USE_BAZEL_VERSION`. "
        "small-ec2-build.yml does both.",
    ),
    "bazel_usage": Cause(
        "Bazel does not know this target, config or flag",
        "`bazel query //tensorflow/tools/pip_package:all`, inside the checkout",
        "Check `tf_build_flags` against `tf_source_ref`. The target is `:build_pip_package` up to 2.16 and `:wheel` "
        "from 2.17, and `--config=opt` exists only after `./configure`.",
    ),
    "compile_error": Cause(
        "The compiler or linker failed on the code",
        "Build again with `--verbose_failures`, and read the first error",
        "Use the compiler that this release was tested with, drop doubtful `tf_build_flags` (`--copt`), choose another "
        "`tf_source_ref`, or add a fix to `tf_source_patches` (`git apply`). A retry will fail the same way.",
    ),
    "download": Cause(
        "A download failed",
        "`curl -fIL URL` on the host",
        "Check DNS, the proxy (`tf_proxy`) and certificates, then retry. If the file is gone or its checksum "
        "differs, put a good copy in `tf_distdir` (`--distdir`). For Bazel itself, set `tf_bazel_mirror` "
        "(`BAZELISK_BASE_URL`).",
    ),
    "no_matching_wheel": Cause(
        "No wheel fits this Python and platform",
        "`python -V`, `uname -m` and `pip debug --verbose`",
        "Set `tf_python` to a Python that the release supports (plan.yml says which), and upgrade pip. "
        "On aarch64 ask for `tensorflow`, not `tensorflow-cpu`.",
    ),
    "python_version": Cause(
        "This release cannot be built for this Python",
        "`ls requirements_lock_*.txt` in the checkout",
        "Set `tf_python` (`HERMETIC_PYTHON_VERSION`) to a listed version, or choose another `tf_source_ref`.",
    ),
    "cuda": Cause(
        "CUDA, cuDNN or the GPU driver is missing or mismatched",
        "`nvidia-smi`, and `tf.sysconfig.get_build_info()`",
        "Install the driver, CUDA and cuDNN that the release names (`pip install 'tensorflow[and-cuda]'`; for a build, "
        "`HERMETIC_CUDA_VERSION`). Without a GPU, build for the CPU (`TF_NEED_CUDA=0`).",
    ),
    "gpu_memory": Cause(
        "The GPU ran out of memory",
        "`nvidia-smi` lists what holds the GPU's memory",
        "Lower the batch size, end other users of the GPU, or set `TF_FORCE_GPU_ALLOW_GROWTH=true`. "
        "Host RAM and swap will not help.",
    ),
    "source_tree_import": Cause(
        "Python imported a folder or file named tensorflow, not the installed package",
        "`python -c 'import importlib.util as u; print(u.find_spec(\"tensorflow\"))'`",
        "Leave the checkout and its parent folder (`cd /`), take them off `PYTHONPATH`, rename any tensorflow.py of "
        "your own, and import again.",
    ),
    "illegal_instruction": Cause(
        "The binary needs instructions that this CPU lacks",
        "`grep -o 'avx[^ ]*' /proc/cpuinfo`",
        "Build with `tf_cpu_flags` (`--copt=-march=...`) no newer than the oldest CPU that builds or runs it. "
        "Official x86 wheels need AVX.",
    ),
    "abi_mismatch": Cause(
        "The binary was built against other libraries than it found",
        "`ldd -r` on the named library; `ldd --version`; `pip check`",
        "Install into a fresh venv outside conda, with the NumPy and protobuf that the wheel asks for. For a GLIBC or "
        "GLIBCXX version, build on the oldest system that must run it (small-ec2-build.yml). Rebuild custom ops.",
    ),
    "missing_tool": Cause(
        "A program or package that the work needs is missing",
        "`command -v NAME`, or `pip show NAME`",
        "Find the name of what is missing just before this error in the log, and install it (`tf_apt_extra_packages`).",
    ),
    "package_manager": Cause(
        "apt or dpkg is busy or broken",
        "`ps -C apt,apt-get,dpkg,unattended-upgr` and `dpkg --audit`",
        "Wait for the other apt to finish, run `sudo dpkg --configure -a`, then retry.",
    ),
    "permission": Cause(
        "Access was denied",
        "`id`, `sudo -n true` and `ls -ld` on the named path",
        "Give the user access to the named path, or choose another `tf_work_dir`. If sudo wants a password, pass `-K`; "
        "without sudo, set `tf_become=false`.",
    ),
    "interrupted": Cause(
        "The build was told to stop",
        "`last -x` shows logouts and shutdowns",
        "Run it again: Bazel resumes from its cache. small-ec2-build.yml (or `tmux`) outlives a lost connection.",
    ),
    "test_failed": Cause(
        "A test of tf_test_targets failed",
        "build-log.yml shows what each failed test printed",
        "Nothing was delivered. Mend the code or the test, and run again. Tests that passed are not repeated.",
    ),
    "wrong_output": Cause(
        "The build did not make what the recipe names",
        "Look in the build's tree, beside the checkout",
        "Correct `tf_outputs` or `tf_wheel_glob`.",
    ),
    "unknown": Cause(
        "No known cause fits",
        "Read the log from its first `ERROR`",
        "Read the log from its first error. For more detail, build again with `--verbose_failures`.",
    ),
    "none": Cause("No failure found", "", "Nothing to do."),
}
