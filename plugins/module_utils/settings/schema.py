"""Every setting, declared once. The variable is the field's name after `tf_`.

`make docs` writes the roles' defaults, their argument specs and docs/variables.md from this file.
"""

from __future__ import annotations

from typing import Any

from ..credentials import Secret, Url
from . import kinds
from .declaration import Group, setting

_SWAPFILE_OPTIONS = {
    "path": {"type": "str", "description": "The file's absolute path."},
    "size": {"type": "raw", "description": "A size such as 4GiB, or auto."},
    "state": {"type": "str", "choices": ["present", "absent"], "description": "Whether to have this file."},
    "persist": {"type": "bool", "description": "Whether fstab has a line for it."},
    "priority": {"type": "int", "description": "The priority is from 0 to 32767. Higher is used first."},
    "options": {"type": "list", "elements": "str", "description": "More fstab options."},
    "resize": {"type": "bool", "description": "Replace a file of another size."},
    "adopt": {"type": "bool", "description": "Take over a swapfile that something else made."},
    "min_free": {"type": "raw", "description": "The space that must stay free."},
    "method": {"type": "str", "choices": ["dd", "fallocate"], "description": "How to fill a new file."},
    "purpose": {
        "type": "str",
        "choices": ["permanent", "build"],
        "description": "Only a build's file is removed by cleanup.yml.",
    },
    "max_auto_size": {"type": "raw", "description": "The largest file that auto makes."},
    "up_to_total": {"type": "raw", "description": "The total that the host's swap should reach."},
    "if_other_swap": {
        "type": "str",
        "choices": ["add", "skip"],
        "description": "Whether to make it beside other swap.",
    },
}
_SWAPFILES = kinds.Kind("list", spec={"elements": "dict", "options": _SWAPFILE_OPTIONS})


class Host(Group, role="tf_host", topic="The host and the controller"):
    become: bool = setting(
        kinds.SWITCH,
        True,
        "Whether the playbook may use sudo on the host. It needs that for swap, apt and the build's systemd unit.",
    )
    check_spelling: bool = setting(
        kinds.SWITCH, True, "Whether to stop at a variable whose name looks like a typo of one of ours."
    )
    work_dir: str = setting(
        kinds.NEEDED_PATH, "~/headroom", "The folder on the host that holds everything except swap."
    )
    checkout_dir: str = setting(
        kinds.NEEDED_PATH,
        "{{ tf_work_dir }}/source",
        "The source checkout on the host. The build's state and its copy of the source lie beside it, with .build "
        "and .tree added to the name.",
    )
    venv_dir: str = setting(
        kinds.NEEDED_PATH,
        "{{ tf_work_dir }}/venv",
        "The virtual environment that the wheel is built for and installed in.",
    )
    python: str = setting(
        kinds.NEEDED_PATH, "python3", "The Python to make the venv from, as a name on the PATH or as a path."
    )
    artifacts_dir: str = setting(
        kinds.NEEDED_PATH,
        "artifacts",
        "The folder on the controller that receives each host's wheel, manifest and report.",
    )
    proxy: str = setting(
        kinds.TEXT,
        "",
        "An HTTP proxy for the host's downloads. If it needs a password, set it in the host's /etc/environment "
        "instead.",
    )
    no_proxy: list[str] = setting(kinds.LIST, ["localhost", "127.0.0.1"], "The hosts to reach without tf_proxy.")
    allow_cleartext: bool = setting(
        kinds.SWITCH,
        False,
        "Whether a password may be sent to another machine over http or grpc, which do not encrypt it.",
    )


class Source(Group, role="tf_source", topic="Choosing the source"):
    source_repo: Url = setting(
        kinds.URL,
        "https://github.com/tensorflow/tensorflow.git",
        "The git URL of the source, or the path of a repository on the host.",
        affects_result=True,
    )
    source_ref: Any = setting(
        kinds.AS_TYPED, "v2.21.0", "The tag, branch or full commit hash to build.", affects_result=True
    )
    source_folder: str = setting(
        kinds.PATH, "", "A folder on the controller to build in place of a repository.", affects_result=True
    )
    source_patches: list[str] = setting(
        kinds.LIST,
        [],
        "Patch files on the controller. They are applied in this order, to the build's copy of the checkout.",
        affects_result=True,
    )
    source_update: bool | None = setting(
        kinds.SWITCH_OR_AUTO,
        "auto",
        "Whether to fetch on every run. auto does so for a branch, and not for a tag or a commit.",
    )
    source_submodules: bool = setting(
        kinds.SWITCH, True, "Whether to fetch the repository's submodules too.", affects_result=True
    )
    source_key_file: str = setting(kinds.PATH, "", "A deploy key on the controller, for a private repository over SSH.")
    source_host_key: str = setting(kinds.TEXT, "", "The git server's line from known_hosts, if the host lacks it.")
    llvm_sha256: str = setting(
        kinds.TEXT, "", "A hash to accept for LLVM's archive in place of TensorFlow's pin.", affects_result=True
    )


