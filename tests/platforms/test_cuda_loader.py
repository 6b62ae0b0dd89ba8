"""A local toolkit's libraries and the real loader. TensorFlow and the toolkit are stand-ins."""

from tests.lab import COMPILERS, bazel_tool, boot
from tests.releases.test_command_lines import stand_in

TOOLKIT, LIBRARY = "/opt/cuda 11", "libcudart.so.11.0"
MAKE_THE_TOOLKIT = f"""
mkdir -p '{TOOLKIT}' && cd '{TOOLKIT}' && mkdir bin include lib64
printf '#!/bin/sh\\necho release 11.8, V11.8.89\\n' >bin/nvcc && chmod +x bin/nvcc
touch include/cudnn.h
gcc -shared -Wl,-soname,{LIBRARY} -xc /dev/null -o lib64/{LIBRARY}
"""


def test_the_toolkit_is_known_to_the_loader_until_the_venv_is_cleaned_up(tmp_path):
    source, bazel = stand_in(tmp_path / "source", 14), bazel_tool("6.5.0")
    build_file = source / "tensorflow/tools/pip_package/BUILD"
    build_file.write_text(build_file.read_text().replace(" WORKSPACE", " __init__.py"))
    (source / "__init__.py").touch()
    variables = {
        "tf_source_folder": str(source),
        "tf_bazel": f"{bazel.mount_point}/{bazel.bazel.relative_to(bazel.folder)}",
        "tf_build_env": {"CC": "gcc"},
        "tf_cuda": True,
        "tf_cuda_capabilities": ["8.0"],
        "tf_cuda_path": TOOLKIT,
        "tf_verify_code": "pass",
        "tf_disk_needed": "1GiB",
        "tf_swap": "never",
        "tf_compile_memory": "200MiB",
        "tf_link_memory": "200MiB",
        "tf_artifacts_dir": str(tmp_path / "artifacts"),
    }
    with boot(memory_mib=2048, packages=COMPILERS, tools=[bazel]) as guest:

        def loads():
            return guest.run(f"python3 -c 'import ctypes; ctypes.CDLL(\"{LIBRARY}\")'", check=False).returncode == 0

        def loads_after(playbook, **more):
            done = guest.playbook(f"playbooks/{playbook}.yml", {**variables, **more})
            assert done.returncode == 0, done.stdout[-4000:]
            return loads()

        guest.run(MAKE_THE_TOOLKIT)
        assert not loads()
        assert loads_after("small-ec2-build")
        assert loads_after("cleanup")
        assert not loads_after("cleanup", tf_cleanup_venv=True)
