"""The hidden inputs with which the build's cache was last used. bazel/hidden_inputs.py says what those are."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace

from ..stored import read_json, write_json
from .store import Store

FORMAT = 1
_NAME = "HEADROOM_INPUTS"


@dataclass(frozen=True)
class KeptInputs:
    digest: str = ""
    salt: str = ""  # what was added to the key of each action: the digest, or nothing
    has_executor: bool = False
    compilers: dict[str, str] = field(default_factory=dict)  # the hash of each, by its path
    # For a cache that was filled with no salt, and has not been used since: when it was made, and tf_venv_packages.
    unsalted_since: float = 0
    packages: list[str] = field(default_factory=list)
    # While the build's tree holds files that a build command has made and left in good order: what they were made from.
    tidy_tree: str = ""
    tidy_key: str = ""
    format: int = FORMAT


def read_inputs(store: Store) -> KeptInputs:
    with suppress(FileNotFoundError, ValueError, TypeError):
        return KeptInputs(**read_json(store.inputs, FORMAT))
    return KeptInputs()


def write_inputs(store: Store, inputs: KeptInputs) -> None:
    write_json(store.inputs, asdict(inputs))


def mark_tidy(store: Store, tree: str = "", key: str = "") -> None:
    """Without a tree, this takes the mark away."""
    kept = read_inputs(store)
    if (kept.tidy_tree, kept.tidy_key) != (tree, key):
        write_inputs(store, replace(kept, tidy_tree=tree, tidy_key=key))


def key_flags(inputs: KeptInputs) -> list[str]:
    if not inputs.salt:  # Nothing tells these actions from another host's.
        return ["--noremote_accept_cached", "--noremote_upload_local_results"]
    flags = [f"--{scope}action_env={_NAME}={inputs.salt}" for scope in ("", "host_")]
    # An action that declares no environment has the properties in its key all the same. An executor would look for a
    # worker that has them.
    return flags if inputs.has_executor else [*flags, f"--remote_default_exec_properties={_NAME}={inputs.salt}"]