class Recipe(Group, role="tf_build", topic="What to build"):
    recipe: str = setting(
        kinds.choice("tensorflow", "tflite", "libtensorflow", "tflite_c", "custom"),
        "tensorflow",
        "What to build: the wheel or the C library of TensorFlow or TensorFlow Lite, or something of your own.",
        affects_result=True,
    )
    build_targets: list[str] = setting(
        kinds.LIST, [], "The Bazel targets to build. TensorFlow's recipes choose their own.", affects_result=True
    )
    build_tools: list[str] = setting(
        kinds.LIST,
        [],
        "More binary targets to build. They come home as outputs, and are linked into the venv's bin folder.",
        affects_result=True,
    )
    build_command: list[str] = setting(
        kinds.COMMAND, [], "A command that builds in place of Bazel, such as make.", affects_result=True
    )
    test_targets: list[str] = setting(
        kinds.LIST, [], "Bazel tests that must pass before anything is delivered.", affects_result=True
    )
    outputs: list[str] = setting(
        kinds.LIST,
        [],
        "Files, folders or globs to bring home, relative to the checkout, such as bazel-bin/libv.so.",
        affects_result=True,
    )
    target_arch: str = setting(
        kinds.choice("auto", "x86_64", "aarch64"),
        "auto",
        "The architecture of the machine that the result is for. auto is the builder's own.",
        affects_result=True,
    )
    build_flags: list[str] = setting(
        kinds.LIST, [], "More flags for bazel build. They come after the recipe's own.", affects_result=True
    )
    cpu_flags: str = setting(
        kinds.TEXT,
        "auto",
        "Compiler flags for the processor, such as -march=native. They reach every compile. For TensorFlow, auto "
        "matches the official wheel.",
        affects_result=True,
    )
    wheel_glob: str = setting(kinds.TEXT, "", "Where the wheel appears, relative to the checkout.", affects_result=True)
    configure_command: list[str] = setting(
        kinds.COMMAND, [], "A command to run before the build. For TensorFlow it is ./configure.", affects_result=True
    )
    configure_answers: dict[str, Secret] = setting(
        kinds.VARIABLES, {}, "Answers for configure, by the names of their variables.", affects_result=True
    )
    package_command: list[str] = setting(
        kinds.COMMAND,
        [],
        "A command that makes the wheel or the outputs after the build. It may call bazel itself.",
        affects_result=True,
    )
    build_env: dict[str, Secret] = setting(
        kinds.VARIABLES,
        {},
        "Environment variables for every step of the build, such as CC. They inherit little else.",
        affects_result=True,
    )
    bazel: str = setting(
        kinds.PATH,
        "",
        "The path of a Bazel that is on the host already. Bazelisk is then not installed.",
        affects_result=True,
    )
    probe_compiler: bool = setting(
        kinds.SWITCH, True, "Whether to try the compiler and flags on a small program first."
    )


class Venv(Group, role="tf_venv", topic="What to build"):
    venv_packages: list[str] = setting(
        kinds.REQUIREMENTS, [], "Pip requirements to install before the build.", affects_result=True
    )


class Check(Group, role="tf_wheel", topic="Verifying and installing a wheel"):
    verify_import: str | None = setting(
        kinds.TEXT, None, "The package to import as the check. By default it is the wheel's main package."
    )
    verify_code: str | None = setting(
        kinds.TEXT,
        None,
        "Python code that computes with the package, and raises an exception if the result is wrong. TensorFlow and "
        "TensorFlow Lite have a default.",
    )
    verify_command: list[str] = setting(
        kinds.COMMAND,
        [],
        "A command that checks the outputs. It runs in a folder that holds them and nothing else.",
    )
    wheel_packages: list[str] = setting(
        kinds.REQUIREMENTS,
        [],
        "Extra pip requirements to install with the wheel. They are rolled back if verification fails.",
    )
    wheel_path: str | None = setting(
        kinds.PATH, None, "The wheel on the host to install. By default it is the one that was just built."
    )
    wheel_official: str = setting(
        kinds.TEXT,
        "",
        "A pinned official TensorFlow, such as tensorflow-cpu==2.21.0, to install in place of a built wheel.",
    )


