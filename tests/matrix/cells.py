"""From axes.yml to the cells to run."""

from dataclasses import dataclass
from itertools import combinations, product
from pathlib import Path

import yaml

AXES = yaml.safe_load(Path(__file__).with_name("axes.yml").read_text())


@dataclass(frozen=True)
class Cell:
    ansible_core: str
    python: str
    bazel: str
    os: str

    def __str__(self):
        return f"core{self.ansible_core}-py{self.python}-bazel{self.bazel}-{self.os}"

    @property
    def controller_python(self):
        return AXES["ansible_core"][self.ansible_core]["controller"]

    @property
    def runs_modules_on_its_python(self):
        oldest, newest = map(_numbers, AXES["ansible_core"][self.ansible_core]["targets"])
        return oldest <= _numbers(self.python) <= newest


def choose_cells(can_get_os):
    """Every pair among the systems at hand, then the further cells that the other systems would take."""
    axes = [list(AXES[name]) for name in ("ansible_core", "python", "bazel")]
    at_hand = pairwise([*axes, list(filter(can_get_os, AXES["os"]))])
    return [Cell(*row) for row in pairwise([*axes, AXES["os"]], at_hand)]


def pairwise(axes, start=()):
    """Add to `start`, each time, the row that brings the most new pairs, until all have met."""
    rows, candidates = list(start), list(product(*axes))
    unmet = set().union(*map(pairs, candidates)).difference(*map(pairs, rows))
    while unmet:
        rows.append(max(candidates, key=lambda row: len(pairs(row) & unmet)))
        unmet -= pairs(rows[-1])
    return rows


def pairs(row):
    return set(combinations(enumerate(row), 2))


def _numbers(version):
    return tuple(map(int, version.split(".")))
