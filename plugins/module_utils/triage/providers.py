"""Which package provides a program, a header, a library or a Python module, on Debian and Ubuntu."""

from __future__ import annotations

import re

_NAMED_LIKE_THEIR_PACKAGE = (
    r"(gcc|g\+\+|clang|lld|llvm)(-\d+)?|python3(\.\d+)?|xxd|patch(elf)?|git(-lfs)?|rsync|c?make|(un)?zip|curl|wget|swig"
    r"|perl|file|pkg-config|ccache|bison|flex|m4|[ny]asm|autoconf|automake|libtool|gfortran|bzip2|gawk|bc|jq|sudo|mold"
)
_STANDARD_HEADERS = (
    r"c(std\w+|math|string|assert|errno|limits|time)|(io|[iofs])stream|iosfwd|string|vector|array|(unordered_)?(map|set)"
    r"|memory|algorithm|atomic|utility|tuple|type_traits|functional|limits|new|exception|stdexcept|mutex|thread|chrono"
)
_PACKAGES = {
    rf"(?P<name>{_NAMED_LIKE_THEIR_PACKAGE})": r"\g<name>",
    r"(?:x86_64-linux-gnu-)?(?:cc1plus|[cg]\+\+)": "g++",
    r"cc1?|x86_64-linux-gnu-gcc": "gcc",
    r"(\w+-linux-gnu\w*)-(gcc|g\+\+)": r"\2-\1",
    r"lib/llvm-(\d+)/bin/clang": r"clang-\1",
    r"ar|as|ld|(ld\.)?(gold|bfd)|nm|objcopy|objdump|ranlib|strip": "binutils",
    r"ld\.lld": "lld",
    r"clang\+\+": "clang",
    r"python": "python-is-python3",
    r"pip3?": "python3-pip",
    r"java|javac|jar": "default-jdk-headless",
    r"xz": "xz-utils",
    r"protoc": "protobuf-compiler",
    r"[Nn]inja": "ninja-build",
    r"Unix": "make",
    r"aclocal|autoreconf|libtoolize": "automake libtool",
    r"which": "debianutils",
    r"mpi(cc|cxx|run|\.h)": "libopenmpi-dev",
    r"Python\.h|pyconfig\.h": "python3-dev",
    r"(stdio|stdlib|string|errno|features|assert|sys/\w+)\.h": "libc6-dev",
    _STANDARD_HEADERS: "libstdc++-N-dev",
    r"(linux|asm)/.*": "linux-libc-dev",
    r"zlib\.h|-lz": "zlib1g-dev",
    r"openssl/.*|-lssl|-lcrypto": "libssl-dev",
    r"curl/.*|-lcurl": "libcurl4-openssl-dev",
    r"(hdf5|H5\w+)\.h": "libhdf5-dev",
    r"(?:-l)?(ffi|omp|crypt|numa|zstd|tinfo)(?:\.h)?": r"lib\1-dev",
    r"-lstdc\+\+": "libstdc++-N-dev",
    r"jni\.h": "default-jdk-headless",
    r"CL/.*": "opencl-headers",
    r"EGL/.*|GLES\d?/.*": "libegl1-mesa-dev libgles2-mesa-dev",
    r"opencv2/.*": "libopencv-dev",
    r"(lib(?:tinfo|ncurses|crypt|gomp|atomic|ffi|sm|xext|xrender))\.so\.(\d+)": r"\1\2",
    r"libGL\.so\.1": "libgl1",
    r"libz\.so\.1": "zlib1g",
    r"libxml2\.so\.2": "libxml2",
}
_TABLES = {
    "library": {
        r"pthread_\w+": "pthread",
        r"dl(open|sym|close|error|addr)": "dl",
        r"clock_\w+|shm_\w+": "rt",
        r"(sqrt|pow|exp|log|sin|cos|tanh|floor|ceil|round)f?": "m",
        r"__atomic_\w+": "atomic",
        r"GOMP_\w+|omp_\w+": "gomp",
        r"std::(experimental::)?filesystem::.*": "stdc++fs",
        r"(std::|_ZN?K?St|__cxa_|__gxx_).*": "stdc++",
    },
    "header": {
        r"u?int(8|16|32|64|ptr|max)_t": "cstdint",
        r"numeric_limits": "limits",
        r"runtime_error|out_of_range|invalid_argument": "stdexcept",
        r"mem(cpy|move|set|cmp)|str(len|cmp|error)": "cstring",
        r"size_t|ptrdiff_t": "cstddef",
        r"unique_ptr|shared_ptr|make_shared": "memory",
        r"(find|remove)_if|(any|all|none)_of|stable_sort|copy_n|(min|max)_element": "algorithm",
        r"accumulate|iota": "numeric",
        r"cout|cerr|cin|endl": "iostream",
        r"function": "functional",
    },
    "standard": {r"optional|string_view|variant|is_\w+_v": "17"},
    "requirement": {
        r"(numpy|six|wheel|setuptools|packaging|requests|keras\w*|tensorflow|scipy|h5py|mock|pybind11)(\..*)?": r"\1",
        r"(distutils|pkg_resources).*": "setuptools",
        r"yaml": "PyYAML",
        r"absl.*": "absl-py",
        r"google(\.protobuf.*)?|protobuf": "protobuf",
        r"grpc": "grpcio",
    },
}


def look_up(kind: str, name: str) -> str:
    """Raises LookupError for a name that is not known. The kinds `install` and `link` give a sentence."""
    if kind in _TABLES:
        return _find(_TABLES[kind], name)
    package = _find(_PACKAGES, f"-l{name}" if kind == "link" else re.sub(r"^/(usr/)?(local/)?(s?bin/)?", "", name))
    version = ", where N is the version of gcc that `clang -v` or `gcc -v` names" if "-N-" in package else ""
    return f"Run `sudo apt install {package}`{version}, or add that to `tf_apt_extra_packages`."


def _find(table: dict[str, str], name: str) -> str:
    for pattern, answer in table.items():
        if match := re.fullmatch(pattern, name):
            return match.expand(answer)
    raise LookupError(name)