class Extras(Group, role="tf_extras", topic="Verifying and installing a wheel"):
    extra_packages: list[str] = setting(
        kinds.REQUIREMENTS,
        [],
        "Requirements, or source folders on the host, to install after the wheel with tf_build_env.",
    )
    tensorboard: bool = setting(
        kinds.SWITCH, False, "Whether to install the TensorBoard that matches the venv's TensorFlow."
    )


class Install(Group, role="tf_install_wheel", topic="Verifying and installing a wheel"):
    wheel_file: str = setting(
        kinds.PATH,
        "",
        "The wheel, or the archive of outputs, on the controller to install. You can leave it out if only one has "
        "been fetched.",
    )


class Official(Group, role="tf_official_wheel", topic="Verifying and installing a wheel"):
    official_version: Any = setting(
        kinds.AS_TYPED,
        "auto",
        "The version to install, such as 2.21.0. auto is the newest known release that fits the host.",
    )
    official_gpu: bool | None = setting(
        kinds.SWITCH_OR_AUTO,
        "auto",
        "Whether to install CUDA's libraries too. auto does so if the host has an NVIDIA GPU.",
    )


class Sizing(Group, role="tf_plan", topic="Memory, swap and disk"):
    jobs: int | None = setting(
        kinds.JOBS, "auto", "How many jobs the build runs at once. auto is one for each CPU, as far as memory allows."
    )
    memory_limit: int | None = setting(
        kinds.SIZE_OR_AUTO,
        "auto",
        "The RAM that the whole build may use. auto leaves a little for sshd and the system.",
    )
    ram_budget: int | None = setting(
        kinds.SIZE_OR_AUTO,
        "auto",
        "The RAM that Bazel may book for its actions. auto is the limit less Bazel's own server.",
    )
    bazel_heap: int | None = setting(kinds.SIZE_OR_AUTO, "auto", "The Java heap of Bazel's server.")
    job_memory: int | None = setting(
        kinds.SIZE_OR_AUTO, "auto", "The memory that an ordinary compile takes. auto is the recipe's figure."
    )
    compile_memory: int | None = setting(
        kinds.SIZE_OR_AUTO,
        "auto",
        "The memory that the heaviest compile takes. A build's report tells you what to set.",
    )
    link_memory: int | None = setting(
        kinds.SIZE_OR_AUTO, "auto", "The memory that the heaviest link takes. auto is the recipe's estimate."
    )
    disk_needed: int | None = setting(
        kinds.SIZE_OR_AUTO, "auto", "The disk space that the build will take. auto is the recipe's estimate."
    )
    swap: str | int = setting(
        kinds.SWAP,
        "auto",
        "auto adds swap only if the build needs it, never adds none, and a size such as 8GiB adds exactly that.",
    )
    swap_path: str = setting(
        kinds.NEEDED_PATH, "/swapfile", "Where to add swap. If the path is taken, .2, .3 and so on are appended to it."
    )
    plan_only: bool = setting(
        kinds.SWITCH, False, "Whether to print the plan without failing where the build could not work."
    )


class Running(Group, role="tf_build", topic="Running a build"):
    build_wait: bool = setting(
        kinds.SWITCH, True, "Whether to wait for the build. If you do not, build-attach.yml finishes the job later."
    )
    build_runner: str = setting(
        kinds.choice("auto", "systemd", "process", "slurm"),
        "auto",
        "What keeps the build running after you disconnect. auto uses systemd where it can.",
    )
    slurm_options: list[str] = setting(kinds.LIST, [], "Arguments for sbatch, such as --mem=64G.")
    governor: bool = setting(
        kinds.SWITCH, True, "Whether compiles are held back, or ended and redone later, when memory runs short."
    )
    max_attempts: int = setting(kinds.number(1, 100), 6, "How many times the build is attempted before it gives up.")
    min_free_disk: int = setting(
        kinds.SIZE, "512MiB", "The build stops cleanly when less disk space than this is free."
    )
    progress_interval: int = setting(kinds.number(1), 30, "How many seconds pass between two lines of progress.")
    keep_warm: int = setting(
        kinds.number(0, 86400),
        600,
        "For how many seconds Bazel's server stays after a build, so that the next one starts at once. 0 ends it "
        "with the build.",
    )


