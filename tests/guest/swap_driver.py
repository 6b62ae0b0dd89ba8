"""Runs inside a guest: tf_swapfile's logic without Ansible around it, with a fault if asked, and the host's state.

Reads one JSON request on standard input. The state is read with no help from the code under test.
"""

import errno
import itertools
import json
import os
import signal
import sys
import zlib
from pathlib import Path

from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.swap.apply import Applier
from ansible_collections.headroom.tensorflow.plugins.module_utils.swap.provision import provision
from ansible_collections.headroom.tensorflow.plugins.module_utils.swap.request import ARGUMENTS

DEFAULTS = {name: option.get("default") for name, option in ARGUMENTS.items()}
# Python announces each of these just before it happens.
CHANGING_CALLS = ("subprocess.Popen", "os.link", "os.rename", "os.remove", "os.chmod", "os.chown", "os.setxattr")


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def fail():
    raise OSError(errno.EIO, "injected by the test")


def before_step(index, fault):
    counter, perform = itertools.count(), Applier.perform

    def faulty(applier, step):
        if next(counter) == index:
            fault()
        perform(applier, step)

    Applier.perform = faulty


def before_call(index, fault):
    counter = itertools.count()
    sys.addaudithook(lambda event, _: event in CHANGING_CALLS and next(counter) == index and fault())


def hold_back_signals_to_systemd(permitted):
    """A reload keeps a guest busy for seconds. The tests that go through Ansible see the real one."""
    kill = os.kill

    def filtered(pid, number):
        if pid != 1:
            kill(pid, number)
        elif not permitted:
            raise PermissionError(errno.EPERM, "injected by the test")
        else:
            os.unlink("/run/headroom-swap.reloading")

    os.kill = filtered


def run(params, check=False, kill_at_step=None, fail_at_step=None, kill_at_call=None, may_signal=True, reloads=False):
    if not reloads:
        hold_back_signals_to_systemd(may_signal)
    if kill_at_step is not None:
        before_step(kill_at_step, die)
    if fail_at_step is not None:
        before_step(fail_at_step, fail)
    if kill_at_call is not None:
        before_call(kill_at_call, die)
    try:
        return provision({**DEFAULTS, **params}, dry_run=check)._asdict()
    except Refusal as refusal:
        return {"reason": refusal.reason, "msg": str(refusal)}


def run_in_child(request):
    reader, writer = os.pipe()
    child = os.fork()
    if not child:
        os.write(writer, json.dumps(run(**request)).encode())
        os._exit(0)
    os.close(writer)
    with open(reader) as pipe:
        answer = pipe.read()
    killed = os.WIFSIGNALED(os.waitpid(child, 0)[1])
    return {"killed": True} if killed else json.loads(answer)


def describe(path):
    status = path.lstat()
    start = b""
    if path.is_file() and not path.is_symlink():
        with path.open("rb") as file:
            start = file.read(65536)
    return {
        "size": status.st_size,
        "mode": f"{status.st_mode:o}",
        "owner": status.st_uid,
        "inode": status.st_ino,
        "modified": status.st_mtime_ns,
        "checksum": zlib.crc32(start),
        "attributes": os.listxattr(path, follow_symlinks=False),
    }


def state(folder):
    areas = [line.split() for line in Path("/proc/swaps").read_text().splitlines()[1:]]
    leftovers = [*Path("/etc").glob(".fstab*"), *Path("/run").glob("headroom*.reload")]
    return {
        "swaps": {area[0]: int(area[4]) for area in areas},
        "fstab": Path("/etc/fstab").read_bytes().decode("latin-1"),
        "files": {path.name: describe(path) for path in Path(folder).glob("*") if path.name != "lost+found"},
        "leftovers": [str(path) for path in leftovers],
    }


if __name__ == "__main__":
    request = json.load(sys.stdin)
    folder = request.pop("folder")
    before = state(folder)
    result = run_in_child(request)
    print(json.dumps({"result": result, "before": before, "after": state(folder)}))
