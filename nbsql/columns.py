"""Tables and columns as nbsql sees them, whatever the engine."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from nbsql.errors import UsageError, not_found

Kind = Literal["text", "integer", "number", "boolean", "date", "timestamp", "other"]

# How a number is stored, where a plain cast would not give its value. Spans of time count in
# seconds. An empty column has no value at all, so its type says nothing.
Form = Literal["float32", "duration", "time", "money", "empty"]

# In a column of numbers or dates, these mean "no value". Among categories they are categories.
MISSING_MARKS = ("", "?", "-", "na", "n/a", "#n/a", "nan", "null", "none")
TRUE_WORDS = ("true", "t", "yes", "y", "on", "1", "1.0")
FALSE_WORDS = ("false", "f", "no", "n", "off", "0", "0.0")


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    form: Form | None = None
    # The engine does not enforce the kind, so a cell may hold anything (SQLite).
    loose: bool = False
    # Every cell of a loose column has been seen to fit the kind.
    checked: bool = False
    # A hidden twin with the cell as it was typed in a file, returned in this column's place.
    as_typed: str | None = None
    # The engine's own name for it, where the engine cannot tell names such as t and T apart.
    stored_as: str | None = None
    # Its type says that it holds categories, even if they are numbers.
    categorical: bool = False
    # A level of a frame's index, which is only used where an option or the model names it.
    index: bool = False
    # Text that stands for no value.
    missing_marks: tuple[str, ...] = ()
    # The texts under which a model knows this column's true and false.
    truth_keys: tuple[str, str] | None = None

    @property
    def sql_name(self) -> str:
        return self.stored_as or self.name


@dataclass(frozen=True)
class Table:
    """A name, with its schema and catalog before it where they were given."""

    parts: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> "Table":
        """Split at dots. A part that holds a dot goes in double quotes."""
        part = r'"(?:[^"]|"")+"|[^.]+'
        if not re.fullmatch(rf"(?:{part})(?:\.(?:{part})){{0,2}}", text):
            raise UsageError(f"{text!r} is not a name of the form [schema.]name.")
        parts = re.findall(rf"({part})(?:\.|\Z)", text)
        quoted = r'"(?:[^"]|"")+"'
        return cls(
            tuple(p[1:-1].replace('""', '"') if re.fullmatch(quoted, p) else p for p in parts)
        )

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def schema(self) -> tuple[str, ...]:
        return self.parts[:-1]

    def renamed(self, name: str) -> "Table":
        return Table((*self.schema, name))

    def may_be(self, other: "Table") -> bool:
        """Whether the two could name one table, since a missing schema could be any."""
        pairs = zip(reversed(self.parts), reversed(other.parts), strict=False)
        return all(mine.lower() == theirs.lower() for mine, theirs in pairs)

    def __str__(self) -> str:
        return ".".join(self.parts)


def match_name(name: str, known: Sequence[str]) -> str | None:
    """The exact name, or else the only one that differs by case alone."""
    if name in known:
        return name
    alike = [candidate for candidate in known if candidate.lower() == name.lower()]
    return alike[0] if len(alike) == 1 else None


def find_column(name: str, columns: Sequence[Column], place: str) -> Column:
    names = [column.name for column in columns]
    found = match_name(name, names)
    if found is None:
        raise not_found("column", name, names, place)
    return columns[names.index(found)]
