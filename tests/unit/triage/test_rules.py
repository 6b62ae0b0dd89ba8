import re
import subprocess
from pathlib import Path

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.triage.causes import CAUSES
from ansible_collections.headroom.tensorflow.plugins.module_utils.triage.phrases import Phrase, spellings
from ansible_collections.headroom.tensorflow.plugins.module_utils.triage.rules import RULES
from ansible_collections.headroom.tensorflow.plugins.module_utils.triage.table import TABLE
from tests.lab import REPOSITORY
from tests.unit.triage.support import FAILED, KILLED, PASSED, STARTED, TYPO, triage

WORDINGS = dict(case.split("\n", 1) for case in Path(__file__).with_name("wordings.txt").read_text().split("\n== ")[1:])


@pytest.mark.parametrize("name", WORDINGS)
@pytest.mark.parametrize("stamp", ["", "2026-03-01T10:00:00.1234567Z ", "[10:00:00] ", "#12 481.3 "])
def test_wording(tmp_path: Path, name: str, stamp: str) -> None:
    log = "".join(stamp + line for line in WORDINGS[name].splitlines(keepends=True))
    assert triage(tmp_path, log).cause == name.partition(":")[0]


def test_every_cause_has_a_rule_a_wording_and_its_place_in_the_manual() -> None:
    of_logs = set(CAUSES) - {"test_failed", "wrong_output"}
    assert {rule.cause for rule in RULES} == {name.partition(":")[0] for name in WORDINGS} == of_logs
    assert [name for name in CAUSES if f"`{name}`" not in (REPOSITORY / "docs/diagnosis.md").read_text()] == []


def test_the_whole_table_is_read() -> None:
    assert sum(len(rule.remedies) for rule in RULES) == TABLE.count("\n->")
    texts = [text for rule in RULES for text in (*rule.remedies, *(each.text for each in rule.says.wanted))]
    assert [text for text in texts if re.search(r"\$[A-Z]{2}|[{}]", text)] == []


def test_a_remedy_names_only_what_each_of_its_phrases_captures() -> None:
    for rule in RULES:
        named = set(re.findall(r"<(\w+)[:>]", " ".join(rule.remedies))) - {"rest", "size_t"}
        for phrase in rule.says.wanted:
            assert named <= set(re.findall(r"<(\w+)", phrase.text)), phrase.text


@pytest.mark.parametrize(
    "line",
    [
        "ERROR: /w/cuda/download/BUILD:1:1: Executing genrule //gpu/cuda:gen failed: (Exit 1)",
        "Error: bad value for --config=cuda",
        "ImportError: dlopen: cannot load any more object with static TLS",
        "stage: error: the storage pool has too little room",
    ],
)
def test_no_cause_is_guessed_from_a_word(tmp_path: Path, line: str) -> None:
    diagnosis = triage(tmp_path, line)
    assert (diagnosis.cause, diagnosis.evidence) == ("unknown", (line,))


def test_an_unknown_failure_shows_its_target_and_what_that_printed(tmp_path: Path) -> None:
    action = "ERROR: /w/BUILD:1:1: Executing genrule //:table failed: (Exit 2): bash failed: error executing command"
    command = "  (cd /o/execroot && \\\n  exec env - \\\n  /bin/bash -c 'tools/table.sh')\n# Configuration: 1f\n"
    assert triage(tmp_path, f"{action}\n{command}row 7 is odd\n{FAILED}").evidence == (action, "row 7 is odd")


def test_our_own_lines_are_no_evidence(tmp_path: Path) -> None:
    ours = "$ make 'TITLE=No space left on device'\nheadroom: Started again to free memory: Killed\n"
    assert triage(tmp_path, ours + TYPO).cause == "compile_error"


def test_a_flood_of_survived_trouble_hides_nothing(tmp_path: Path) -> None:
    flood = "".join(f"2026-03-01 10:00:00.{n}: W tensorflow/a.cc:1] failed to reach the proxy\n" for n in range(20_000))
    assert triage(tmp_path, flood).cause == "none"
    assert triage(tmp_path, f"{flood}Failed to start NCCL\n{flood}").evidence == ("Failed to start NCCL",)


def test_only_a_kill_record_confirms_memory(tmp_path: Path) -> None:
    memory = [name for name in WORDINGS if name.startswith("out_of_memory")]
    confirmed = [name for name in memory if triage(tmp_path, WORDINGS[name]).confidence == "confirmed"]
    assert confirmed == [
        f"out_of_memory: {name}"
        for name in ("a pasted kernel record", "a host named for its GPU", "kill record, of memory")
    ]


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
    assert (Phrase(phrase).captures(matches), Phrase(phrase).captures(misses)) == ({}, None)


def test_choices_multiply() -> None:
    assert spellings("{a|b}-{|c}") == ["a-", "a-c", "b-", "b-c"]
    assert spellings("{a|b{c|d}}") == ["a", "bc", "bd"]
