"""`make bench-scale`: how a run's time and memory grow with the source's files, and with those that a step writes."""

import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests.chain.project import Delivery, Project, script, shell, write_files
from tests.local.controller import finish

COUNTS = (10_000, 100_000)
WRITE = "mkdir {0}; cd {0}; for n in $(seq {1}); do mkdir $n; seq $n $((n + 999)) | (cd $n; split -l1 -a3); done"


def measure(project, **variables):
    """The seconds of a run, and the peak memory of the largest Python or git in it."""
    began, playbook, peak = time.monotonic(), project.start(**variables), 0
    reader = threading.Thread(target=lambda: Delivery(finish(playbook)))
    reader.start()
    while reader.is_alive():
        for process in set(psutil.process_iter()) - project.older_processes:
            with suppress(psutil.Error):
                if process.name().startswith(("python", "git", "ansible")):
                    peak = max(peak, process.memory_info().rss)
        reader.join(0.2)
    assert playbook.returncode == 0
    return time.monotonic() - began, peak / 2**20


def cases(project, count):
    package = script("mkdir dist; cp bazel-bin/*.whl dist", WRITE.format("staged", count // 1000))
    project.release("v3", {"package": package, ".bazelignore": "data"})
    project.build(tf_source_ref="v3")
    project.release("v4", {}, f"({WRITE.format('data', count // 1000)})")
    yield "a ref with so many files", measure(project, tf_source_ref="v4")
    write_files(project.checkout, {"same.txt": "edited"})
    yield "an edit among them", measure(project, tf_source_ref="v4")
    shell("git checkout -q same.txt", project.checkout)
    project.variables.update(tf_source_ref="v3", tf_package_command=["./package"], tf_wheel_glob="dist/*.whl")
    project.build()
    yield "a step that writes so many, again", measure(project)


def main():
    figures = {}
    for count in COUNTS:
        with tempfile.TemporaryDirectory() as scratch:
            project = Project(Path(scratch))
            try:
                for name, figure in cases(project, count):
                    figures.setdefault(name, []).append(figure)
                    print(f"{count} files, {name}: {figure[0]:.1f} s, {figure[1]:.0f} MiB", flush=True)
            finally:
                project.kill_everything()
    for name, (few, many) in figures.items():
        seconds, memory = many[0] / few[0], many[1] / few[1]
        print(f"{name}: ten times the files take {seconds:.1f} times as long, and {memory:.1f} times the memory")


if __name__ == "__main__":
    main()
