"""Which SSH key a builder must admit. A key that could not log in is refused before anything is billed."""

from __future__ import annotations

import re
import shlex
from pathlib import Path
from typing import NamedTuple

from ..commands import run
from ..errors import Refusal
from ..sizes import KIB

_USUAL = ("id_ed25519", "id_ecdsa", "id_rsa")
_PUBLIC_KEY = re.compile(r"(?:ssh|ecdsa|sk)-\S+ AAAA[A-Za-z0-9+/=]+")
_ANY_ADDRESS = "192.0.2.1"  # `ssh -G` only reads its configuration for it.


class Key(NamedTuple):
    public: str
    private_file: str = ""  # empty for one that ssh finds by itself


def choose_key(public_file: str | None, private_file: str | None, ssh_options: str = "") -> Key:
    given = _read_public(Path(public_file).expanduser()) if public_file else None
    if private_file:
        own = _public_half(Path(private_file).expanduser())
        if given in (None, own):
            return Key(own, private_file)
        problem = f"{public_file} is not the public half of {private_file}. Leave out tf_ec2_public_key."
        offered = _keys_of_agent()
    else:
        problem = f"ssh has no private key for {public_file}. Add --private-key, or add the key to your agent."
        offered = [*_keys_of_configuration(ssh_options), *_keys_of_agent()]
    if given in offered or (offered and not given):
        return Key(given or offered[0])
    beside = Path(public_file).expanduser().with_suffix("") if public_file else None
    if given and beside and not private_file and beside.is_file() and _public_half(beside) == given:
        return Key(given, str(beside))
    raise _no_key(
        problem if given else "ssh has no key in ~/.ssh or in an agent. Run ssh-keygen, or add --private-key."
    )


def public_key_in(text_or_file: str | None) -> str:
    """For the module's option, which may be either."""
    if not text_or_file:
        return choose_key(None, None).public
    match = _PUBLIC_KEY.match(text_or_file)
    return match[0] if match else _read_public(Path(text_or_file).expanduser())


def _keys_of_configuration(ssh_options: str) -> list[str]:
    """The user's own choices come first, and then the usual files, best first."""
    named = re.findall(r"^identityfile (.*)$", run(["ssh", "-G", *shlex.split(ssh_options), _ANY_ADDRESS]).stdout, re.M)
    files = sorted(map(Path, named), key=lambda path: _USUAL.index(path.name) if path.name in _USUAL else -1)
    return [_public_half(path.expanduser()) for path in files if path.expanduser().is_file()]


def _keys_of_agent() -> list[str]:
    return _PUBLIC_KEY.findall(run(["ssh-add", "-L"]).stdout)


def _public_half(private: Path) -> str:
    if not private.is_file():
        raise _no_key(f"There is no private key {private}.")
    derived = run(["ssh-keygen", "-y", "-P", "", "-f", str(private)])
    if match := _PUBLIC_KEY.match(derived.stdout):
        return match[0]
    if private.suffix == ".pub":  # ssh then takes the private half from an agent.
        return _read_public(private)
    if "passphrase" in derived.stderr:
        return _read_public(private.with_name(f"{private.name}.pub"))
    if "permissions" in derived.stderr.lower():
        raise _no_key(
            f"ssh will not use {private}, since others can read it. Run: chmod 600 {shlex.quote(str(private))}"
        )
    raise _no_key(f"{private} is not an SSH private key.")


def _read_public(path: Path) -> str:
    if not path.is_file():
        raise _no_key(f"There is no public key {path}. `ssh-keygen -y` makes it from the private one.")
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        key = _PUBLIC_KEY.match(file.read(8 * KIB).lstrip())
    if not key:
        raise _no_key(f"{path} is not an SSH public key, and was not sent. Give the file that ends in .pub.")
    return key[0]


def _no_key(problem: str) -> Refusal:
    return Refusal("no_key", f"Nothing was launched. {problem}")
