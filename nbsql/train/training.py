"""The rows to learn from, with what the survey has found out about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from nbsql.data.columns import Column
from nbsql.model.spec import Spec
from nbsql.options import ModelOptions
from nbsql.pipeline.raw_data import columns_read
from nbsql.query.relation import Relation
from nbsql.query.sampling import LARGE, first_rows, keyed, sampled
from nbsql.query.source import Source
from nbsql.sessions.session import Session
from nbsql.train.labels import Labels
from nbsql.train.varieties import column_varieties

SAMPLE = 20_000  # rows that the bins of a large table come from
NEARLY_ALL = 0.8  # leaves room for the error of an estimate


@dataclass(frozen=True)
class Training:
    """It never changes. What is dear to ask of the database is asked at its first use."""

    session: Session
    labels: Labels
    spec: Spec
    options: ModelOptions
    all_rows: int  # with a label or not
    sizes: Mapping[str, int] = field(default_factory=dict)  # a guess at each column's variety
    estimates: Mapping[Column, int] | None = None  # of numbers, where the survey read them all
    may_stage: bool = False  # use temporary tables, if the database allows them

    @property
    def source(self) -> Source:
        return self.labels.source

    @property
    def class_rows(self) -> dict[str, float]:
        return self.labels.class_rows

    @property
    def labelled_rows(self) -> float:
        return self.labels.rows

    def rows(self) -> Relation:
        return Relation.of(self.source)

    @cached_property
    def key(self) -> Column | None:
        """The integer column that names each row, if there is one."""
        source, key = self.source, self.source.integer_key
        if key is None or source.long or source.facts.primary_key == (key.name,):
            return key
        # Bins and searches only sample by it, so in a large table it need only be nearly unique.
        if self.all_rows >= LARGE and self.estimates and key in self.estimates:
            return key if self.estimates[key] >= NEARLY_ALL * self.all_rows else None
        count = SAMPLE if self.all_rows >= LARGE else self.all_rows
        (variety,) = column_varieties(self.session, first_rows(self.rows(), count), [key])
        return key if variety.different == count else None

    def keyed(self, rows: Relation, stable: bool = False) -> Relation:
        return keyed(rows, columns_read(rows.source, self.spec), self.key, stable)

    def sampled(self, rows: Relation, size: int) -> Relation:
        return sampled(self.keyed(rows), size / self.labelled_rows)
