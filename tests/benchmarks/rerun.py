"""From a one-line edit to a verified wheel, against the floor and against release 0.2.0: `make bench-rerun`.

The floor is what no playbook can save: a playbook of one ping, Bazel with a warm server, pip's install, and the import.
"""

import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from tests.chain.test_upgrade import unpack
from tests.lab import REPOSITORY, bazel_tool
from tests.local.controller import OMITTED, run_playbook
from tests.released import SECOND_RELEASE
from tests.workspace import write_workspace

ROUNDS = 7


def edit(workspace):
    with (workspace / "part_001.cc").open("a") as source:
        source.write(f"int edit_{time.time_ns()};\n")


def play(folder, root, expect="Verified", **options):
    variables = {**RECIPE, "tf_source_folder": str(folder / "workspace"), "tf_keep_warm": OMITTED}
    done = run_playbook(folder, variables, root=root, **options)
    assert (done.returncode, expect in done.stdout) == (0, True), done.stdout


def by_hand(folder, *commands):
    for command in commands:
        subprocess.run(command, cwd=folder / "workspace", check=True, capture_output=True)


RECIPE = {"tf_disk_needed": "100MiB"}


def main():
    with tempfile.TemporaryDirectory() as scratch:
        now, released, floor = (Path(scratch, name) for name in ("now", "released", "floor"))
        for folder in (now, released, floor):
            RECIPE.update(write_workspace(folder / "workspace"))
        old_root, python = unpack(SECOND_RELEASE, Path(scratch)), floor / "venv/bin/python"
        bazel = [bazel_tool().bazel, f"--output_user_root={floor}/bazel"]
        (floor / "ping.yml").write_text("- {hosts: all, gather_facts: false, tasks: [ping: {}]}")
        by_hand(floor, [sys.executable, "-m", "venv", floor / "venv"])

        def least():
            play(floor, REPOSITORY, "ok=1", playbook=floor / "ping.yml")
            install = [python, "-m", "pip", "install", "--disable-pip-version-check", "--no-deps", "--force-reinstall"]
            check = [python, "-Ic", RECIPE["tf_verify_code"]]
            by_hand(floor, [*bazel, "build", "//:wheel"], [*install, "bazel-bin/parts-1.0-py3-none-any.whl"], check)

        cases = {
            "an edit, the floor": (floor, least),
            "an edit, now": (now, lambda: play(now, REPOSITORY)),
            "an edit, 0.2.0": (released, lambda: play(released, old_root)),
            "no change, now": (None, lambda: play(now, REPOSITORY, "changed=0 ")),
            "no change, 0.2.0": (None, lambda: play(released, old_root, "changed=0 ")),
        }
        seconds = defaultdict(list)
        try:
            for _ in range(1 + ROUNDS):
                for name, (edited, run) in cases.items():
                    if edited:
                        edit(edited / "workspace")
                    began = time.monotonic()
                    run()
                    seconds[name].append(time.monotonic() - began)
        finally:
            by_hand(floor, [*bazel, "shutdown"])
            play(now, REPOSITORY, "Build", playbook="playbooks/build-cancel.yml")
    medians = {name: median(times[1:]) for name, times in seconds.items()}
    for name, times in seconds.items():
        print(f"{name}: {medians[name]:.1f} s ({min(times[1:]):.1f} to {max(times[1:]):.1f})")
    print(f"an edit, now / the floor: {medians['an edit, now'] / medians['an edit, the floor']:.2f}")
    print(f"no change, now / 0.2.0: {medians['no change, now'] / medians['no change, 0.2.0']:.2f}")


if __name__ == "__main__":
    main()
