"""Keeps a fit's counts inside the engine, so that a large model makes no trip through Python."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from nbsql.columns import Table
from nbsql.db.session import Session
from nbsql.errors import Error
from nbsql.knowledge import PackedCounts
from nbsql.plan.fit import COUNT_TYPES
from nbsql.plan.inputs import Shape
from nbsql.plan.source import Source
from nbsql.script import drop
from nbsql.templates import Sql, finish, macro


@dataclass(frozen=True)
class Scratch:
    """A temporary table. The model is replaced from it only once its counts have been checked."""

    session: Session
    table = Table(("temp", "main", "nbsql_counts"))

    def sql(self, name: str, *arguments: object) -> Sql:
        return macro(self.session.dialect, "fit/scratch", name, self.table, *arguments)

    def fill(self, counted: Source, shape: Shape) -> tuple[PackedCounts, float]:
        """The counts, and the number of rows that have no label."""
        session = self.session
        query = counted.sql(counted.select(shape.only(COUNT_TYPES), "AttrClass"))
        session.run(finish("AttrClass", self.sql("fill", query)))
        classes = session.rows(finish("Classes", self.sql("priors")))
        [(size, rows)] = session.rows(finish("Model", self.sql("packed", shape)))
        priors = {label: float(freq) for label, freq in classes}
        unlabelled = priors.pop(None, 0.0)
        return PackedCounts(priors, size, rows), unlabelled


@contextmanager
def scratch_for(session: Session, wanted: bool) -> Iterator[Scratch | None]:
    """Saving the model drops the table. This drops it after a failure."""
    scratch = Scratch(session) if wanted and session.dialect.json_rows else None
    try:
        yield scratch
    except BaseException:
        with suppress(Error):  # a caller's transaction that has failed takes the table with it
            session.run(*drop(session.dialect, [scratch.table] if scratch else []))
        raise
