import json

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.sizes import MIB
from tests.lab import boot

# As unattended-upgrades holds them on a host that has just booted.
HOLD_LOCKS = """
import fcntl, os, time
locks = [open(path, "w") for path in ("/var/lib/dpkg/lock-frontend", "/var/lib/apt/lists/lock")]
for lock in locks:
    fcntl.lockf(lock, fcntl.LOCK_EX)
open("/run/held", "w")
while not os.path.exists("/run/let-go"):
    time.sleep(0.5)
"""


@pytest.fixture(scope="module")
def guest():
    with boot(memory_mib=1024) as guest:
        yield guest


def test_the_facts_of_a_bare_host(guest):
    host = guest.module("tf_host_info", become=False)["host"]
    assert 900 * MIB < host["ram"] < 1024 * MIB
    assert (host["os_id"], host["container"], host["swap_areas"], host["compilers"]) == ("debian", None, [], {})
    assert (host["work"]["path"], host["work"]["filesystem"]) == ("/home/builder/headroom", "ext4")
    assert set(host["lacking"]) == {"git", "patchelf", "rsync", "g++", "python3-venv"}


def test_tensorflow_itself_is_refused_on_this_small_disk_before_any_change(guest):
    stopped = guest.playbook("playbooks/small-ec2-build.yml")
    assert stopped.returncode != 0
    assert "Grow the volume" in " ".join(stopped.stdout.rpartition("[guest]\n")[2].split())
    assert guest.run("ls -d /swapfile ~builder/headroom", check=False).stdout == ""


def test_apt_waits_for_the_locks_of_a_fresh_host(guest, tmp_path):
    guest.run("cat >/run/hold.py; systemd-run python3 /run/hold.py", stdin=HOLD_LOCKS)
    guest.run("until [ -e /run/held ]; do sleep 0.5; done")
    play = [{"hosts": "all", "gather_facts": False, "roles": ["headroom.tensorflow.tf_prerequisites"]}]
    (tmp_path / "play.json").write_text(json.dumps(play))

    def install(**variables):
        return guest.playbook(
            tmp_path / "play.json", {"tf_recipe": "custom", "tf_apt_packages": ["unzip"], **variables}
        )

    assert "Could not get lock" in install(tf_apt_lock_timeout=0).stdout
    guest.run("systemd-run sh -c 'sleep 20; touch /run/let-go'")
    assert install().returncode == 0
    guest.run("command -v unzip")
    assert "changed=0 " in install(tf_become=False).stdout
