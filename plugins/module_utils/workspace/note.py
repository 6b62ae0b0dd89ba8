"""What we last did to a checkout, and whether we made it. Both are kept in its .git folder."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ..errors import Refusal
from ..hashes import sha256_of_json
from ..stored import read_json
from ..system.durable import replace_file
from .git import Git

FORMAT = 3
OUR_BRANCHES = "before-headroom-"


@dataclass(frozen=True)
class Note:
    repo: str = ""
    ref: str = ""
    commit: str = ""
    patches: list[dict[str, str]] = field(default_factory=list)  # for the build's tree; each has a name and a text
    fetched: list[str] = field(default_factory=list)  # every commit that we brought
    tags: list[str] = field(default_factory=list)  # that we made
    origin: dict[str, Any] = field(default_factory=dict)  # of a folder: see folder.Snapshot
    rewriting: list[str] = field(default_factory=list)  # while git changes files: from which tree, and to which
    format: int = FORMAT

    @property
    def source_id(self) -> str:
        return sha256_of_json([self.repo, self.ref, self.commit, self.patches])


def note_path(checkout: Path) -> Path:
    return checkout / ".git" / "headroom.json"


def mark_path(checkout: Path) -> Path:
    return checkout / ".git" / "headroom-checkout-1"


def read_note(checkout: Path) -> Note:
    """A damaged note counts as none: the source is fetched again, and what differs from it is kept as the user's."""
    with suppress(FileNotFoundError, NotADirectoryError, ValueError, TypeError):
        return Note(**read_json(note_path(checkout), FORMAT))
    return Note()


def is_damaged(checkout: Path) -> bool:
    try:
        Note(**read_json(note_path(checkout), FORMAT))
    except (ValueError, TypeError):
        return True
    except OSError:
        pass
    return False


def save_note(git: Git, note: Note) -> Note:
    replace_file(str(note_path(git.folder)), json.dumps(asdict(note)).encode())
    return note


def require_whole(checkout: Path) -> None:
    if not Git(checkout).commit():
        raise Refusal("no_checkout", f"{checkout} is not a git checkout. Make one first, with tf_source.")
    if read_note(checkout).rewriting:
        raise Refusal(
            "no_checkout",
            f"A change of ref in {checkout} was interrupted, so it holds files of two versions. Nothing was built. Run "
            "tf_source, or small-ec2-build.yml, which finishes the change.",
        )
