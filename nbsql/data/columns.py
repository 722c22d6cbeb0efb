"""Tables and columns as nbsql sees them, whatever the engine."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, override

from nbsql.errors import UsageError, not_found

Kind = Literal["text", "integer", "number", "boolean", "date", "timestamp", "other"]

# How a value is stored, where a plain cast would not give it. Spans of time count in seconds.
# "text" is a date or a boolean that must be parsed. An "empty" column's type says nothing.
Form = Literal["float32", "duration", "time", "money", "text", "empty"]

# In a column of numbers or dates, these mean "no value". Among categories they are categories.
MISSING_MARKS = ("", "?", "-", "na", "n/a", "#n/a", "nan", "null", "none")
TRUE_WORDS = ("true", "t", "yes", "y", "on", "1", "1.0")
FALSE_WORDS = ("false", "f", "no", "n", "off", "0", "0.0")


class ExactName(str):
    """A name whose letter case is known: a server gave it, or the user put it in double quotes."""

    __slots__ = ()


class OwnName(str):
    """A name that nbsql made up, which takes the letter case that the engine prefers."""

    __slots__ = ()


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    form: Form | None = None
    # The engine does not enforce the kind, so a cell may hold anything (SQLite).
    loose: bool = False
    # There, whether the kind is only what the first cells suggest, or every cell is known to fit.
    guessed: bool = False
    checked: bool = False
    # A hidden twin with the cell as it was typed in a file, returned in this column's place.
    as_typed: str | None = None
    # The engine's own name for it, where the engine cannot tell names such as t and T apart.
    stored_as: str | None = None
    # It has the engine's own type for strings, and so needs no cast. An enum, say, has not.
    is_string: bool = field(default=False, compare=False)
    # Its kind is only the user's word, so a number may be stored as an integer.
    declared: bool = field(default=False, compare=False)
    # Its type says that it holds categories, even if they are numbers.
    categorical: bool = False
    # Its numbers are the seconds of what a file wrote as times.
    in_seconds: bool = field(default=False, compare=False)
    # A level of a frame's index, which is only used where an option or the model names it.
    index: bool = False
    # It is text, but the MISSING_MARKS in it mean no value, as they do among numbers.
    marks_missing: bool = False
    # The texts under which a model knows this column's true and false.
    truth_keys: tuple[str, str] | None = None

    @property
    def sql_name(self) -> str:
        return self.stored_as or self.name

    @property
    def holds_text(self) -> bool:
        return self.kind == "text" or self.loose or self.form == "text"

    @property
    def is_plain_text(self) -> bool:
        """Whether its keys are just its cells, less trailing spaces."""
        special = self.loose or self.marks_missing or self.truth_keys or self.form == "empty"
        return self.kind == "text" and not special


POSITION = Column("nbsql_position", "integer")  # of a row in its frame, from 0


@dataclass(frozen=True)
class Table:
    """A name, with its schema and catalog before it where they were given."""

    parts: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> Table:
        """Split at dots. A part that holds a dot goes in double quotes."""
        part = r'"(?:[^"]|"")+"|[^.]+'
        if not re.fullmatch(rf"(?:{part})(?:\.(?:{part})){{0,2}}", text):
            raise UsageError(f"{text!r} is not a name of the form [schema.]name.")
        parts = re.findall(rf"({part})(?:\.|\Z)", text)
        return cls(tuple(map(unquoted, parts)))

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def schema(self) -> tuple[str, ...]:
        return self.parts[:-1]

    def renamed(self, name: str) -> Table:
        return Table((*self.schema, name))

    def may_be(self, other: Table) -> bool:
        """Whether the two could name one table, since a missing schema could be any."""
        pairs = zip(reversed(self.parts), reversed(other.parts), strict=False)
        return all(mine.lower() == theirs.lower() for mine, theirs in pairs)

    @override
    def __str__(self) -> str:
        return ".".join(self.parts)


def unquoted(part: str) -> str:
    if re.fullmatch(r'"(?:[^"]|"")+"', part):
        return ExactName(part[1:-1].replace('""', '"'))
    return part


def match_name(name: str, known: Sequence[str]) -> str | None:
    """The exact name, or else the only one that differs by case alone."""
    if name in known:
        return known[known.index(name)]  # which may be an ExactName
    alike = [candidate for candidate in known if candidate.lower() == name.lower()]
    return alike[0] if len(alike) == 1 else None


def find_column(name: str, columns: Sequence[Column], place: str) -> Column:
    names = [column.name for column in columns]
    found = match_name(name, names)
    if found is None:
        for column in columns:
            if column.stored_as == name:
                return column
        raise not_found("column", name, names, place)
    return columns[names.index(found)]
