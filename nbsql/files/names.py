"""Names for a file's columns that DuckDB can tell apart, although it ignores letter case."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from nbsql.data.columns import Column
from nbsql.errors import notice


def unused_name(name: str, number: int, taken: Collection[str]) -> str:
    """`taken` is in lower case."""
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
    renamed = []
    for column in columns:
        if column.sql_name in only_in_sql:
            column = replace(column, name=column.sql_name, stored_as=None)
        renamed.append(column)
    return renamed