class Status(Group, role="tf_build_status", topic="Running a build"):
    build_cancel: bool = setting(kinds.SWITCH, False, "Whether to end a running build first. Bazel's cache is kept.")
    build_search: list[str] = setting(
        kinds.LIST, [], "The folders in which to look for a build. By default any of the user's builds can be chosen."
    )
    log_lines: int = setting(kinds.number(1), 40, "How many of the last lines to show.")
    log_follow: bool = setting(kinds.SWITCH, False, "Whether to go on printing until the build ends.")


class Caches(Group, role="tf_build", topic="Mirrors, caches and packages"):
    bazel_mirror: Url = setting(kinds.URL, "", "A base URL that serves VERSION/bazel-VERSION-linux-ARCH.")
    distdir: str = setting(kinds.PATH, "", "A folder on the host with archives that Bazel need not download.")
    repository_cache: str = setting(kinds.PATH, "", "A folder on the host for Bazel's downloads.")
    disk_cache: str = setting(kinds.PATH, "", "A folder on the host for Bazel's results.")
    remote_cache: str = setting(kinds.TEXT, "", "The HTTP or gRPC URL of a remote cache, without credentials.")
    remote_upload: bool = setting(
        kinds.SWITCH, True, "Whether results that were built on the host are uploaded to the remote cache."
    )
    remote_executor: str = setting(kinds.TEXT, "", "The gRPC URL of a remote executor.")
    remote_jobs: int = setting(
        kinds.number(1, 2048), 32, "How many actions run at once on the remote executor, beside tf_jobs on the host."
    )
    remote_instance: str = setting(kinds.TEXT, "", "The remote server's instance name.")
    remote_properties: dict[str, Any] = setting(
        kinds.MAPPING, {}, "The platform properties that a remote worker must have, such as container-image."
    )
    remote_user: str = setting(kinds.TEXT, "", "The user for the remote cache or executor.")
    remote_password: Secret = setting(kinds.SECRET, "", "The password of tf_remote_user.")
    remote_headers: dict[str, Secret] = setting(
        kinds.SECRETS, {}, "Other headers for the remote cache or executor, such as an API key."
    )


class Bazelisk(Group, role="tf_bazelisk", topic="Mirrors, caches and packages"):
    bazelisk_version: str = setting(
        kinds.NAME, "1.28.1", "The release of Bazelisk. If you change it, change tf_bazelisk_sha256 too."
    )
    bazelisk_sha256: dict[str, Any] = setting(
        kinds.MAPPING,
        {
            "x86_64": "22e7d3a188699982f661cf4687137ee52d1f24fec1ec893d91a6c4d791a75de8",
            "aarch64": "8ded44b58a0d9425a4178af26cf17693feac3b87bdcfef0a2a0898fcd1afc9f2",
        },
        "The checksum of Bazelisk for each architecture.",
    )
    bazelisk_mirror: Url = setting(
        kinds.URL,
        "https://github.com/bazelbuild/bazelisk/releases/download",
        "A base URL that serves vVERSION/bazelisk-linux-amd64 and -arm64.",
    )
    bazelisk_file: str = setting(
        kinds.PATH, "", "A Bazelisk binary on the controller, which is sent to the host in place of a download."
    )


class Apt(Group, role="tf_prerequisites", topic="Mirrors, caches and packages"):
    apt_packages: list[str] = setting(
        kinds.LIST,
        ["ca-certificates", "g++", "git", "patchelf", "python3-dev", "python3-venv", "rsync", "unzip"],
        "The Debian packages that every build needs. An empty list leaves apt alone.",
    )
    apt_extra_packages: list[str] = setting(kinds.LIST, [], "More Debian packages that your recipe needs.")
    apt_compilers: list[str] | None = setting(
        kinds.LIST,
        None,
        "The compilers to choose from, best first. The first that apt offers is installed. By default they are "
        "those that suit the release.",
    )
    apt_lock_timeout: int = setting(
        kinds.number(0), 900, "How many seconds to wait for apt's lock, which a fresh host's own updates often hold."
    )


