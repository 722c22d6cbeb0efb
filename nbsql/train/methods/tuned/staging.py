"""Keeps what every pass reads in temporary tables, where that is allowed."""

from contextlib import suppress
from dataclasses import replace

from numpy.typing import ArrayLike

from nbsql.data.columns import Table
from nbsql.errors import Error
from nbsql.query.plan import drop
from nbsql.query.relation import Relation
from nbsql.query.sql import Sql, finish
from nbsql.query.writing import writable
from nbsql.train.training import Training

LENT = "nbsql_weights"
TUNING = "Tuning"


class Staging:
    def __init__(self, training: Training) -> None:
        self.session = training.session
        self.is_allowed = training.may_stage and self.session.allows_temporary_tables()
        self.tables: set[Table] = set()
        self.has_lent = False

    def keep(self, query: Relation, name: str, select: Sql, width: int) -> Relation:
        """These rows, as a table or else as a stage that each pass works out anew."""
        if not self.is_allowed:
            return query.then(name, select, "once", query.dialect.firm_barrier(width))
        dialect = writable(query.dialect)
        table = Table((*dialect.temporary_schema, f"nbsql_{name.lower()}"))
        stage = f"{TUNING}, {name}"
        if table in self.tables:
            self.session.run(finish(stage, dialect.drop_table(table)))
        self.tables.add(table)  # first, as Ctrl-C may come just after the table is made
        self.session.run(finish(stage, query.create_table(table, select)))
        still_read = tuple(stage for stage in query.stages if stage.name == "Vertical")
        return replace(query, stages=still_read, rows=dialect.identifier(table))

    def lend(self, columns: dict[str, ArrayLike]) -> Sql | None:
        """A name under which the next query can read these arrays, if the driver has a way."""
        if not (self.is_allowed and self.session.lend(LENT, columns)):
            return None
        self.has_lent = True
        return Sql(LENT)

    def close(self) -> None:
        with suppress(Error):  # a transaction that has failed takes them with it
            if self.has_lent:
                self.session.take_back(LENT)
            if self.tables:
                self.session.run(*drop(writable(self.session.dialect), self.tables))
