"""Our SSH options, added to the user's own. Where both set one, the user's wins."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ansible import context
from ansible.constants import config
from ansible.plugins.loader import connection_loader

_KEEP_ALIVE = {"ServerAliveInterval": "15", "ServerAliveCountMax": "8"}
_OPTION_LISTS = ("ssh_args", "ssh_common_args", "ssh_extra_args")


def keep_alive(connection: Any) -> None:
    """By itself, ssh waits about two hours on a connection that has died."""
    if connection.transport == "ssh":
        own = " ".join(connection.get_option(name) or "" for name in _OPTION_LISTS)
        connection.set_option("ssh_args", f"{connection.get_option('ssh_args') or ''} {_beside(own, _KEEP_ALIVE)}")


def users_setting(name: str, variables: Mapping[str, Any]) -> str:
    """From a variable, the command line, the environment or ansible.cfg."""
    connection_loader.get("ssh", class_only=True)  # That makes its settings known.
    typed = context.CLIARGS.get(name)
    value, origin = config.get_config_value_and_origin(
        name, plugin_type="connection", plugin_name="ssh", variables=variables
    )
    return str((value if str(origin).startswith("var") else typed or value) or "")


def users_options(variables: Mapping[str, Any]) -> str:
    return " ".join(users_setting(name, variables) for name in _OPTION_LISTS)


def builder_variables(instance: Mapping[str, Any], region: str, variables: Mapping[str, Any]) -> dict[str, Any]:
    """A builder's host variables. Its host key is filed under its ID, since its address changes with every start."""
    ours = _beside(users_options(variables), {"StrictHostKeyChecking": "accept-new", "HostKeyAlias": instance["id"]})
    return {
        "ansible_host": instance["address"],
        "ansible_user": instance["tags"].get("headroom:user", "ubuntu"),
        # Both carry ours, since -e may replace either.
        **{f"ansible_{name}": f"{users_setting(name, variables)} {ours}" for name in _OPTION_LISTS[:2]},
        "tf_ec2_instance": {"id": instance["id"], "region": region},
    }


def _beside(own: str, options: Mapping[str, str]) -> str:
    return " ".join(f"-o {name}={value}" for name, value in options.items() if name.lower() not in own.lower())
