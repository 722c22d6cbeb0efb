"""The options that say which rows to read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from nbsql.options.group import Options, option
from nbsql.options.parsing import Names, names_of, require


@dataclass(frozen=True)
class RowOptions(Options):
    """Which rows to read."""

    table: str | None = option("A table or view, as [schema.]name.")
    query: str | None = option("A SELECT, in place of --table.")
    where: str | None = option("A SQL condition on the rows.")
    id: Names = option("The column or columns that name a row.")
    long: Names = option("Rows are vertical, in these three columns.", metavar="ID,ATTRIBUTE,VALUE")

    def __post_init__(self) -> None:
        require(not (self.table and self.query), "Give --table or --query, not both.")
        require(
            len(names_of(self.long)) in (0, 3), "--long takes three columns: ID,ATTRIBUTE,VALUE."
        )


@dataclass(frozen=True)
class TypedRow(Options):
    """One row to score, in place of a table's."""

    row: Mapping[str, Any] | Sequence[str] | None = option(
        "A cell of one typed row.", metavar="COL=VALUE", multiple=True
    )

    def __post_init__(self) -> None:
        self.cells()

    def cells(self) -> Mapping[str, Any]:
        if isinstance(self.row, Mapping):
            return self.row
        is_list = isinstance(self.row, list | tuple)
        require(is_list or self.row is None, "A row is a mapping of column names to values.")
        cells = {}
        for cell in self.row or ():
            name, equals, value = str(cell).partition("=")
            require(equals, "Write it as --row COL=VALUE.")
            require(name not in cells, "--row names a column twice. It takes one row.")
            cells[name] = value
        return cells
