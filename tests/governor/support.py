"""`headroom run` as a user starts it, and sources whose compiles need much memory and little time."""

import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil

from tests.lab import REPOSITORY

MIB = 2**20
_MAIN = "from ansible_collections.headroom.tensorflow.plugins.module_utils.command.main import main; exit(main())"
HEADROOM = [sys.executable, "-c", f"import sys; sys.path.append('{REPOSITORY}/playbooks/collections'); {_MAIN}"]


def table(mib, warns=False):
    """C, for which gcc needs about so much memory."""
    macros = "".join(f"#define R{n + 1}(x) {' '.join([f'R{n}(x)'] * 10)}\n" for n in range(3))
    rows = " ".join(f"R3({number})" for number in range(mib * 3))
    warning = "#warning a message\n" if warns else ""
    return f"{warning}#define R0(x) (x + 1) * 2,\n{macros}int table[] = {{{rows}}};\n"


def start(folder, *command, memory=None, **options):
    limit = ["--memory", f"{memory}MiB"] if memory else []
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL, **options}
    environment = {**os.environ, "XDG_CACHE_HOME": f"{folder}.cache"}
    return psutil.Popen([*HEADROOM, "run", *limit, "--", *command], cwd=folder, env=environment, text=True, **options)


def family(process):
    with suppress(psutil.Error):
        return [process, *process.children(recursive=True)]
    return []


def stopped(process):
    found = []
    for member in family(process):
        with suppress(psutil.Error):
            found += [member] if member.status() == psutil.STATUS_STOPPED else []
    return found


def memory_of(process, with_itself=True):
    """Measured apart from the governor's own account: all private memory, and the largest program's code."""
    private, code = 0, [0]
    for member in family(process)[not with_itself :]:
        with suppress(psutil.Error):
            # A child that has been forked shows its parent's memory until it runs its own program.
            if member is process or member.cmdline() != member.parent().cmdline():
                memory = member.memory_info()
                private, code = private + memory.rss - memory.shared, [*code, memory.shared]
    return private + max(code)


def governed(folder, *command, memory=None):
    """What it printed on standard error, its peak in MiB, and the programs that were seen stopped."""
    log, peak, held = folder.with_name(f"{folder.name}.log"), 0, set()
    with log.open("w") as output:
        process = start(folder, *command, memory=memory, stdout=output, stderr=output)
    while process.poll() is None:
        peak = max(peak, memory_of(process))
        with suppress(psutil.Error):
            held.update(member.name() for member in stopped(process))
        time.sleep(0.05)
    assert process.returncode == 0, log.read_text()
    return log.read_text(), peak // MIB, held
