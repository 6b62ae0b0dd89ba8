"""The controller waits for a host that is away, but not for a module that keeps crashing."""

from types import SimpleNamespace

import pytest
from ansible.errors import AnsibleConnectionFailure

from ansible_collections.headroom.tensorflow.plugins.plugin_utils import host

CRASH = {"failed": True, "msg": "MODULE FAILURE", "module_stderr": "Traceback"}
AWAY = AnsibleConnectionFailure("no route")
RUNNING = {"status": "running"}


@pytest.mark.parametrize(
    ("answers", "result"),
    [
        ([AWAY] * 20 + [RUNNING], RUNNING),
        ([CRASH, CRASH, AWAY, AWAY, CRASH, RUNNING], RUNNING),  # as in a reboot
        ([CRASH] * 3 + [RUNNING], CRASH),
    ],
)
def test_what_the_controller_settles_for(monkeypatch, answers, result):
    def call():
        answer = next(upcoming)
        if answer is AWAY:
            raise answer
        return answer

    upcoming = iter(answers)
    action = SimpleNamespace(
        _task=SimpleNamespace(check_mode=False),
        _connection=SimpleNamespace(transport="local", _shell=SimpleNamespace()),
        variables={"inventory_hostname": "host"},
    )
    monkeypatch.setattr(host, "RECONNECT_PAUSE_SECONDS", 0)
    assert host.Host(action, settings=None).call_with_reconnect(call) == result
