"""A library with the search path of TensorFlow 2.21's own, and the real loader."""

import subprocess
import sys

from ansible_collections.headroom.tensorflow.plugins.module_utils.venv.environment import Venv, ensure_venv
from ansible_collections.headroom.tensorflow.plugins.module_utils.venv.install import Check, install_wheel
from tests.chain.project import shell
from tests.unit.fleet.wheels import make_wheel

# The official wheel's libtensorflow_framework.so.2 lists $ORIGIN/../nvidia/NAME/lib for these, and not for cusolver.
SEARCHED = ("nccl", "cuda_cupti", "cublas", "cudnn", "cufft", "cusparse", "cuda_runtime", "nvshmem")
RUNPATH = ":".join(f"$ORIGIN/../nvidia/{name}/lib" for name in SEARCHED)
LIBRARIES = f"""
mkdir -p framework nvidia/cublas/lib nvidia/cusolver/lib nvidia/nvjitlink/lib
library() {{ echo "$2" | gcc -x c - -x none -shared -fPIC -Wl,-soname,"${{1##*/}}" -o "$1" "${{@:3}}"; }}
library nvidia/nvjitlink/lib/libnvJitLink.so.12 'int jit;'
library nvidia/cusolver/lib/libcusolver.so.11 'extern int jit; int solve() {{ return jit; }}' \\
    nvidia/nvjitlink/lib/libnvJitLink.so.12 '-Wl,-rpath,$ORIGIN/../../nvjitlink/lib'
library framework/framework.so \\
    'void *dlopen(const char *, int); int finds() {{ return !!dlopen("libcusolver.so.11", 2); }}' \\
    '-Wl,-rpath,{RUNPATH}'
"""
FINDS = "import ctypes, site; print(ctypes.CDLL(site.getsitepackages()[0] + '/framework/framework.so').finds())"


def test_the_users_own_python_finds_cusolver_after_an_install(tmp_path):
    venv = Venv(str(tmp_path / "venv"))
    ensure_venv(str(venv.path), sys.executable, [], dry_run=False)
    shell(LIBRARIES, venv.site_packages())
    assert subprocess.check_output([venv.python, "-c", FINDS], text=True) == "0\n"
    wheel = str(make_wheel(tmp_path, "tensorflow"))
    assert install_wheel(wheel, [], venv, [Check("tensorflow", "")], dry_run=False).changed
    assert subprocess.check_output([venv.python, "-c", FINDS], text=True) == "1\n"
    assert not install_wheel(wheel, [], venv, [Check("tensorflow", "")], dry_run=False).changed
