import inspect
import subprocess
from operator import attrgetter
from pathlib import Path

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.triage import symptoms
from ansible_collections.headroom.tensorflow.plugins.module_utils.triage.causes import CAUSES
from ansible_collections.headroom.tensorflow.plugins.module_utils.triage.phrases import Phrase, spellings
from ansible_collections.headroom.tensorflow.plugins.module_utils.triage.rules import RULES
from ansible_collections.headroom.tensorflow.plugins.module_utils.triage.scan import scan
from ansible_collections.headroom.tensorflow.plugins.module_utils.triage.symptoms.rule import Rule
from tests.unit.triage import symptom_table
from tests.unit.triage.support import FAILED, KILLED, PASSED, STARTED, TYPO, triage

WORDINGS = dict(case.split("\n", 1) for case in Path(__file__).with_name("wordings.txt").read_text().split("\n== ")[1:])


@pytest.mark.parametrize("name", WORDINGS)
@pytest.mark.parametrize("stamp", ["", "2026-03-01T10:00:00.1234567Z ", "[10:00:00] ", "#12 481.3 "])
def test_wording(tmp_path: Path, name: str, stamp: str) -> None:
    log = "".join(stamp + line for line in WORDINGS[name].splitlines(keepends=True))
    assert triage(tmp_path, log).cause == name.partition(":")[0]


EXAMPLES = dict(case.split("\n", 1) for case in Path(__file__).with_name("examples.txt").read_text().split("\n== ")[1:])


def rule_named(name):
    return attrgetter(name)(symptoms)


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_rule_decides_its_example(name):
    assert scan([EXAMPLES[name].encode()]).matched[:1] == [rule_named(name)]


def test_every_rule_has_an_example_and_one_place_in_the_order():
    files = [file for file in vars(symptoms).values() if inspect.ismodule(file)]
    written = {rule for file in files for rule in vars(file).values() if isinstance(rule, Rule)}
    assert set(map(rule_named, EXAMPLES)) == written == set(RULES)
    assert len(RULES) == len(written)


def test_every_cause_has_a_rule_and_a_wording() -> None:
    assert {rule.cause for rule in RULES} | {"none"} == {name.partition(":")[0] for name in WORDINGS} == set(CAUSES)


def test_only_a_kill_record_confirms_memory(tmp_path: Path) -> None:
    memory = [name for name in WORDINGS if name.startswith("out_of_memory")]
    confirmed = [name for name in memory if triage(tmp_path, WORDINGS[name]).confidence == "confirmed"]
    assert confirmed == ["out_of_memory: a pasted kernel record", "out_of_memory: a host named for its GPU"]


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        (STARTED + KILLED + FAILED + STARTED + PASSED, "none"),
        (STARTED + KILLED + FAILED + STARTED + TYPO + FAILED, "compile_error"),
        (STARTED + PASSED + "Illegal instruction\n", "illegal_instruction"),
        (STARTED + KILLED + FAILED + FAILED + "make: *** [all] Error 1\n", "out_of_memory"),
        (STARTED + KILLED + FAILED + "Successfully installed wheel-0.45\n", "out_of_memory"),
    ],
)
def test_the_last_run_decides(tmp_path: Path, log: str, cause: str) -> None:
    assert triage(tmp_path, log).cause == cause


def test_evidence_is_the_first_error_and_the_action_that_failed(tmp_path: Path) -> None:
    action = "ERROR: /w/BUILD:1:1: Compiling ops/typo.cc failed: (Exit 1)"
    log = f"{action}\n{TYPO}ops/typo.cc:8:1: error: expected ';'\n{FAILED}"
    assert triage(tmp_path, log).evidence == (TYPO.strip(), action)


@pytest.mark.parametrize(
    "traceback",
    [
        "KeyError                    Traceback (most recent call last)\nCell In[3], line 1\n",
        "Traceback (most recent call last):\n" + '  File "a.py", line 1, in f\n    f()\n' * 100,
    ],
    ids=["notebook", "long"],
)
def test_evidence_is_the_exception_and_not_its_heading(tmp_path, traceback):
    assert triage(tmp_path, f"{traceback}KeyError: 'label'\n").evidence == ("KeyError: 'label'",)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("echo 'int f(); int main() { f(); }' | g++ -xc++ -", "compile_error"),
        ("echo 'int main() {}' | g++ -xc++ -S - -o - >/dev/full", "disk_full"),
        ("ulimit -v 300000; python3 -c 'bytes(10**10)'", "out_of_memory"),
        ("echo 'int main() {}' | g++ -xc++ -march=none -", "compile_error"),
        ("echo 'int f(), g = f();' | g++ -xc++ -shared -fPIC -o m.so -; python3 -c 'import m'", "abi_mismatch"),
        ("echo 'int main(int n, char**) { return 1 / --n; }' | g++ -xc++ -fsanitize=undefined -; ./a.out", "unknown"),
        ("ulimit -c 0; sh -c 'kill -ILL $$'; exit", "illegal_instruction"),
        ("""echo 'int f() { "No space left on device"; }' | g++ -xc++ -c -Wall -""", "none"),
    ],
)  # fmt: skip
def test_real_tools(tmp_path: Path, script: str, cause: str) -> None:
    log = subprocess.run(["bash", "-c", script], cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
    assert triage(tmp_path, log).cause == cause, log


@pytest.mark.parametrize(
    ("phrase", "matches", "misses"),
    [
        ("killed", "was KILLED.", "skilled"),
        ("signal 9", "signal 9 [", "signal 90"),
        ("^[# / #]", "[1,200 / 3] x", "x [1 / 3]"),
        ("of % bytes", "of 1000000000000 bytes", "of 999999999999 bytes"),
        ("*error: ", "KeyError: 1", "errors: 1"),
        ("a * b$", "a, a x b", "b a x b."),
    ],
)
def test_notation(phrase: str, matches: str, misses: str) -> None:
    assert Phrase(phrase).is_in(matches)
    assert not Phrase(phrase).is_in(misses)


def test_choices_multiply() -> None:
    assert spellings("{a|b}-{|c}") == ["a-", "a-c", "b-", "b-c"]


def test_the_documented_table_is_current() -> None:
    page = symptom_table.PAGE.read_text()
    assert symptom_table.refreshed(page) == page, (
        "Run: PYTHONPATH=playbooks/collections python -m tests.unit.triage.symptom_table"
    )
