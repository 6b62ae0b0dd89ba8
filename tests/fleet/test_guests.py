"""Two real hosts: `first` builds and fills a cache; `second` is fresh. The tests run in order and share them."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.fleet.support import changes, playbook, processes
from tests.lab import COMPILERS, bazel_tool, boot
from tests.lab.image import ssh_key
from tests.unit.fleet.wheels import make_wheel
from tests.workspace import write_workspace

LOG = "cat headroom/source.build/attempt-1.log"


@pytest.fixture(scope="module")
def guests():
    bazel = bazel_tool()
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        booting = [boot(name=name, memory_mib=1536, packages=COMPILERS, tools=[bazel]) for name in ("first", "second")]
        yield {guest.name: guest for guest in pool.map(stack.enter_context, booting)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fleet")


@pytest.fixture(scope="module")
def run(guests, folder):
    def run(name, on, variables, **options):
        hosts = {guest: guests[guest].host_variables for guest in on}
        return playbook(name, {"tf_artifacts_dir": folder / "artifacts", **variables}, hosts=hosts, **options)

    return run


@pytest.fixture(scope="module")
def build(folder, cache):
    recipe, light = write_workspace(folder / "sample"), {"tf_apt_packages": [], "tf_compile_memory": "256MiB"}
    return {**recipe, **bazel_tool().variables, **cache.variables("10.0.2.2"), **light, "tf_allow_cleartext": True}


@pytest.fixture(scope="module")
def wheel(run, build, folder):
    run("small-ec2-build", ["first"], {**build, "tf_swap": "64MiB"})
    return next(folder.glob("artifacts/first/*.whl"))


def python(guest, code, venv="headroom/venv"):
    return guest.run(f"{venv}/bin/python -", stdin=code, root=False).stdout.strip()


def test_the_official_wheel_computes(run):
    output = run("official-wheel", ["second"], {"tf_work_dir": "~/official", "tf_official_version": "2.21.0"})
    assert "TensorFlow 2.21.0 computed [[1, 2], [3, 4]] @ [[5, 6], [7, 8]] = [[19.0, 22.0], [43.0, 50.0]]" in output
    assert "imported from /home/builder/official/venv/" in output


def test_a_fresh_host_rebuilds_from_cache_hits(run, build, wheel, guests, folder):
    run("small-ec2-build", ["second"], {**build, "tf_swap": "never"})
    first, second = (processes(guest.run(LOG, root=False).stdout) for guest in guests.values())
    assert (first["local"], "remote cache hit" in first) == (4, False)
    assert (second["remote cache hit"], "local" in second) == (4, False)
    assert (folder / "artifacts/second" / wheel.name).read_bytes() == wheel.read_bytes()
    journal = guests["second"].run("journalctl --no-pager").stdout
    assert "tf_chain" in journal
    assert not re.search("canary|Authorization", journal)


def test_one_wheel_is_installed_on_both_and_outlives_a_bad_one(run, wheel, guests, folder):
    fleet = {"tf_work_dir": "~/app"}
    output = run("install-wheel", guests, {**fleet, "tf_wheel_file": wheel})
    assert re.findall(rf"^(\w+) +installed {wheel.name}$", output, re.MULTILINE) == list(guests)

    # It passes every check that can be made beforehand, and then dies on one host.
    dies = "import os, signal\nif os.path.exists('/home/builder/official'): os.kill(os.getpid(), signal.SIGILL)"
    guests["second"].run("mkdir -p official", root=False)
    needs = json.loads(wheel.with_suffix(".whl.json").read_text())["needs"]
    update = make_wheel(folder / "update", version="2.0", code=f"{dies}\ndef total(): return 'new'", **needs)
    output = run("install-wheel", guests, {**fleet, "tf_wheel_file": update}, succeeds=False)
    assert re.search(r"^first +installed .*\nsecond +FAILED", output, re.MULTILINE)
    totals = [python(guest, "import parts; print(parts.total())", "app/venv") for guest in guests.values()]
    assert totals == ["new", "3"]


def test_termination_first_brings_home_a_wheel_that_would_be_lost(aws, wheel, guests, folder):
    # Extra variables outrank the address that moto invents.
    ec2 = {**guests["first"].host_variables, "tf_ec2_ssh_from": "203.0.113.7"}
    del ec2["ansible_python_interpreter"]
    playbook("ec2-launch", {**ec2, "tf_ec2_public_key": ssh_key().with_suffix(".pub")})
    output = playbook("ec2-terminate", {**ec2, "tf_artifacts_dir": folder / "elsewhere"})
    assert (folder / "elsewhere/headroom" / wheel.name).read_bytes() == wheel.read_bytes()
    assert "Nothing of this builder is left" in output


def test_cleanup_removes_what_we_made_and_nothing_else(run, wheel, guests):
    guest = guests["first"]
    guest.run("dd if=/dev/zero of=/swapfile.2 bs=1M count=16; chmod 600 /swapfile.2; mkswap /swapfile.2")
    guest.run("swapon /swapfile.2; echo '/swapfile.2 none swap sw 0 0' >>/etc/fstab")
    guest.run("touch headroom/notes", root=False)

    def swap():
        return re.findall(r"^/swapfile\S*", guest.run("cat /proc/swaps /etc/fstab; ls -d /swapfile*").stdout, re.M)

    assert swap().count("/swapfile") == 3
    run("cleanup", ["first"], {})
    assert swap() == ["/swapfile.2"] * 3
    assert guest.run("ls headroom", root=False).stdout.split() == ["notes", "source.build", "venv"]
    kept = [wheel.name + suffix for suffix in ("", ".patch", ".samples")]
    assert guest.run("ls headroom/source.build/*/", root=False).stdout.split() == kept
    assert python(guest, "import parts; print(parts.total())") == "3"

    assert changes(run("cleanup", ["first"], {"tf_cleanup_wheel": True, "tf_cleanup_venv": True})) == 1
    assert guest.run("ls -A headroom", root=False).stdout.split() == ["notes"]
