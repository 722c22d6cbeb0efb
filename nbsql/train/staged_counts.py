"""Keeps a fit's counts inside the engine, so that a large model makes no trip through Python."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from nbsql.data.columns import Table
from nbsql.errors import Error
from nbsql.model.parameters import Counts, PackedCounts
from nbsql.pipeline.fit import COUNT_TYPES
from nbsql.query.inputs import Shape
from nbsql.query.script import drop
from nbsql.query.source import Source
from nbsql.query.sql import Sql
from nbsql.query.templates import finish, macro
from nbsql.sessions.session import Session
from nbsql.train.checks import MOST_COMPARED

MOST_UNPACKED = 20_000  # counts


@dataclass(frozen=True)
class Scratch:
    """A temporary table. The model is replaced from it only once its counts have been checked."""

    session: Session
    table = Table(("temp", "main", "nbsql_counts"))

    def sql(self, name: str, *arguments: object) -> Sql:
        return macro(self.session.dialect, "fit/scratch", name, self.table, *arguments)

    def fill(self, counted: Source, shape: Shape) -> tuple[Counts, float]:
        """The counts, and the number of rows that have no label."""
        session = self.session
        query = counted.sql(counted.select(shape.only(COUNT_TYPES), "AttrClass"))
        session.run(finish("AttrClass", self.sql("fill", query)))
        [(size, unlabelled)] = session.rows(finish("Classes", self.sql("size")))
        counts = finish("Model", self.sql("counts", shape))
        if size <= MOST_UNPACKED:
            return Counts.from_rows(session.rows(counts)), float(unlabelled or 0)
        priors = {
            label: float(n) for label, n in session.rows(finish("Classes", self.sql("priors")))
        }
        values = defaultdict(list)
        few = self.sql("values", MOST_COMPARED * len(priors))
        for name, value in session.rows(finish("Classes", few)):
            values[name].append(value)
        return PackedCounts(priors, values, session.arrow(counts)), float(unlabelled or 0)


@contextmanager
def scratch_for(session: Session, wanted: bool) -> Iterator[Scratch | None]:
    """Saving the model drops the table. This drops it after a failure."""
    scratch = Scratch(session) if wanted and session.dialect.holds_counts else None
    try:
        yield scratch
    except BaseException:
        with suppress(Error):  # a caller's transaction that has failed takes the table with it
            session.run(*drop(session.dialect, [scratch.table] if scratch else []))
        raise