class Cuda(Group, role="tf_plan", topic="CUDA"):
    cuda: bool = setting(kinds.SWITCH, False, "Whether to build TensorFlow for NVIDIA GPUs.", affects_result=True)
    cuda_capabilities: Any = setting(
        kinds.AS_TYPED,
        [],
        "The compute capabilities to build for, such as [8.6, sm_90]. By default they are those of the builder's GPUs.",
        affects_result=True,
    )
    cuda_version: Any = setting(
        kinds.AS_TYPED, "", "The version of CUDA, in quotes. By default it is the release's own.", affects_result=True
    )
    cudnn_version: Any = setting(
        kinds.AS_TYPED, "", "The version of cuDNN, in quotes. By default it is the release's own.", affects_result=True
    )
    cuda_path: str = setting(
        kinds.PATH, "", "A CUDA toolkit on the host. Releases before 2.18 need one.", affects_result=True
    )
    cudnn_path: str = setting(
        kinds.PATH, "", "cuDNN's folder, if it is not in the toolkit or under /usr.", affects_result=True
    )


class Ec2(Group, role="tf_ec2", topic="EC2"):
    ec2_name: str = setting(kinds.NAME, "headroom", "The builder's name. Each owner has one instance under a name.")
    ec2_region: str = setting(kinds.TEXT, "", "The AWS region. By default it is that of AWS_REGION or of your profile.")
    ec2_type: str = setting(
        kinds.TEXT,
        "",
        "The instance type, or auto. Without it, ec2-build.yml takes auto, and ec2-launch.yml m7i.large or m7g.large.",
    )
    ec2_max_hours: float = setting(
        kinds.number(0.1, kind="float"), 12, "auto takes the cheapest type that should finish within so many hours."
    )
    ec2_architecture: str = setting(
        kinds.choice("auto", "x86_64", "arm64"),
        "auto",
        "The processor of the type that is chosen for you. auto is arm64 if the build's flags are for Arm.",
    )
    ec2_owner: str = setting(
        kinds.TEXT, "", "Whose builder it is. By default that is your login name on the controller."
    )
    ec2_power_off: bool | None = setting(
        kinds.SWITCH,
        None,
        "Whether the builder powers itself off when nothing needs it. It does, until you set this to false.",
    )
    ec2_idle_minutes: float = setting(
        kinds.number(0, kind="float"),
        15,
        "How long the builder waits, with no work on it, before it powers off.",
    )
    ec2_lifetime_hours: float = setting(
        kinds.number(0, kind="float"),
        0,
        "It powers off after so many hours in any case. 0 derives them from the estimate.",
    )
    ec2_tags: dict[str, Any] = setting(
        kinds.MAPPING, {}, "Your own tags for the instance, its disk, its security group and its spot request."
    )
    ec2_public_address: bool | None = setting(
        kinds.SWITCH, None, "Whether the instance gets a public address. By default the subnet decides."
    )
    ec2_cpu_credits: str = setting(
        kinds.choice("", "standard", "unlimited"),
        "",
        "A burstable type requires this: standard is throttled, and unlimited is billed extra.",
    )
    ec2_ssh_from: list[str] = setting(
        kinds.LIST, [], "The IPv4 addresses or ranges that may reach SSH, such as 203.0.113.7. A launch requires this."
    )
    ec2_public_key: str = setting(
        kinds.PATH, "", "The file of your public SSH key. By default it is that of the key which ssh would use."
    )
    ec2_spot: bool = setting(
        kinds.SWITCH, False, "Whether to launch a spot instance, which stops and keeps its disk when EC2 interrupts it."
    )
    ec2_ubuntu: str = setting(
        kinds.TEXT, "auto", "The Ubuntu LTS release. auto is the newest whose Python suits tf_source_ref."
    )
    ec2_image: str = setting(
        kinds.TEXT, "", "The ID of an image with cloud-init, to use in place of Canonical's Ubuntu."
    )
    ec2_subnet: str = setting(kinds.TEXT, "", "The ID of a subnet. By default EC2 chooses one in the default VPC.")
    ec2_volume_gib: int = setting(kinds.number(0), 0, "The size of the disk in GiB. 0 leaves it to the plan.")
    ec2_user: str = setting(kinds.NAME, "ubuntu", "The image's login user.")
    ec2_force: bool = setting(kinds.SWITCH, False, "Whether to terminate without looking, whatever would be lost.")
    ec2_wait: int = setting(kinds.number(1), 600, "How many seconds to wait for SSH, and then for cloud-init.")
    ec2_search: list[str] = setting(
        kinds.LIST,
        [],
        "The folders whose builds count before a termination. By default every build on the host counts.",
    )


