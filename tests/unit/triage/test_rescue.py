"""The ending of a failed playbook, through ansible-playbook on this machine."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

from ansible_collections.headroom.tensorflow.plugins.filter.failure import failure

REPOSITORY = Path(__file__).resolve().parents[3]


def playbook(path: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    variables = json.dumps({"tf_become": False, "ansible_python_interpreter": sys.executable})
    command = [Path(sys.executable).with_name("ansible-playbook"), "-i", "localhost,", "-c", "local", "-e", variables]
    return subprocess.run(
        [*command, path, *arguments], cwd=REPOSITORY, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )


def test_a_failure_in_check_mode_ends_with_its_text_as_text(tmp_path: Path) -> None:
    script = tmp_path / "fail.sh"
    script.write_text("echo 'a.cc:1:2: error: stray {{ 6 * 7 }}' >&2; exit 1")
    task = {"name": "Compile", "command": f"sh {script}", "check_mode": False}
    rescue = {"include_role": {"name": "headroom.tensorflow.tf_diagnose", "tasks_from": "rescue"}}
    path = tmp_path / "play.yml"
    path.write_text(
        json.dumps([{"hosts": "all", "gather_facts": False, "tasks": [{"block": [task], "rescue": [rescue]}]}])
    )
    done = playbook(path, "--check")
    assert done.returncode == 2
    assert "  Evidence: a.cc:1:2: error: stray {{ 6 * 7 }}\n" in done.stdout
    assert "Stopped at 'Compile'" in done.stdout


def test_diagnose_names_a_log_that_is_not_there() -> None:
    done = playbook(Path("playbooks/diagnose.yml"), "-e", "tf_log=/absent.log", "-e", "tf_hosts=localhost")
    assert done.returncode == 2
    assert "Cannot read /absent.log" in done.stdout


@pytest.mark.parametrize(
    ("result", "task", "summary"),
    [
        ({"msg": "Nothing was changed.", "reason": "foreign_file"}, {}, "Nothing was changed."),
        ({"msg": "Set tf_python."}, {"action": "ansible.builtin.assert"}, "Set tf_python."),
        ({"msg": "failed", "summary": "Cause: known", "reason": "x"}, {}, "Cause: known"),
        ({"results": [{"msg": "fine"}, {"failed": True, "msg": "Second.", "reason": "x"}]}, {}, "Second."),
        ({"msg": "hunter2"}, {"no_log": True}, "The task's output is hidden by no_log."),
    ],
)
def test_what_needs_no_triage_is_shown_as_it_is(result: dict[str, Any], task: dict[str, Any], summary: str) -> None:
    assert failure(result, task) == {"summary": summary, "output": "", "lead": ""}


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        ({"msg": "MODULE FAILURE", "module_stderr": "", "rc": 137}, "out_of_memory"),
        ({"msg": "non-zero return code", "rc": -4}, "illegal_instruction"),
        ({"msg": "Request failed", "response": "HTTP Error 404: Not Found"}, "download"),
        ({"msg": "failed", "results": ["a"], "stdout": "text\n" * 50_000 + "No space left on device"}, "disk_full"),
        ({"msg": "Destination /w does not exist"}, "unknown"),
        ({}, "unknown"),
    ],
)
def test_other_failures_have_a_diagnosis_even_if_the_host_is_gone(result: dict[str, Any], cause: str) -> None:
    read = failure(result, {})
    assert f"({cause}, " in read["summary"]
    assert 0 < len(read["output"]) < 40_000


def test_the_rules_never_read_our_own_message() -> None:
    read = failure({"msg": "No space left on device is our text.", "reason": "x", "stderr": "odd"}, {})
    assert (read["output"], read["lead"]) == ("odd", "No space left on device is our text.\n")


def test_credentials_do_not_travel_back_to_the_hosts_syslog() -> None:
    assert failure({"msg": "https://me:hunter2@example.org"}, {})["output"] == "https://***@example.org"
