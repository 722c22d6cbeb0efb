"""An engine that has no file of its own. It gets standard SQL, and is only read."""

from dataclasses import replace
from typing import override

import sqlalchemy as sa

from nbsql.data.columns import Column, Table
from nbsql.errors import Error
from nbsql.query.cell import Cell
from nbsql.query.dialect import Dialect
from nbsql.query.sql import Sql
from nbsql.sessions.alchemy import AlchemySession


class StandardSession(AlchemySession):
    def __init__(self, connection: sa.Connection, owned: bool, name: str) -> None:
        super().__init__(connection, owned, standard_dialect(connection.dialect, name))

    @override
    def columns(self, relation: Sql, table: Table | None) -> list[Column]:
        with self.transaction():
            columns = super().columns(relation, table)
            for column in columns:
                if column.kind == "text":
                    self.check_collation(relation, column)
        return [replace(column, is_string=False) for column in columns]

    def check_collation(self, relation: Sql, column: Column) -> None:
        cell = Cell.of(self.dialect, column).value
        text = self.dialect.exact_text(cell)
        if self.ask("standard/collation", relation=relation, cell=cell, text=text):
            raise Error(
                f"The collation of the column {column.name!r} ignores case or accents, and"
                f" nbsql cannot switch that off on {self.dialect.name}. Recast it in a --query."
            )


def standard_dialect(driver: sa.Dialect, name: str) -> Dialect:
    """With what SQLAlchemy knows of the engine."""
    dialect = Dialect()
    dialect.name = name
    dialect.limits = replace(dialect.limits, name_bytes=driver.max_identifier_length)
    preparer = driver.identifier_preparer
    dialect.name_quotes = preparer.initial_quote + preparer.final_quote
    select_one = str(sa.select(sa.literal_column("1")).compile(dialect=driver))
    dialect.from_nothing = Sql(" ".join(select_one.split()).partition("1")[2])
    return dialect
