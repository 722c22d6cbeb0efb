"""The DuckDB table that a data file is loaded into, and the view through which it is read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import duckdb

from nbsql.data.columns import Table
from nbsql.files.duckdb_sql import statement
from nbsql.files.expressions import cell_columns
from nbsql.files.options import FileOptions
from nbsql.query.sql import Sql

SCHEMA = "nbsql_cells"


@dataclass(frozen=True)
class ViewColumn:
    name: str
    value: Sql


@dataclass(frozen=True)
class StagingTable:
    connection: duckdb.DuckDBPyConnection
    view: str
    place: str  # what messages call the file
    options: FileOptions

    @property
    def table(self) -> Table:
        return Table((SCHEMA, self.view))

    def run(self, template: str, /, **values: Any) -> list[tuple[Any, ...]]:
        """Runs a template of sql/files/, in which `table` is this table."""
        query = statement("File", template, table=self.table, **values)
        return self.connection.execute(query.sql).fetchall()

    def value(self, template: str, /, **values: Any) -> Any:
        """Runs a template that returns a single cell."""
        [(value,)] = self.run(template, **values)
        return value

    def load_cells(self, rows: Sql, width: int) -> None:
        """Fills the table from a query of text columns, and cleans each cell."""
        self.run("create_schema", schema=SCHEMA)
        self.run("load_cells", rows=rows, cells=cell_columns(range(width)))

    def load_parquet(self, rows: Sql) -> None:
        self.run("create_schema", schema=SCHEMA)
        self.run("load_parquet", rows=rows)

    def create_view(self, columns: Sequence[ViewColumn], relation: Sql) -> None:
        self.run("view", view=self.view, columns=columns, relation=relation)
