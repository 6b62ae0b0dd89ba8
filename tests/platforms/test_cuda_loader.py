"""A local toolkit's libraries and the real loader. The library is an empty stand-in with CUDA's name."""

import json
import subprocess

from tests.lab import boot

FOLDER, LIBRARY = "/opt/cuda 11/lib64", "libcudart.so.11.0"


def test_the_toolkit_is_known_to_the_loader_until_the_venv_is_cleaned_up(tmp_path):
    subprocess.run(
        ["gcc", "-shared", f"-Wl,-soname,{LIBRARY}", "-xc", "/dev/null", "-o", tmp_path / LIBRARY], check=True
    )
    play = {"hosts": "all", "gather_facts": False, "roles": ["headroom.tensorflow.tf_gpu"]}
    (tmp_path / "gpu.yml").write_text(json.dumps([play]))
    with boot(memory_mib=512) as guest:

        def loads_after(playbook, **variables):
            done = guest.playbook(playbook, variables)
            assert done.returncode == 0, done.stdout
            return guest.run(f"python3 -c 'import ctypes; ctypes.CDLL(\"{LIBRARY}\")'", check=False).returncode == 0

        guest.run(f"mkdir -p '{FOLDER}'")
        guest.put(tmp_path / LIBRARY, f"{FOLDER}/{LIBRARY}")
        assert loads_after(tmp_path / "gpu.yml", tf_plan={"cuda_library_folders": [FOLDER]}, tf_built={})
        assert loads_after("playbooks/cleanup.yml")
        assert not loads_after("playbooks/cleanup.yml", tf_cleanup_venv=True)
