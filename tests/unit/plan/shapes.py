"""The facts of real EC2 instance types, running Ubuntu 24.04."""

from dataclasses import replace

from ansible_collections.headroom.tensorflow.plugins.module_utils.host.facts import Facts, Place, Python
from ansible_collections.headroom.tensorflow.plugins.module_utils.sizes import GIB

# vCPUs and advertised GiB. The kernel reports about 5% less.
INSTANCES = {
    "t3.micro": (2, 1),
    "t3.small": (2, 2),
    "t3.medium": (2, 4),
    "t3.large": (2, 8),
    "t4g.medium": (2, 4),
    "c7i.large": (2, 4),
    "c7i.xlarge": (4, 8),
    "m7i.large": (2, 8),
    "m7g.large": (2, 8),
    "m7i.xlarge": (4, 16),
    "m7g.xlarge": (4, 16),
    "m7i.2xlarge": (8, 32),
    "m7g.2xlarge": (8, 32),
    "r7i.large": (2, 16),
    "c7g.2xlarge": (8, 16),
}


def shape(instance_type, free_gib=100, **changes):
    cpus, gib = INSTANCES[instance_type]
    graviton = "g." in instance_type
    python = Python("/usr/bin/python3", "3.12.3")
    disk = Place("/", "ext4", 1, int(free_gib * GIB))
    facts = Facts(
        user="ubuntu",
        kernel="6.8.0-1015-aws",
        architecture="aarch64" if graviton else "x86_64",
        os_id="ubuntu",
        os_name="Ubuntu 24.04 LTS",
        glibc="2.39",
        python=python,
        pythons=(python,),
        cpus=cpus,
        cpu_flags=("asimd",) if graviton else ("avx", "avx2", "fma"),
        ram=int(gib * GIB * 0.95),
        cgroup_memory_limit=None,
        cgroup_swap_limit=None,
        swap_areas=(),
        swap_path="/swapfile",
        swap_paths_taken=(),
        work=replace(disk, path="/home/ubuntu/headroom"),
        work_used=0,
        temporary=replace(disk, path="/tmp"),
        swap_folder=disk,
        compilers={},
        gpus=(),
        container=None,
        instance_type=instance_type,
    )
    return replace(facts, **changes)
