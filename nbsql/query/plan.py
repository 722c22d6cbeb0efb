"""A Plan is finished statements. A session runs it, or a script prints it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from nbsql.data.columns import Table
from nbsql.query.dialect import Dialect
from nbsql.query.sql import Sql, Statement, finish, sql
from nbsql.query.writing import WritingDialect

COUNT = "Count"  # the stage of the statement that tells how many rows a plan wrote


class Written(NamedTuple):
    """What that statement returns."""

    rows: int
    replaced: int = 0  # earlier rows with the same ids


class Phases(NamedTuple):
    """Around the transaction."""

    before: list[Statement]
    inside: list[Statement]
    after: list[Statement]


@dataclass(frozen=True)
class Plan:
    dialect: Dialect
    body: Sequence[Statement]
    setup: Sequence[Statement] = ()  # DDL, which not every engine can roll back
    finish: Sequence[Statement] = ()
    cleanup: Sequence[Statement] = ()  # after a failure, where DDL is not rolled back
    writes: bool = True  # the body needs a transaction
    # Work tables that the body reads, and what fills each. Only a live session has them.
    slices: Mapping[Table, Statement] = field(default_factory=dict)

    def phases(self) -> Phases:
        everything = [*self.setup, *self.body, *self.finish]
        if not self.writes or not self.dialect.transactions.rows:
            return Phases(before=everything, inside=[], after=[])
        if self.dialect.transactions.tables:
            return Phases(before=[], inside=everything, after=[])
        return Phases(list(self.setup), list(self.body), list(self.finish))


def step(stage: str, statements: Iterable[Sql], purpose: Sql | None = None) -> list[Statement]:
    """Statements that belong together, under one comment if they have a `purpose`."""
    pieces = list(statements)
    if pieces and purpose:
        pieces[0] = sql("-- {}: {}\n{}", Sql(stage), purpose, pieces[0])
    return [finish(stage, piece) for piece in pieces]


def drop(dialect: WritingDialect, tables: Iterable[Table]) -> list[Statement]:
    doomed = list(tables)
    if len(doomed) > 1 and dialect.can(dialect.drop_tables):
        return step("Drop", [dialect.drop_tables(doomed)])
    return step("Drop", map(dialect.drop_table, doomed))
