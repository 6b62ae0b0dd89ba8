"""`headroom run` and `headroom diagnose`, with real processes."""

import os
import pty
import re
import signal
import subprocess
import sys

import psutil
import pytest

from tests.chain.project import write_files
from tests.governor.support import HEADROOM, family, governed, start, stopped, table
from tests.lab import host
from tests.local.controller import wait_until

MAKE = ["make", "-j2", "a.o", "b.o"]


@pytest.fixture
def folder(tmp_path):
    """Two files, of which only one at a time fits in 470 MiB."""
    host.require({"gcc": "gcc", "make": "make"})
    write_files(tmp_path / "build", {"a.c": table(260), "b.c": table(261, warns=True)})
    return tmp_path / "build"


def headroom(*arguments, **options):
    return subprocess.run([*HEADROOM, *arguments], capture_output=True, text=True, **options)


def test_a_compile_is_started_again_in_its_place_and_the_next_run_knows_better(folder):
    said, peak, held = governed(folder, *MAKE, memory=470)
    assert re.search(r"[ab]\.c.* started again", said), said
    assert (peak <= 470, held, said.count("cc  ")) == (True, {"cc1"}, 2), said
    assert re.search(r"The peak was \d+ MiB, under a limit of 470 MiB.*\n.*\n.*Heaviest: [ab]\.c \(2\d\d MiB\)", said)
    objects = [(folder / name).read_bytes() for name in MAKE[2:]]
    assert "none was redone" in governed(folder, *MAKE, "-B", memory=470)[0]
    subprocess.run(["make", "-B", *MAKE[2:]], cwd=folder, check=True, capture_output=True)
    assert [(folder / name).read_bytes() for name in MAKE[2:]] == objects


def test_a_file_that_cannot_fit_is_named_with_the_swap_that_would_do(folder):
    assert re.search(r"a\.c does not fit even alone.* 1 GiB more of", governed(folder, "make", "a.o", memory=150)[0])


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_nothing_stays_stopped_when_headroom_is_killed(folder, number):
    process = start(folder, *MAKE, memory=470)
    wait_until(lambda: stopped(process), seconds=60, pause=0.02)
    members = family(process)
    process.send_signal(number)
    process.communicate(timeout=60)  # The compilers have its pipes open until they end.
    assert (process.returncode, [member for member in members if stopped(member)]) == (-number, [])


def test_the_terminal_and_ctrl_c_pass_through(folder):
    pid, terminal = pty.fork()
    if pid == 0:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A test run in the background ignores it.
        os.chdir(folder)
        os.environ["XDG_CACHE_HOME"] = str(folder)
        script = f"[ -t 0 ] && [ -t 1 ] && read -r line </dev/tty && echo got $line && {' '.join(MAKE)}"
        os.execv(sys.executable, [*HEADROOM, "run", "--memory=470M", "sh", "-c", f"trap 'exit 42' INT; {script}"])
    os.write(terminal, b"typed\n")
    wait_until(lambda: stopped(psutil.Process(pid)), seconds=60, pause=0.02)
    members = family(psutil.Process(pid))
    os.write(terminal, b"\x03")
    assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == 42
    assert re.search(rb"got typed.*The peak was", os.read(terminal, 65536), re.DOTALL)
    assert (psutil.wait_procs(members, timeout=10)[1], list(folder.glob("*.o"))) == ([], [])


def test_input_output_environment_open_files_and_status_are_the_commands_own(tmp_path):
    extra = os.open(tmp_path / "extra", os.O_CREAT | os.O_WRONLY)
    script = f"cat; env; grep -E 'Sig(Ign|Blk)' /proc/self/status; echo more >&{extra}; exit 7"
    options = {"input": "typed\n", "env": {"PATH": os.defpath, "HOME": str(tmp_path)}, "pass_fds": [extra]}
    alone = subprocess.run(["bash", "-c", script], capture_output=True, text=True, **options)
    done = headroom("run", "--", "bash", "-c", script, **options)
    assert (done.returncode, done.stdout, (tmp_path / "extra").read_text()) == (7, alone.stdout, "more\nmore\n")


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["run", "--memory", "6", "--", "true"], 2, "6GiB"),
        (["run", "--memory", "lots", "true"], 2, "4GiB"),
        (["run", "--memory", "0", "true"], 2, "at least 64 MiB"),
        (["run", "--memory", "6GiB"], 2, "Give the command"),
        (["run", "--", "no-such-program"], 127, "There is no command 'no-such-program'"),
        (["run", "--", "make -j8"], 127, "sh -c"),
        (["run", "--", "/etc/passwd"], 126, "Permission denied"),
        (["diagnose", "no-such.log"], 2, "no-such.log"),
        ([], 2, "headroom --help"),
    ],
)
def test_a_mistake_gets_one_line(arguments, status, words):
    done = headroom(*arguments)
    assert (done.returncode, done.stderr.count("\n"), words in done.stderr) == (status, 1, True), done.stderr


def test_a_log_is_diagnosed(tmp_path):
    (tmp_path / "log").write_text("g++: fatal error: Killed signal terminated program cc1plus\n")
    assert "out_of_memory" in headroom("diagnose", tmp_path / "log").stdout
