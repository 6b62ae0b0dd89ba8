"""How settings are declared. An instance of a group has the typed value of each of its settings as an attribute."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar, Mapping

from .kinds import Kind


@dataclass(frozen=True)
class Declaration:
    kind: Kind
    default: Any  # as a user would type it; None is decided where the setting is used
    meaning: str
    affects_result: bool


def setting(kind: Kind, default: Any, meaning: str, affects_result: bool = False) -> Any:
    return Declaration(kind, default, meaning, affects_result)


class Group:
    """Settings that belong to one role, and to one section of the variables page."""

    role: ClassVar[str]
    topic: ClassVar[str]

    def __init_subclass__(cls, role: str = "", topic: str = "") -> None:
        cls.role, cls.topic = role, topic

    def __init__(self, values: Mapping[str, Any], given: Mapping[str, Any]) -> None:
        vars(self).update(values)
        self.given = dict(given)  # the variables that the user set, as they were typed

    @classmethod
    def declarations(cls) -> dict[str, Declaration]:
        """By the name of the variable."""
        members = (member for group in cls.__mro__ for member in vars(group).items())
        return {f"tf_{name}": member for name, member in members if isinstance(member, Declaration)}
