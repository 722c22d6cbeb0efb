"""A quicker way to CSV. Python is slow to fetch and spell single cells, so DuckDB joins them.

A joined row is one text, with a NUL before each cell.
"""

from collections.abc import Sequence
from typing import Any
from uuid import uuid4

from nbsql.data.columns import Column
from nbsql.files.duckdb_sql import statement
from nbsql.query.sql import Statement, raw

STAND_IN = uuid4().hex  # for a NUL inside a cell


def can_join(columns: Sequence[Column]) -> bool:
    """DuckDB spells blobs and nested values in its own way."""
    return all(column.kind != "other" for column in columns)


def joining(query: Statement, columns: Sequence[Column]) -> Statement:
    return statement(
        query.stage, "joined_lines", query=raw(query.sql), columns=columns, stand_in=STAND_IN
    )


def is_joined(batch: Sequence[Sequence[Any]], width: int) -> bool:
    return bool(batch) and len(batch[0]) < width


def needs_quotes(cells: str, delimiter: str) -> bool:
    return any(mark in cells for mark in (delimiter, '"', "\r", "\n", STAND_IN))


def as_csv(lines: Sequence[str], delimiter: str) -> str:
    """For lines that need no quotes."""
    text = "\n".join([line[1:] for line in lines])
    return text.replace("\0", delimiter) + "\n"


def split(line: str) -> list[str]:
    cells = line.split("\0")[1:]
    if STAND_IN in line:
        return [cell.replace(STAND_IN, "\0") for cell in cells]
    return cells
