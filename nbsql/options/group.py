"""A group of options is a dataclass. Each field is a keyword in Python and a flag in the shell."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from nbsql.options.parsing import flag_of, require


def option(help: str, default: Any = None, **facts: Any) -> Any:
    """A field that the command line turns into a flag."""
    return field(default=default, metadata={"help": help, **facts})


@dataclass(frozen=True)
class Options:
    @classmethod
    def names(cls) -> list[str]:
        return [each.name for each in fields(cls)]

    @classmethod
    def take(cls, keywords: Mapping[str, Any]) -> Self:
        """This group's options among `keywords`. One that is None was left out."""
        own = {}
        for each in fields(cls):
            value = keywords.get(each.name)
            if value is None:
                continue
            choices = each.metadata.get("choices")
            if choices:
                flag = flag_of(each.name)
                require(value in choices, f"{flag} is one of {', '.join(choices)}, not {value!r}.")
            # NumPy's scalars and arrays become Python's own.
            own[each.name] = value.tolist() if hasattr(value, "tolist") else value
        return cls(**own)
