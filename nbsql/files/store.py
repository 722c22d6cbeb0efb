"""A data file's place in DuckDB: its view, the table behind that, and the names of its columns."""

import glob
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import duckdb

from nbsql.data.columns import FALSE_WORDS, TRUE_WORDS, Column, Table
from nbsql.engines import DIALECTS
from nbsql.errors import notice
from nbsql.files.options import FileOptions
from nbsql.query.templates import statement


@dataclass(frozen=True)
class Store:
    connection: duckdb.DuckDBPyConnection
    view: str
    place: str  # what messages call the file
    options: FileOptions

    def run(self, template: str, **values: Any) -> list[tuple[Any, ...]]:
        values |= {"view": self.view, "table": Table(("nbsql_cells", self.view))}
        values |= {"TRUE_WORDS": TRUE_WORDS, "FALSE_WORDS": FALSE_WORDS}
        sql = statement(DIALECTS["duckdb"], "File", f"files/{template}", **values)
        return self.connection.execute(sql.sql).fetchall()


def literal_path(path: Path) -> str:
    """DuckDB would take * ? and [ as a pattern."""
    return glob.escape(str(path.absolute()))


def unused_name(name: str, number: int, taken: Collection[str]) -> str:
    """`taken` is in lower case, as DuckDB cannot tell names apart by case."""
    while name.lower() in taken:
        name += f"_{number}"
    return name


def named_columns(header: Sequence[str], place: str) -> list[Column]:
    """A text column for each cell of a header, which may leave names out or repeat them."""
    columns: dict[str, Column] = {}
    taken: set[str] = set()
    for number, given in enumerate(header, 1):
        stored = unused_name(given or f"column{number}", number, taken)
        taken.add(stored.lower())
        if given and given not in columns:
            columns[given] = stored_under(stored, Column(given, "text"), place)
            continue
        if given:
            notice(f"{place} has more than one column {given!r}. Column {number} is {stored!r}.")
        columns[stored] = Column(stored, "text")
    return list(columns.values())


def stored_under(stored: str, column: Column, place: str) -> Column:
    if stored == column.name:
        return column
    notice(
        f"SQL cannot tell the column {column.name!r} of {place} from another. "
        f"In --where and --query it is {stored!r}."
    )
    return replace(column, stored_as=stored)


def as_asked_for(columns: Sequence[Column], asked: Collection[str]) -> list[Column]:
    """A model that was fitted through a --query knows a column by its name in SQL."""
    only_in_sql = set(asked) - {column.name for column in columns}
    return [
        replace(column, name=column.sql_name, stored_as=None)
        if column.sql_name in only_in_sql
        else column
        for column in columns
    ]
