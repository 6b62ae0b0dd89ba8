"""The role tf_ec2's one step: from the settings, and from what earlier plays have seen, to a call of tf_ec2."""

from __future__ import annotations

from typing import Any, ClassVar

from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.keys import Key, choose_key
from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.schema import Settings
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.secrets import without_secrets
from ansible_collections.headroom.tensorflow.plugins.plugin_utils import ssh
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.action import Action, Result, show
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.artifacts import artifacts_folder, earlier_work
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.aws import configured_region
from ansible_collections.headroom.tensorflow.plugins.plugin_utils.variables import settings_of

# Each of these is an option of the module, without its prefix.
_NAMED_ALIKE = (
    *("tf_ec2_name", "tf_ec2_region", "tf_ec2_owner", "tf_ec2_max_hours", "tf_ec2_architecture", "tf_ec2_power_off"),
    *("tf_ec2_lifetime_hours", "tf_ec2_tags", "tf_ec2_user", "tf_ec2_public_address", "tf_ec2_cpu_credits"),
    *("tf_ec2_ssh_from", "tf_ec2_spot", "tf_ec2_ubuntu", "tf_ec2_image", "tf_ec2_subnet", "tf_ec2_volume_gib"),
    "tf_ec2_force",
)
_SSH_VARIABLES = ("ssh_args", "ssh_common_args", "ssh_extra_args", "ssh_private_key_file", "private_key_file")


class ActionModule(Action):
    ARGUMENTS: ClassVar = {"state": {"type": "str", "required": True}, "one_build": {"type": "bool", "default": False}}

    def act(self, args: dict[str, Any]) -> Result:
        state, settings = args["state"], settings_of(self._templar, self.variables)
        self._before = self.variables.get("tf_ec2") or {}  # the result of this playbook's first play
        names = (f"ansible_{name}" for name in _SSH_VARIABLES)
        self._ssh = {name: self._templar.template(self.variables[name]) for name in names if name in self.variables}
        key, no_key = self._key(settings)
        options = {**self._options(settings, args["one_build"], key), **self._seen(settings, state)}
        if state == "listed":
            options.setdefault("region", configured_region() or "us-east-1")
        if state == "launched" and no_key and not self._call("found", options).get("instance"):
            raise no_key
        result = self._call("found" if state == "started" and settings.ec2_force else state, options)
        if result.get("failed"):
            return self._with_what_exists(result, state, options)
        if result["summary"] and not (state == "started" and settings.ec2_force):
            show("localhost", result["summary"])
        if (
            result["instance"]
            and result["instance"]["state"] == "running"
            and state in ("launched", "resized", "started", "found")
        ):
            result["host"] = self._host(result, settings, key)
        return result

    def _call(self, state: str, options: dict[str, Any]) -> Result:
        arguments = {**options, "state": state}
        return dict(self._execute_module("headroom.tensorflow.tf_ec2", arguments, task_vars=self.variables))

    def _key(self, settings: Settings) -> tuple[Key, Refusal | None]:
        """Only a launch needs one."""
        private_file = ssh.users_setting("private_key_file", self._ssh)
        try:
            return choose_key(settings.ec2_public_key, private_file, ssh.users_options(self._ssh)), None
        except Refusal as refusal:
            return Key("", private_file), refusal

    def _options(self, settings: Settings, one_build: bool, key: Key) -> dict[str, Any]:
        jump = ssh.users_setting("ssh_common_args", self._ssh)
        options = {
            **{name.removeprefix("tf_ec2_"): getattr(settings, name.removeprefix("tf_")) for name in _NAMED_ALIKE},
            "type": settings.ec2_type or ("auto" if one_build else None),
            "purpose": "one_build" if one_build else "builder",
            "idle_minutes": settings.ec2_idle_minutes if "tf_ec2_idle_minutes" in settings.given else None,
            "public_key": key.public,
            "plan": {**without_secrets(settings), "earlier_cpu_hours": earlier_work(settings)},
            "artifacts": str(artifacts_folder(settings)),
            "command_options": [
                *([f"--private-key={key.private_file}"] if key.private_file else []),
                *([f"--ssh-common-args={jump}"] if jump else []),
            ],
        }
        return {name: value for name, value in options.items() if value not in (None, "")}

    def _seen(self, settings: Settings, state: str) -> dict[str, Any]:
        """What the plays on the builder have found."""
        is_known = settings.ec2_name in self.variables["groups"]["all"]
        builder = self.variables["hostvars"][settings.ec2_name] if is_known else {}
        if state == "timed":
            timers = builder["tf_ec2_instance"]["new_timers"]
            return {"power_off": True, **timers} if timers["idle_minutes"] else {"power_off": False}
        survey, launched = builder.get("tf_ec2_survey") or {}, self._before.get("launched", False)
        reached = "rc" in (builder.get("__tf_ec2_cloud_init") or {})
        seen = {name: survey[name] for name in ("builds", "running_seconds") if name in survey}
        if state == "found" and launched and not reached:  # Nothing is on it, and nothing could look.
            seen["force"] = True
        return {
            **seen,
            "just_launched": launched,
            "reached": reached,
            "verified": builder.get("__tf_ec2_delivered", False),
        }

    def _with_what_exists(self, failure: Result, state: str, options: dict[str, Any]) -> Result:
        if state == "terminated" and self._before.get("changed") and "billing" in failure:  # We have started it.
            stopped = self._call("stopped", {**options, "force": True})
            if not stopped.get("failed"):
                return {**failure, "msg": failure["msg"].replace(failure["billing"], stopped["summary"])}
        if "billing" in failure or not self._before.get("billing"):
            return failure
        last_seen = f"AWS cannot be asked what exists now. When it last answered, {self._before['billing']}"
        return {**failure, "reason": failure.get("reason", "aws_error"), "msg": f"{failure.get('msg')}\n{last_seen}"}

    def _host(self, result: Result, settings: Settings, key: Key) -> dict[str, Any]:
        tags = {"headroom:user": settings.ec2_user, **result["instance"]["tags"]}
        host = ssh.builder_variables({**result["instance"], "tags": tags}, result["region"], self._ssh)
        host["tf_ec2_instance"]["new_timers"] = result["new_timers"]
        return {**host, "private_key_file": key.private_file}
