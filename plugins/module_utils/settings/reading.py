"""From variables as people type them to one typed request. Every mistake is found here, and all are told together."""

from __future__ import annotations

from typing import Any, Mapping, Sequence

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ..errors import Refusal
from ..redaction import redact
from ..remote import Remote
from ..tensorflow.releases import normalise_ref
from .declaration import Declaration
from .kinds import mistake
from .schema import Settings
from .secrets import unsafe_secrets

DECLARED = Settings.declarations()
_WANTED = {
    "bool": "true or false",
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "list": "a list",
    "dict": "a mapping of names to values",
    "raw": "one value",
}


def read_settings(variables: Mapping[str, Any], earlier_mistakes: Sequence[Refusal] = ()) -> Settings:
    """Variables that are not ours are passed over."""
    given = {name: variables[name] for name in DECLARED if not _is_unset(DECLARED[name], variables.get(name))}
    values: dict[str, Any] = {}
    mistakes = list(earlier_mistakes)
    for name, declared in DECLARED.items():
        values[name[3:]] = _default(declared, values)
        try:
            if name in given:
                values[name[3:]] = _parse(declared, given[name])
        except Refusal as refusal:
            mistakes.append(Refusal(refusal.reason, f"{name} {refusal}"))
    try:
        values["source_ref"] = normalise_ref(values["source_ref"], values["recipe"])
    except Refusal as refusal:
        mistakes.append(refusal)
    settings = Settings(values, given)
    try:
        remote_of(settings)
    except Refusal as refusal:
        mistakes.append(refusal)
    if mistakes := [*mistakes, *unsafe_secrets(settings)]:
        raise Refusal(
            mistakes[0].reason, "\n".join([*(redact(str(each)) for each in mistakes), "Nothing was changed."])
        )
    return settings


def remote_of(settings: Settings) -> Remote:
    return Remote.checked(
        cache=settings.remote_cache,
        executor=settings.remote_executor,
        instance=settings.remote_instance,
        upload=settings.remote_upload,
        properties=settings.remote_properties,
        jobs=settings.remote_jobs,
    )


def _is_unset(declared: Declaration, value: Any) -> bool:
    """An empty text is a value only for a text or a list."""
    return value is None or (value == "" and declared.kind.type not in ("str", "list"))


def _default(declared: Declaration, values: Mapping[str, Any]) -> Any:
    default = declared.default
    if isinstance(default, str) and "{{" in default:
        return default.replace("{{ tf_work_dir }}", values["work_dir"])
    return None if default is None else declared.kind.parse(default)


def _parse(declared: Declaration, value: Any) -> Any:
    kind = declared.kind
    if kind.split and isinstance(value, str):
        value = kind.split(value)
    if value == "" and not kind.may_be_empty:
        raise mistake(f"is empty. Give it a value, or leave it out to get {declared.default}.")
    checked = ArgumentSpecValidator({"value": {"type": kind.type, **kind.spec}}).validate({"value": value})
    # The validator would turn a list into text, and take a mapping for a list.
    has_wrong_shape = isinstance(value, dict if kind.type != "dict" else ()) or (
        kind.type == "str" and isinstance(value, list)
    )
    if checked.error_messages and "options" in kind.spec:
        raise mistake(f"has an item that is not usable: {checked.error_messages[0]}")
    if checked.error_messages or has_wrong_shape:
        wanted = (
            f"one of {', '.join(filter(None, kind.spec['choices']))}" if "choices" in kind.spec else _WANTED[kind.type]
        )
        shown = "" if kind.is_secret or has_wrong_shape else f", and is {str(value)[:60]!r}"
        raise mistake(f"must be {wanted}{shown}.")
    return kind.parse(checked.validated_parameters["value"])
