"""Keeps a fit's counts inside the engine, so that a large model makes no trip through Python."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, override

from nbsql.data.columns import Table
from nbsql.errors import Error
from nbsql.model.parameters import Counts
from nbsql.model.spec import PRIOR
from nbsql.pipeline.shape import Shape
from nbsql.query.plan import drop
from nbsql.query.relation import Relation
from nbsql.query.sql import Sql, Statement
from nbsql.query.templates import render, statement
from nbsql.query.writing import writable
from nbsql.sessions.session import Session
from nbsql.train.notices import MOST_COMPARED

MOST_UNPACKED = 20_000  # counts


@dataclass(frozen=True)
class StagedCounts:
    """A temporary table. The model is replaced from it only once its counts have been checked."""

    session: Session
    table = Table(("temp", "main", "nbsql_counts"))

    @property
    def labelled(self) -> Sql:
        """A SELECT of the counts that belong in the model."""
        return render(self.session.dialect, "fast/staged/labelled", table=self.table)

    def drop(self) -> list[Statement]:
        return drop(writable(self.session.dialect), [self.table])

    def statement(self, stage: str, template: str, **pieces: object) -> Statement:
        dialect = self.session.dialect
        return statement(
            dialect,
            stage,
            f"fast/staged/{template}",
            table=self.table,
            labelled=self.labelled,
            prior=dialect.exact_constant(dialect.literal(PRIOR)),
            **pieces,
        )

    def fill(self, attr_class: Relation, shape: Shape) -> Counts:
        session = self.session
        session.run(self.statement("AttrClass", "fill", counts=attr_class.sql()))
        [(size, unlabelled)] = session.rows(self.statement("Classes", "size"))
        query = self.statement("Model", "counts", shape=shape)
        if size <= MOST_UNPACKED:
            counts = Counts.from_rows(session.rows(query))
        else:
            counts = self.packed(query)
        counts.unlabelled = float(unlabelled or 0)
        return counts

    def packed(self, query: Statement) -> Counts:
        session = self.session
        found = session.rows(self.statement("Classes", "class_rows"))
        class_rows = {label: float(rows) for label, rows in found}
        values = defaultdict(list)
        few = self.statement("Classes", "values", most_counts=MOST_COMPARED * len(class_rows))
        for name, value in session.rows(few):
            values[name].append(value)
        return PackedCounts(class_rows, values, session.arrow(query))


class PackedCounts(Counts):
    """Many counts in an Arrow table, unpacked on first use. A fit alone makes none."""

    def __init__(
        self, class_rows: dict[str, float], values: dict[str, list[str]], table: Any
    ) -> None:
        self._class_rows = class_rows
        self._values = values
        self._table = table

    @override
    def size(self) -> int:
        return len(self._table)

    @override
    def class_rows(self) -> dict[str, float]:
        return self._class_rows

    @override
    def values(self, most: int) -> dict[str, list[str]]:
        return {name: own for name, own in self._values.items() if len(own) <= most}

    def __getattr__(self, name: str) -> object:
        if name not in ("freq", "moments"):
            raise AttributeError(name)
        columns = (column.to_pylist() for column in self._table.columns)
        counts = Counts.from_rows(zip(*columns, strict=True))
        self.freq = counts.freq
        self.moments = counts.moments
        return getattr(self, name)


@contextmanager
def staging(session: Session, for_tables: bool) -> Iterator[StagedCounts | None]:
    """Saving the model drops the table. This drops it after a failure."""
    if not (for_tables and session.dialect.tuning.stages_counts):
        yield None
        return
    staged = StagedCounts(session)
    try:
        yield staged
    except BaseException:
        with suppress(Error):  # a caller's transaction that has failed takes the table with it
            session.run(*staged.drop())
        raise
