"""Fetching one commit, also from a private repository. No secret appears in a command line or is stored."""

from __future__ import annotations

import os
import re
import shlex
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Iterator
from urllib.parse import urlsplit

from ..commands import require
from ..credentials import nameless_file, user_and_password
from ..errors import Refusal
from ..redaction import quote, redact
from ..system.text import read_text
from ..workspace.git import Git
from ..workspace.note import read_note

_CREDENTIAL_HELPER = """!f() { printf 'username=%s\\npassword=%s\\n' "$HEADROOM_USER" "$HEADROOM_PASSWORD"; }; f"""
_ADVICE_BY_ERROR = {
    "Host key verification failed": (
        "The host does not know that server's SSH key. Set tf_source_host_key to the server's line from known_hosts."
    ),
    r"Permission denied \(": (
        "The server accepted no SSH key. Forward your agent (--ssh-extra-args=-A), or set tf_source_key_file to a "
        "deploy key without a passphrase."
    ),
    "Authentication failed|could not read (Username|Password)|returned error: 40[13]": (
        "The server wants a login, or refused this one. Check the address, and give a token as in "
        "https://USER:TOKEN@HOST/PATH."
    ),
    r"Unable to create '.*\.lock'": "If no other git is at work there, delete that lock file and run again.",
}


@dataclass(frozen=True)
class Login:
    url: str = ""  # `credentials` go to this URL's server alone, whatever a submodule names
    credentials: str = field(default="", repr=False)
    ssh_key: str = field(default="", repr=False)
    host_key: str = ""


def fetch(git: Git, source: str, ref: str, login: Login, *, is_submodule: bool = False) -> tuple[str, bool]:
    """The commit, and whether the ref is a tag. It is then in FETCH_HEAD."""
    options = ["--quiet", "--no-recurse-submodules"]
    if not git.commit() or (git.folder / ".git" / "shallow").exists():  # A user's full clone stays full.
        options.append("--depth=1")
    _ask_server(git, ["fetch", *options], source, ref, login, is_submodule)
    is_tag = "\ttag '" in read_text(git.folder / ".git" / "FETCH_HEAD")
    return git.run("rev-parse", "FETCH_HEAD^{commit}").strip(), is_tag


def remote_commits(git: Git, ref: str, login: Login) -> set[str]:
    """What the ref stands for on the server. Nothing is fetched."""
    # A large project has a hundred thousand other refs, which the server would all send.
    command = ["ls-remote"] if ref.startswith(("refs/", "pull/", "HEAD")) else ["ls-remote", "--heads", "--tags"]
    rows = (line.split("\t") for line in _ask_server(git, command, login.url, f"{ref}*", login).splitlines())
    names = {
        f"{folder}{ref}{peeled}" for folder in ("", "refs/", "refs/heads/", "refs/tags/") for peeled in ("", "^{}")
    }
    return {commit for commit, name in rows if name in names}


def unknown_ref(source: str, ref: str) -> Refusal:
    return Refusal(
        "unknown_ref", f"{redact(source)} has no tag, branch or full commit hash {ref}. Check tf_source_ref."
    )


def _ask_server(git: Git, command: list[str], source: str, ref: str, login: Login, is_submodule: bool = False) -> str:
    with logged_in(git, login) as (settings, environment):
        if is_submodule and not is_local(login.url):  # A stranger's .gitmodules may not name files on this host.
            environment["GIT_PROTOCOL_FROM_USER"] = "0"
        done = Git(git.folder, environment).attempt(*settings, *command, "--", source, ref)
    if "couldn't find remote ref" in done.stderr or "not our ref" in done.stderr:
        raise unknown_ref(source, ref)
    failure = f"git could not fetch {ref} from {redact(source)}."
    if done.returncode != 0 and read_note(git.folder).ref == ref:
        failure += " To build the commit that was fetched earlier, set tf_source_update to false."
    for error, advice in _ADVICE_BY_ERROR.items():
        if done.returncode != 0 and (line := re.search(f".*({error}).*", done.stderr)):
            raise Refusal("fetch_failed", f'{failure} git says: "{quote(line[0].strip())}" {advice}')
    return require(done, "fetch_failed", failure)


@contextmanager
def logged_in(git: Git, login: Login) -> Iterator[tuple[list[str], dict[str, str]]]:
    """git's options and environment. Only a process's own user can read its environment."""
    settings, environment = [], {}
    if login.credentials:
        server = "://".join(urlsplit(login.url)[:2])
        # The first clears the user's helpers, one of which might store the password.
        settings = ["-c", f"credential.{server}.helper=", "-c", f"credential.{server}.helper={_CREDENTIAL_HELPER}"]
        environment["HEADROOM_USER"], environment["HEADROOM_PASSWORD"] = user_and_password(login.credentials)
    with nameless_file(_as_lines(login.ssh_key)) as key, nameless_file(_as_lines(login.host_key)) as known_hosts:
        ssh_options = ["-o", "BatchMode=yes"]
        if login.ssh_key:
            ssh_options += ["-o", "IdentitiesOnly=yes", "-i", key]
        if login.host_key:
            ssh_options += ["-o", f"UserKnownHostsFile={known_hosts}", "-o", "StrictHostKeyChecking=yes"]
            ssh_options += ["-o", "UpdateHostKeys=no"]
        own_ssh = os.environ.get("GIT_SSH_COMMAND") or git.attempt("config", "core.sshCommand").stdout.strip()
        if login.ssh_key or login.host_key or not (own_ssh or "GIT_SSH" in os.environ):
            environment["GIT_SSH_COMMAND"] = f"{own_ssh or 'ssh'} {shlex.join(ssh_options)}"
        yield settings, environment


def is_local(url: str) -> bool:
    return url.startswith("file://") or not re.match(r"[^/]+:", url)


def submodule_url(parent: str, url: str) -> str:
    """One that starts with ./ or ../ counts from the parent's URL, taken as a folder."""
    if not url.startswith(("./", "../")):
        return url
    base = parent.rstrip("/")
    while url.startswith(("./", "../")):
        step, _, url = url.partition("/")
        if step == "..":
            base = re.sub(r"/?[^/:]+$", "", base)
    return base + url if base.endswith(":") else f"{base}/{url}"


def _as_lines(text: str) -> str:
    return "".join(f"{line.strip()}\n" for line in text.strip().splitlines())  # ssh refuses a key with CRLF.
