"""Bazel's command lines and environment."""

from __future__ import annotations

import os
import pwd
from typing import Sequence

from ..sizes import MIB
from ..workspace.inputs import key_flags, read_inputs
from ..workspace.spec import Recipe, Resources, Spec
from ..workspace.store import Store
from .events import event_options

SYSTEM_PATH = ("/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin")
_PLAIN_LOG = (
    "--color=no",
    "--curses=no",
    "--noshow_timestamps",
    "--show_progress",
    "--show_progress_rate_limit=2",
    "--nokeep_going",
    "--noannounce_rc",  # An rc file may hold credentials.
    # By default Bazel drops an action's whole output past 1 MB, and the error with the warnings.
    f"--experimental_ui_max_stdouterr_bytes={32 * MIB}",
)
# A throttled or swapping host needs longer than the 120 and 30 seconds that the client gives its server.
_LONG_TIMEOUTS = ("--local_startup_timeout_secs=1200", "--connect_timeout_secs=120")
# The server's own java.log repeats every flag, those from rc files too.
_NO_SERVER_LOG = "--host_jvm_args=-Djava.util.logging.config.file=/dev/null"


def build_command(spec: Spec, resources: Resources, store: Store, version: tuple[int, ...]) -> list[str]:
    options = [*build_options(spec, resources, store, version), *event_options(store)]
    return [spec.bazel, *startup_options(spec, resources, store), "build", *options, "--", *spec.recipe.targets]


def as_query(store: Store, build: Sequence[str], targets: Sequence[str], kind: str, *arguments: str) -> list[str]:
    """A query with the options of this build, so that it takes up the build's analysis."""
    position = build.index("build")
    options = [word for word in build[position + 1 :] if word not in (*targets, "--", *event_options(store))]
    return [*build[:position], kind, *options, *arguments]


def with_options(command: Sequence[str], options: Sequence[str]) -> list[str]:
    end = command.index("--") if "--" in command else len(command)
    return [*command[:end], *options, *command[end:]]


def startup_options(spec: Spec, resources: Resources, store: Store) -> list[str]:
    options = [
        f"--output_user_root={store.bazel_root}",
        f"--host_jvm_args=-Xmx{resources.heap // MIB}m",
        *_LONG_TIMEOUTS,
    ]
    if spec.credentials:
        options += [f"--bazelrc={store.credentials}", _NO_SERVER_LOG]
    if store.trust_store.exists():
        options.append(f"--host_jvm_args=-Djavax.net.ssl.trustStore={store.trust_store}")
    return options


def build_options(spec: Spec, resources: Resources, store: Store, version: tuple[int, ...]) -> list[str]:
    """The recipe's flags follow ours, so that they win. A work-around is left out where they say otherwise."""
    options = job_flags(version, resources.jobs, spec.remote_jobs)
    options.append(ram_flag(version, resources.ram_budget))
    options.append(full_heap_flag(version))
    options += _PLAIN_LOG
    options += download_options(spec, store)
    options += spec.cache_flags
    options += key_flags(read_inputs(store))
    options += spec.recipe.flags
    options += spec.workarounds
    if spec.credentials:
        options.append("--noannounce_rc")
    return options


def download_options(spec: Spec, store: Store) -> list[str]:
    return [f"--distdir={folder}" for folder in (spec.distdir, store.distdir) if os.path.isdir(folder)]


def job_flags(version: tuple[int, ...], local: int, remote: int) -> list[str]:
    """--jobs counts every action. Those on this host are then bounded by the CPUs that Bazel may book."""
    cpus = "--local_cpu_resources=" if version and version < (7, 4) else "--local_resources=cpu="
    flags = [f"--jobs={local + remote}"]
    if remote:
        flags.append(f"{cpus}{local}")
    return flags


def ram_flag(version: tuple[int, ...], budget: int) -> str:
    # Bazel 6 rejects the new spelling and Bazel 9 has lost the old one. Every Bazel 7 takes the old; 7.4 takes both.
    flag = "--local_ram_resources=" if version and version < (7, 4) else "--local_resources=memory="
    return f"{flag}{budget // MIB}"


def full_heap_flag(version: tuple[int, ...]) -> str:
    """Without it, a server whose heap is a little too small collects garbage for ever, and does not exit."""
    name = "experimental_oom_more_eagerly_threshold" if version and version < (7,) else "gc_thrashing_threshold"
    return f"--{name}=90"


def environment(spec: Spec, store: Store) -> dict[str, str]:
    """Nothing of the login session: a stray PREFIX or CC changes the build, and a changed PATH restarts it."""
    user = pwd.getpwuid(os.getuid())
    ours = [os.path.dirname(program) for program in (spec.recipe.python, spec.bazel) if program]
    if spec.cpu_flags or spec.recipe.command:
        ours.append(str(store.compilers))
    return {
        "HOME": user.pw_dir,
        "USER": user.pw_name,
        "LANG": "C.UTF-8",
        "TMPDIR": str(store.temporary),
        "BAZELISK_HOME": str(store.bazelisk_home),
        # Without a .bazelversion, Bazelisk would take whatever is newest.
        "USE_BAZEL_FALLBACK_VERSION": "error:",
        **spec.access,
        **spec.recipe.environment,
        "PATH": os.pathsep.join([*ours, search_path(spec.recipe)]),
    }


def search_path(recipe: Recipe) -> str:
    return recipe.environment.get("PATH", os.pathsep.join(SYSTEM_PATH))


def target_expression(targets: Sequence[str]) -> str:
    """`bazel build`'s list, in which a leading - excludes, in the language of `bazel cquery`."""
    terms = (f'- "{target[1:]}"' if target.startswith("-") else f'+ "{target}"' for target in targets)
    return " ".join(["set()", *terms])