class Cleanup(Group, role="tf_cleanup", topic="Cleaning up"):
    cleanup_swap: bool = setting(
        kinds.SWITCH, True, "Whether to remove the swapfiles that were added for a build. That needs sudo."
    )
    cleanup_wheel: bool = setting(
        kinds.SWITCH,
        False,
        "Whether to remove the wheels on the host too. One that was never fetched is fetched first.",
    )
    cleanup_force: bool = setting(
        kinds.SWITCH, False, "Whether to give up an unfinished build's work, and a wheel that cannot be fetched."
    )
    cleanup_venv: bool = setting(kinds.SWITCH, False, "Whether to remove the venv too, if the collection made it.")


class Diagnose(Group, role="tf_diagnose", topic="Diagnosing"):
    log: str = setting(
        kinds.TEXT, "", "The build's log on the host. Without one, only the records of memory kills are searched."
    )
    journal: bool = setting(
        kinds.SWITCH, True, "Whether to look for memory kills. Turn it off for a log that came from another host."
    )
    since: Any = setting(
        kinds.AS_TYPED, "", "When the build began, such as 2026-03-01 14:30 or 6h. By default the log tells."
    )
    until: Any = setting(kinds.AS_TYPED, "", "When the build ended, in the same forms.")


class Swap(Group, role="tf_swapfile", topic="Swap on its own"):
    swapfile_state: str = setting(
        kinds.choice("present", "absent"),
        "present",
        "absent removes every file in the list, and undoes zram, swappiness and zswap.",
    )
    swapfile_size: Any = setting(kinds.AS_TYPED, "auto", "The size of /swapfile, when tf_swapfile_files is not given.")
    swapfile_max_auto_size: Any = setting(kinds.AS_TYPED, "8GiB", "The largest file that the size auto makes.")
    swapfile_up_to_total: Any = setting(
        kinds.AS_TYPED, None, "Add only what the host's active swap lacks to reach this total, such as 8GiB."
    )
    swapfile_if_other_swap: str = setting(
        kinds.choice("add", "skip"), "add", "skip makes no new file on a host that has active swap already."
    )
    swapfile_if_unsupported: str = setting(
        kinds.choice("fail", "skip"),
        "fail",
        "skip passes over a host that cannot have swap, such as a container, with a warning.",
    )
    swapfile_files: list[dict[str, Any]] | None = setting(
        _SWAPFILES,
        None,
        "The swapfiles, in order, each with the options of the module tf_swapfile. By default there is one, "
        "/swapfile. The list may be empty.",
    )
    swapfile_zram: bool | None = setting(
        kinds.SWITCH, None, "Whether the host has compressed swap in RAM. Left alone when not given."
    )
    swapfile_zram_size: Any = setting(
        kinds.AS_TYPED,
        None,
        "How much zram holds before compression. By default that is half of the RAM, and at most 4 GiB.",
    )
    swapfile_zram_algorithm: str | None = setting(
        kinds.TEXT, None, "The compression algorithm of zram, such as zstd. By default the kernel chooses."
    )
    swapfile_zram_priority: int | None = setting(
        kinds.Kind("int"), None, "The swap priority of zram. The default of 100 puts it before swapfiles."
    )
    swapfile_swappiness: int | None = setting(
        kinds.Kind("int"), None, "The value of vm.swappiness, from 0 to 200. Left alone when not given."
    )
    swapfile_zswap: bool | None = setting(kinds.SWITCH, None, "Whether zswap is on. Left alone when not given.")


class Settings(
    Host,
    Source,
    Recipe,
    Venv,
    Check,
    Extras,
    Install,
    Official,
    Sizing,
    Running,
    Status,
    Caches,
    Bazelisk,
    Apt,
    Cuda,
    Ec2,
    Cleanup,
    Diagnose,
    Swap,
):
    """One run's request. settings/reading.py makes it."""
