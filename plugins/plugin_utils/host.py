"""The controller's line to one host: calling steps, sending and fetching files, and riding out a lost connection."""

from __future__ import annotations

import hashlib
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleConnectionFailure
from ansible.utils.display import Display

from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.schema import Settings
from ansible_collections.headroom.tensorflow.plugins.module_utils.spelling import for_the_user
from ansible_collections.headroom.tensorflow.plugins.module_utils.steps.call import seal
from ansible_collections.headroom.tensorflow.plugins.module_utils.waiting import wait_until
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.action import Result, show
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.ssh import keep_alive

# A module is also killed when its host shuts down. One that fails more often than this in a row has crashed.
MOST_CRASHES = 2
RECONNECT_PAUSE_SECONDS = 5
_LOST = (
    "The host stopped answering. If it is up, the build goes on; if it was stopped, the build resumes when it boots. "
    "Run the playbook again to attach."
)


class Host:
    def __init__(self, action: Any, settings: Settings, user: str | None = None) -> None:
        """With `user`, the task may run as root, and the steps run as that user."""
        self.settings, self.user, self.is_check = settings, user, bool(action._task.check_mode)
        self.name: str = action.variables["inventory_hostname"]
        self.reconnect_timeout = 900
        self.moved: Result = {}  # the `address` of an EC2 instance that has got a new one
        self._action, self._scratch = action, tempfile.TemporaryDirectory()
        self.scratch = Path(self._scratch.name)
        self._offers: dict[str, Callable[[], Path]] = {}
        self._sent: dict[str, str] = {}
        keep_alive(action._connection)

    def __enter__(self) -> Host:
        return self

    def __exit__(self, *_: object) -> None:
        self._scratch.cleanup()
        self._action._remove_tmp_path(self._action._connection._shell.tmpdir)

    def call(self, step: str, **options: Any) -> Result:
        while True:
            sealed = seal(self.settings, {**options, "sent": self._sent})
            result = self.module("tf_chain", step=step, sealed=sealed, user=self.user)
            if "send" not in result:
                return result
            self._sent[result["send"]] = self._send(self._offers[result["send"]]())

    def module(self, name: str, **args: Any) -> Result:
        result = dict(
            self._action._execute_module(f"headroom.tensorflow.{name}", args, task_vars=self._action.variables)
        )
        result.pop("invocation", None)
        return result

    def call_with_reconnect(self, call: Callable[[], Result]) -> Result:
        """A call that did not reach the module, or never came back from it, says nothing about the build."""
        answers: list[Result] = []
        errors: list[str] = []

        def has_answered() -> bool:
            try:
                answers.append(call())
                if "status" in answers[-1] or "reason" in answers[-1] or len(answers) > MOST_CRASHES:
                    return True
                errors.append(str(answers[-1].get("msg", "")))
            except AnsibleConnectionFailure as failure:
                answers.clear()
                errors.append(str(failure))
            if len(errors) == 1:
                self.say("the host is not answering; reconnecting")
            self._look_up_address()
            self._action._connection._shell.tmpdir = None  # It may have gone with a reboot.
            return False

        if wait_until(has_answered, self.reconnect_timeout, RECONNECT_PAUSE_SECONDS):
            return answers[-1]
        return {"failed": True, "reason": "lost_contact", "msg": f"{_LOST} The last error: {errors[-1][-300:]}"}

    def _look_up_address(self) -> None:
        """An EC2 instance that was stopped comes back at another address."""
        instance = self._action.variables.get("tf_ec2_instance")
        if not instance:
            return
        # Imported late: boto3 takes longer to load than most runs of this task take in all.
        from ansible_collections.headroom.tensorflow.plugins.plugin_utils.aws import current_address

        address = current_address(instance["id"], instance["region"])
        if address and address != self.moved.get("address", self._action.variables.get("ansible_host")):
            self.say(f"the instance is now at {address}")
            self.moved["address"] = address
            self._action._connection.set_option("host", address)

    def offer(self, kind: str, make_file: Callable[[], Path]) -> None:
        """A large file, which is sent only if a step asks for it."""
        self._offers[kind] = make_file

    def _send(self, file: Path) -> str:
        action = self._action
        folder = action._connection._shell.tmpdir or action._make_tmp_path()
        remote: str = action._connection._shell.join_path(folder, file.name)
        action._transfer_file(str(file), remote)
        action._fixup_perms2([folder, remote])
        return remote

    def fetch(self, source: str | Path, folder: Path) -> Path:
        self._action._connection.fetch_file(str(source), str(folder / Path(source).name))
        return folder / Path(source).name

    def locate(self, name: str, is_right_kind: Callable[[Path], bool], kind: str) -> Path:
        path: Path | None = self._action.locate(name, is_right_kind)
        if path is None:
            raise Refusal("not_found", f"There is no {kind} {name} on the controller. Give its absolute path.")
        return path

    def say(self, text: str) -> None:
        Display().display(f"[{self.name}] {for_the_user(text)}")

    def show(self, text: str) -> None:
        show(self.name, text)


def code_identity() -> str:
    """A supervisor that is still warm is used again only if it runs this very code."""
    files = sorted(Path(__file__).resolve().parents[1].glob("module_utils/**/*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
