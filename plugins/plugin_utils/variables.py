"""The settings, from a task's variables. Only the controller sees a misspelt name, or what -e did to a value."""

from __future__ import annotations

import difflib
import json
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ansible import context
from ansible.errors import AnsibleError
from ansible.module_utils.parsing.convert_bool import boolean
from ansible.parsing.splitter import split_args

from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.reading import DECLARED, read_settings
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.schema import Settings
from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.secrets import holds_secret

_CLOSENESS = 0.85
# The playbooks' own: a choice of hosts, results, and what one play tells the next.
_NOT_SETTINGS = {"tf_hosts", "tf_builders", "tf_facts", "tf_plan", "tf_outcome", "tf_diagnosis", "tf_diagnose_request"}
_NOT_SETTINGS |= {"tf_ec2_state", "tf_ec2_instance"}


def settings_of(templar: Any, variables: Mapping[str, Any], checks_typing: bool = False) -> Settings:
    values, mistakes = {}, []
    for name in DECLARED.keys() & variables.keys():
        if variables[name] == DECLARED[name].default:  # As the role's defaults have it.
            continue
        try:
            # Through JSON, a vault's text is decrypted, and a date becomes text.
            values[name] = json.loads(json.dumps(templar.template(variables[name]), default=str))
        except AnsibleError as error:
            undefined = re.search(r"'\w+' is undefined", str(error))
            mistakes.append(
                Refusal(
                    "invalid_variable", f"{name} has a template that fails{f': {undefined[0]}' if undefined else ''}."
                )
            )
    if checks_typing:
        mistakes += split_values(context.CLIARGS.get("extra_vars") or ())
        if boolean(values.get("tf_check_spelling") is None or values["tf_check_spelling"], strict=False):
            mistakes += misspelt_names(variables)
    return read_settings(values, mistakes)


def misspelt_names(variables: Mapping[str, Any]) -> Iterator[Refusal]:
    """A name that nearly spells a setting. One that is registered, or that a template uses, is the user's own."""
    unknown = [name for name in variables if re.match("tf[_-]", name) and name not in {*DECLARED, *_NOT_SETTINGS}]
    for name in sorted(unknown):
        meant = difflib.get_close_matches(name.lower(), [*DECLARED, "tf_hosts"], n=1, cutoff=_CLOSENESS)
        if meant and not _is_users_own(name, variables):
            yield Refusal(
                "unknown_variable",
                f"Nothing reads {name}. Did you mean {meant[0]}? If the name is your own, set tf_check_spelling to "
                "false.",
            )


def _is_users_own(name: str, variables: Mapping[str, Any]) -> bool:
    is_registered = isinstance(variables[name], Mapping) and "changed" in variables[name]
    others = " ".join(str(variables[other]) for other in variables if other.startswith("tf_") and other != name)
    return is_registered or re.search(rf"{{{{[^}}]*\b{re.escape(name)}\b", others) is not None


def split_values(arguments: Iterable[str]) -> Iterator[Refusal]:
    """Ansible cuts -e NAME=VALUE at each space, and makes more variables of the pieces."""
    for argument in arguments:
        pieces: dict[str, list[str]] = {}
        name = ""
        for word in () if argument.lstrip().startswith(("@", "{", "[")) else split_args(argument):
            start = re.match(r"([A-Za-z_]\w*)=(?!=)(.*)", word, re.DOTALL)
            if start and not _continues_value(name, start[1]):
                name, word = start[1], start[2]
            pieces.setdefault(name, []).append(word)
        for name, words in pieces.items():
            if name in DECLARED and len(words) > 1:
                value = " ".join(words)
                shown = "..." if DECLARED[name].kind.is_secret or holds_secret(value) else value
                yield Refusal(
                    "split_value",
                    f"Ansible cut the value of {name} at its first space. Write it like this: "
                    f"-e {shlex.quote(json.dumps({name: shown}))}",
                )


def _continues_value(variable: str, name: str) -> bool:
    """NAME=VALUE is how a mapping and a command's environment are typed."""
    kind = DECLARED[variable].kind.type if variable in DECLARED else ""
    return kind in ("dict", "list") and name.isupper()
