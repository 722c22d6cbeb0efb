"""Pieces of SQL. A bare string cannot become part of one: it must be quoted first."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import LiteralString

from nbsql.errors import Error


class Sql(str):
    """Text that is already SQL. Any operation of str gives a bare string again."""

    __slots__ = ()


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
    marked: Sql = field(default=Sql(), repr=False)  # with its marks still in, for a script to wrap
    ends_batch: bool = False  # in a script
    repeats: str = ""  # the stage of an earlier statement, from which only its weights differ

    @property
    def is_one_of_many(self) -> bool:
        """Of a long step, whose stages are named like "Tuning, pass 3"."""
        return ", " in self.stage


def sql(pattern: LiteralString, /, *pieces: Piece, **named: Piece) -> Sql:
    """Fills a pattern of ours, as str.format does."""
    by_name = {name: checked(piece) for name, piece in named.items()}
    return Sql(pattern.format(*map(checked, pieces), **by_name))


def join(pieces: Iterable[object], separator: LiteralString = ", ") -> Sql:
    return Sql(separator.join(map(checked, pieces)))


def indent(piece: Sql, levels: int = 1) -> Sql:
    """Indents every line but the first."""
    return Sql(checked(piece).replace("\n", "\n" + "  " * levels))


def checked(value: object) -> Sql:
    if isinstance(value, Sql):
        return value
    if isinstance(value, int) and not isinstance(value, bool):
        return Sql(f"({value})" if value < 0 else value)
    raise TypeError(f"{value!r} reached SQL without being quoted")


def raw(text: str, mark: str = "") -> Sql:
    """Text that goes into the query as it is: --query, --where, or something just quoted."""
    if "\x00" in text:
        raise Error(f"SQL cannot hold the NUL character in {text[:60]!r}.")
    return Sql(QUOTED + mark + text.replace("\n", LINE_BREAK) + QUOTED)


def remark(name: object) -> Sql:
    """A name, cut down to what is harmless inside a comment."""
    return Sql(re.sub(r"[^\w. ()|,]", "?", str(name)[:80]))


def unmarked(piece: str) -> str:
    for mark in QUOTED, LITERAL, MAY_BREAK:
        piece = piece.replace(mark, "")
    return piece.replace(LINE_BREAK, "\n")


def finish(stage: str, piece: Sql) -> Statement:
    return Statement(stage, unmarked(piece), marked=piece)
