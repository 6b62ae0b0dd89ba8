"""The hosts that newcomers bring. Mistyped variables are in tests/local/test_playbook.py."""

import pytest

from tests.lab import COMPILERS, bazel_tool, boot
from tests.lab.tools import BAZELISK_ARCH, BAZELISK_VERSION
from tests.local.controller import diagnosis
from tests.workspace import write_workspace

PLAYBOOK = "playbooks/small-ec2-build.yml"
# Only the proxy keeps a resolver, and only it knows mirror.invalid, so nothing that goes around it can succeed.
HIDE_BEHIND_A_PROXY = f"""
mkdir -p /srv/v{BAZELISK_VERSION}
ln -s /opt/lab/bazel*/bazelisk /srv/v{BAZELISK_VERSION}/bazelisk-linux-{BAZELISK_ARCH}
systemd-run python3 -m http.server --bind 127.0.0.1 --directory /srv 8001
cp /etc/resolv.conf /run/proxy.resolv
echo '127.0.0.1 localhost mirror.invalid' >/run/proxy.hosts
printf 'Port 3128\\nListen 127.0.0.1\\nTimeout 600\\nLogLevel Connect\\n' >/run/proxy.conf
systemd-run --unit proxy -p BindReadOnlyPaths='/run/proxy.resolv:/etc/resolv.conf /run/proxy.hosts:/etc/hosts' \\
    tinyproxy -d -c /run/proxy.conf
until grep -q ':0C38 ' /proc/net/tcp; do sleep 0.5; done
echo 'nameserver 127.0.0.1' >/etc/resolv.conf
"""


@pytest.fixture(scope="module")
def guest():
    with boot(memory_mib=2048, packages=[*COMPILERS, "tinyproxy-bin"], tools=[bazel_tool()]) as guest:
        guest.run("useradd --create-home --home-dir '/home/new comer' newcomer")
        yield guest


@pytest.fixture
def recipe(tmp_path):
    return {**write_workspace(tmp_path / "workspace"), "tf_artifacts_dir": str(tmp_path / "artifacts")}


def test_a_home_with_a_space_and_no_sudo_are_each_explained_and_then_build(guest, recipe):
    variables = {**recipe, **bazel_tool().variables, "ansible_user": "newcomer"}
    assert "tf_work_dir" in diagnosis(guest.playbook(PLAYBOOK, variables))
    variables["tf_work_dir"] = "/var/tmp/newcomer"
    assert "tf_become" in diagnosis(guest.playbook(PLAYBOOK, variables))
    assert guest.run("ls -d /var/tmp/newcomer", check=False).stdout == ""

    typed = "tf_become=no tf_governor=False tf_build_wait=yes tf_jobs=1 tf_max_attempts=2 tf_progress_interval=20"
    done = guest.playbook(PLAYBOOK, variables, "-e", typed)
    assert done.returncode == 0, done.stdout[-4000:]
    assert "total: 3" in done.stdout


def test_apt_pip_and_bazelisk_go_through_the_proxy(guest, recipe):
    guest.run(HIDE_BEHIND_A_PROXY)
    variables = {
        **recipe,
        "tf_bazelisk_mirror": "http://mirror.invalid:8001",
        "tf_bazel_mirror": bazel_tool().mirror_url.replace("127.0.0.1", "mirror.invalid"),
        "tf_venv_packages": ["six"],
    }
    assert "tf_proxy" in diagnosis(guest.playbook(PLAYBOOK, variables))
    done = guest.playbook(PLAYBOOK, {**variables, "tf_proxy": "127.0.0.1:3128"})
    assert done.returncode == 0, done.stdout[-4000:]
    assert "total: 3" in done.stdout

    guest.run("echo 'http_proxy=\"http://127.0.0.1:3128\"' >>/etc/environment")
    done = guest.playbook(PLAYBOOK, {**variables, "tf_apt_extra_packages": ["ed"]})
    assert done.returncode == 0, done.stdout[-4000:]
    assert "GNU ed" in guest.run("ed --version").stdout
