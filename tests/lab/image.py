"""The guest's root disk: a minimal Debian or Ubuntu that looks like a fresh cloud host."""

from __future__ import annotations

import hashlib
import shlex
import ssl
from collections.abc import Sequence
from pathlib import Path

from tests.lab import host

USER = "builder"
DISK_GIB = 24
BARE = (
    *("systemd-sysv", "udev", "dbus", "libpam-systemd", "kmod", "procps", "openssh-server", "sudo"),
    *("python3", "ca-certificates", "e2fsprogs", "xfsprogs", "btrfs-progs"),
)
COMPILERS = ("g++", "git", "python3-dev", "python3-venv", "python3-psutil")
CUSTOMIZE = Path(__file__).with_name("customize.sh")
UBUNTU_RELEASES = ("jammy", "noble")
UBUNTU_KEYS = Path("/usr/share/keyrings/ubuntu-archive-keyring.gpg")
DEBIAN_KEYS = "/usr/share/keyrings/debian-archive-keyring.gpg"


def ssh_key() -> Path:
    def make(folder: Path) -> None:
        host.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "headroom-lab", "-f", folder / "key")

    host.require({"ssh-keygen": "openssh-client"})
    return host.cached("ssh", make) / "key"


def why_no_image(release: str) -> str:
    """Empty if this machine can make the release's image."""
    if release in UBUNTU_RELEASES and not UBUNTU_KEYS.exists():
        return f"an Ubuntu guest needs Ubuntu's archive and its keys, and there is no {UBUNTU_KEYS}"
    return ""


def require_mmdebstrap(release: str) -> None:
    if reason := why_no_image(release):
        raise host.LabError(f"Cannot make {release}: {reason}.")
    host.require({"mmdebstrap": "mmdebstrap", "mke2fs": "e2fsprogs", DEBIAN_KEYS: "debian-archive-keyring"})


def root_image(release: str, packages: Sequence[str], modules: Path | None) -> Path:
    """A cached folder with root.img and, if `packages` holds a kernel, vmlinuz and initrd.img."""
    public_key = ssh_key().with_suffix(".pub")
    wanted = sorted({*BARE, *packages})
    kernels = sorted(modules.iterdir()) if modules else []
    recipe = repr((wanted, kernels, DISK_GIB, CUSTOMIZE.read_text(), public_key.read_text()))

    def make(folder: Path) -> None:
        require_mmdebstrap(release)
        host.say(f"making a {release} image in {folder} (once; a minute or two)")
        with (folder / "root.img").open("wb") as image:
            image.truncate(DISK_GIB << 30)
        # The guest must trust what this machine trusts, or pip fails behind a TLS proxy.
        authorities = ssl.get_default_verify_paths().cafile or ""
        arguments = shlex.join(map(str, [USER, public_key, authorities, modules or "", folder]))
        host.run(
            *("mmdebstrap", "--variant=minbase", "--format=null", "--skip=chroot/mount", "--skip=cleanup"),
            f"--components={'main,universe' if release in UBUNTU_RELEASES else 'main'}",
            f"--include={','.join(wanted)}",
            f'--customize-hook=sh {shlex.quote(str(CUSTOMIZE))} "$1" {arguments}',
            release,
            "/dev/null",
            as_root=True,
        )

    return host.cached(f"{release}-{hashlib.sha256(recipe.encode()).hexdigest()[:12]}", make)
