"""spdlog, as Debian ships its source, under ninja in a guest with no swap."""

import sys

from tests.lab import COMPILERS, REPOSITORY, boot, host
from tests.lab.apt import fetch_upstream_archives

SPDLOG = {"spdlog/bookworm": "620ca6842b5c21014470bd42eb4716024674214fb973b5ffa3aaea33310ad327"}
CONFIGURE = "cmake -G Ninja -S spdlog-* -B build -DSPDLOG_FMT_EXTERNAL=ON"
# All six files of the library at once. Two jobs, as ninja would choose here, fit whenever their peaks miss each other.
BUILD = "ninja -C build -j6"


def test_a_build_that_the_kernel_kills_finishes_under_headroom_run(tmp_path):
    (source,) = host.cached("spdlog", lambda folder: fetch_upstream_archives(SPDLOG, folder)).glob("*.orig.tar.*")
    host.run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, cwd=REPOSITORY)
    host.run("tar", "-xf", source, "-C", tmp_path)
    with boot(memory_mib=576, packages=[*COMPILERS, "cmake", "ninja-build", "libfmt-dev"]) as guest:
        guest.run("apt-get update -qq; apt-get install -qq vmtouch")
        guest.put(tmp_path, "/home/builder", root=False)
        guest.run(f"python3 -m venv venv; venv/bin/pip install --no-deps *.whl; {CONFIGURE}", root=False)
        # The kernel first evicts and rereads the compiler's own code, for hours. With that locked in RAM, it kills.
        guest.run("systemd-run vmtouch -l /usr/lib/gcc/*/*/cc1plus /usr/lib/*/lib{c.so.6,gmp*,isl*,mpfr*}; sleep 9")
        alone = guest.run(f"timeout 400 {BUILD}", root=False, check=False)
        kills = guest.run("dmesg").stdout.count("Killed process")
        assert (alone.returncode, kills > 0) == (1, True), alone.stdout

        said = guest.run(f"ninja -C build clean; venv/bin/headroom run -- {BUILD}", root=False, timeout=1800)
        print(said.stderr)
        assert (" held for " in said.stderr, guest.run("dmesg").stdout.count("Killed process")) == (True, kills)
        guest.run("test -s build/libspdlog.a", root=False)
