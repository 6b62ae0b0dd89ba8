"""What takes a second machine or root: swap, another disk, and a private repository over SSH."""

import os
import subprocess

import pytest

from tests.chain.project import shell
from tests.lab import COMPILERS, boot
from tests.lab.image import USER, ssh_key
from tests.local.controller import wait_until
from tests.released import FROZEN, SECOND_RELEASE


@pytest.fixture(scope="module")
def guest():
    with boot(memory_mib=2048, packages=COMPILERS, spare_disks_gib=[1]) as guest:
        yield guest


def succeeds(done):
    assert done.returncode == 0, done.stdout[-3000:]
    return " ".join(done.stdout.split())


def test_only_a_builds_swap_is_resized_and_removed(guest):
    def swap_lines():
        return guest.run("grep swapfile /etc/fstab").stdout.splitlines()

    tuned = {"path": "/swapfile", "size": "16MiB", "priority": 10, "options": ["nofail"]}
    plain, old = ({"path": f"/swapfile.{number}", "size": "16MiB"} for number in (2, 3))
    succeeds(guest.playbook("playbooks/swapfile.yml", {"tf_swapfile_files": [tuned, plain, old]}))
    guest.run("""python3 -c 'import os; os.removexattr("/swapfile.3", "trusted.headroom.purpose.1")'""")
    users = swap_lines()
    assert users[0] == "/swapfile none swap sw,pri=10,nofail 0 0"

    # This build fails at its fetch, once it has added its swap.
    build = {
        "tf_recipe": "custom",
        "tf_build_targets": ["//:a"],
        "tf_wheel_glob": "*",
        "tf_bazel": "true",
        "tf_disk_needed": "100MiB",
    }
    build.update(tf_source_repo="/nonexistent", tf_compile_memory="64MiB", tf_build_env={"TOKEN": "journal-canary"})
    for size in ("32MiB", "48MiB"):
        said = guest.playbook("playbooks/small-ec2-build.yml", {**build, "tf_swap": size}).stdout
        assert "could not fetch" in said, said
        assert swap_lines() == [*users, "/swapfile.4 none swap sw 0 0"]
    journal = guest.run("journalctl --no-pager").stdout
    assert ("tf_chain" in journal, "journal-canary" in journal) == (True, False)

    guest.put(FROZEN.with_name(SECOND_RELEASE) / "unit/running-record.json", "record.json", root=False)
    guest.run(
        "mkdir -p elsewhere/source.build; cd elsewhere/source.build; mv ~/record.json .; touch run.lock", root=False
    )
    assert "Kept /swapfile.4: the unfinished build in /home/builder/elsewhere/source" in succeeds(
        guest.playbook("playbooks/cleanup.yml")
    )
    guest.run("rm -r elsewhere", root=False)
    said = succeeds(guest.playbook("playbooks/cleanup.yml"))
    assert "Removed /swapfile.4 Kept /swapfile: it was not added for a build" in said
    assert swap_lines() == users

    # A file with no purpose is b6c0f6b's. Beside a build of that release, it was added for that build.
    guest.put(FROZEN / "source.build", "headroom/source.build", root=False)
    guest.run("touch headroom/source.build/control.lock", root=False)
    assert "Removed /swapfile.3" in succeeds(guest.playbook("playbooks/cleanup.yml"))
    assert swap_lines() == users[:2]

    assert guest.module("tf_swapfile", {"path": "/swapfile.3", "size": "16MiB", "purpose": "build"})["changed"]
    assert guest.module("tf_swapfile", {"path": "/swapfile.3"})["actions"] == ["make_permanent /swapfile.3"]
    assert "Kept /swapfile.3" in succeeds(guest.playbook("playbooks/cleanup.yml"))


def test_every_refused_swapfile_is_told(guest):
    files = [{"path": "/etc/passwd"}, {"path": "/nonexistent/swap"}]
    said = guest.playbook("playbooks/swapfile.yml", {"tf_swapfile_files": files}).stdout
    assert (said.count("/etc/passwd is"), "/nonexistent" in said) == (1, True), said


def test_the_disk_that_counts_is_the_checkouts(guest):
    guest.run(f"mkfs.ext4 -q {guest.spare_disks[0]}; mount {guest.spare_disks[0]} /mnt; chown {USER} /mnt")
    plan = succeeds(guest.playbook("playbooks/plan.yml", {"tf_recipe": "custom", "tf_checkout_dir": "/mnt/source"}))
    assert "point tf_checkout_dir at a larger one" in plan


def test_a_private_repository_by_deploy_key_or_agent(guest, project):
    """Here the guest is the git server."""
    guest.put(project.upstream, "private", root=False)
    port = guest.hardware.ssh_port
    host_key = f"[127.0.0.1]:{port} {guest.run('cat /etc/ssh/ssh_host_ed25519_key.pub').stdout}"
    project.variables.update(tf_source_repo=f"ssh://{USER}@127.0.0.1:{port}/~/private")
    no_agent = {"SSH_AUTH_SOCK": ""}
    assert "Set tf_source_host_key" in project.refusal(env=no_agent)
    project.variables.update(tf_source_host_key=host_key)
    assert "Forward your agent" in project.refusal(env=no_agent)

    key = project.folder / "key saved on Windows"
    key.write_bytes(ssh_key().read_bytes().replace(b"\n", b"\r\n").strip())
    built = project.build("-vvv", env=no_agent, tf_source_key_file=str(key))
    secret_line = key.read_text().splitlines()[3]
    assert (built.files["which.txt"], secret_line in built.output) == ("v1", False)
    assert shell(f"grep -rlF -e '{secret_line}' work || true", project.folder) == ""

    socket = guest.hardware.folder / "agent"
    with subprocess.Popen(["ssh-agent", "-D", "-a", socket], stdout=subprocess.DEVNULL) as agent:
        try:
            wait_until(socket.exists)
            with_agent = {"SSH_AUTH_SOCK": str(socket)}
            subprocess.run(["ssh-add", "-q", ssh_key()], env={**os.environ, **with_agent}, check=True)
            assert project.build(env=with_agent, tf_source_ref="v2").files["which.txt"] == "v2"
        finally:
            agent.terminate()
