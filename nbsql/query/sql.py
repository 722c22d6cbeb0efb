"""Pieces of SQL. A bare string cannot become part of one: it must be quoted first."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import LiteralString

from markupsafe import Markup

from nbsql.errors import Error

Sql = Markup
Piece = Sql | int

NULL = Sql("NULL")

# Until a statement is finished, the user's text lies between two QUOTED marks with its line breaks
# hidden, so that indenting a block, renaming a stage or wrapping a line cannot alter it.
QUOTED = "\x00\x01"
LITERAL = "\x00\x02"  # opens quoted text that is a value, and so cannot name a table
LINE_BREAK = "\x00\x03"
MAY_BREAK = "\x00\x04"  # a place in quoted text where a line break changes nothing


@dataclass(frozen=True)
class Statement:
    """Finished SQL, and the name of the step that it belongs to."""

    stage: str
    sql: str
    ends_batch: bool = False  # in a script


def sql(pattern: LiteralString, /, *pieces: Piece, **named: Piece) -> Sql:
    """Fills a pattern of ours, as str.format does."""
    by_position = [str(checked(piece)) for piece in pieces]
    by_name = {name: str(checked(piece)) for name, piece in named.items()}
    return Sql(str.format(pattern, *by_position, **by_name))


def join(pieces: Iterable[object], separator: LiteralString = ", ") -> Sql:
    return Sql(str.join(separator, map(checked, pieces)))


def indent(piece: Sql, levels: int = 1) -> Sql:
    """Indents every line but the first."""
    return Sql(re.sub(r"\n(?=.)", "\n" + "  " * levels, checked(piece)))


def checked(value: object) -> Sql:
    if isinstance(value, Sql):
        bare = str.strip(value)  # so that a macro's own layout does not show
        return value if len(bare) == len(value) else Sql(bare)
    if isinstance(value, int) and not isinstance(value, bool):
        return Sql(f"({value})" if value < 0 else str(value))
    raise TypeError(f"{value!r} reached SQL without being quoted")


def raw(text: str, mark: str = "") -> Sql:
    """Text that goes into the query as it is: --query, --where, or something just quoted."""
    if "\x00" in text:
        raise Error(f"SQL cannot hold the NUL character in {text[:60]!r}.")
    return Sql(QUOTED + mark + text.replace("\n", LINE_BREAK) + QUOTED)
