"""Tables and columns as nbsql sees them, whatever the engine."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from nbsql.errors import UsageError, not_found

Kind = Literal["text", "integer", "number", "boolean", "date", "timestamp", "other"]

# In a column of numbers or dates, these mean "no value". Among categories they are categories.
MISSING_MARKS = ("", "?", "-", "na", "n/a", "#n/a", "nan", "null", "none")


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    # The engine does not enforce the kind, so a cell may hold anything (SQLite).
    loose: bool = False
    # A hidden twin with the cell as it was typed in a file, returned in this column's place.
    as_typed: str | None = None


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
