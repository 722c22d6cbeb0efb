"""What every request does: parse keywords into groups of options, and refuse the others."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self, get_type_hints, override

from nbsql.errors import UsageError, not_found
from nbsql.options import (
    Options,
)

VERBS: list[type[Request]] = []  # in the order in which they are defined


class Request:
    """A field holds a group of options or, if typed Any, the keyword of its name as it came."""

    verb: ClassVar[str]
    is_command: ClassVar[bool] = True  # and not only a function in Python
    refused: ClassVar[Mapping[str, str]] = {}  # options of its groups that it cannot take, and why

    given: frozenset[str]  # the names of the options that were not left out

    @override
    def __init_subclass__(cls) -> None:
        if "verb" in vars(cls):
            VERBS.append(cls)

    @classmethod
    def parse(cls, keywords: Mapping[str, Any]) -> Self:
        """Refuses any option that does not apply. One that is None counts as left out."""
        own = cls.option_names()
        for name, value in keywords.items():
            if name not in own and (value is not None or not verbs_that_take(name)):
                raise cls.refusal(name)

        request = cls()
        request.given = frozenset(name for name, value in keywords.items() if value is not None)
        rest = dict(keywords)
        for name in cls.plain_names():
            setattr(request, name, rest.pop(name, None))
        for name, group in cls.groups().items():
            setattr(request, name, group.take(rest))
        request.check()
        return request

    @classmethod
    def groups(cls) -> dict[str, type[Options]]:
        return {
            name: kind
            for name, kind in get_type_hints(cls).items()
            if isinstance(kind, type) and issubclass(kind, Options)
        }

    @classmethod
    def plain_names(cls) -> list[str]:
        return [name for name, kind in get_type_hints(cls).items() if kind is Any]

    @classmethod
    def option_names(cls) -> set[str]:
        names = set(cls.plain_names())
        for group in cls.groups().values():
            names.update(group.names())
        return names - cls.refused.keys()

    @classmethod
    def refusal(cls, name: str) -> UsageError:
        """The error for an option that this verb does not take."""
        if name in cls.refused:
            return UsageError(cls.refused[name])
        verbs = verbs_that_take(name)
        if not verbs:
            return UsageError(str(not_found("option", name, sorted(cls.option_names()))))
        return UsageError(f"The option {name!r} belongs to {joined(verbs)}, not to {cls.verb}.")

    def check(self) -> None:
        """Checks the rules that span groups."""


def verbs_that_take(name: str) -> list[str]:
    """Commands only, and scripts only for an option that is theirs alone."""
    verbs = [each.verb for each in VERBS if each.is_command and name in each.option_names()]
    return [verb for verb in verbs if not verb.startswith("emit ")] or verbs


def joined(words: list[str]) -> str:
    if len(words) == 1:
        return words[0]
    return f"{', '.join(words[:-1])} and {words[-1]}"
