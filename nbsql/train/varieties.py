"""How much the cells of each column differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from nbsql.data.columns import Column
from nbsql.model.spec import Feature, Spec, Term
from nbsql.pipeline.cells import Cells
from nbsql.pipeline.inputs import bind, term_inputs
from nbsql.pipeline.raw_data import target_of
from nbsql.query.cell import Cell
from nbsql.query.expressions import in_groups, only_if
from nbsql.query.relation import Relation
from nbsql.query.sampling import drawn
from nbsql.query.source import Source
from nbsql.query.sql import Sql, sql
from nbsql.sessions.session import Session
from nbsql.sources.checks import sample_size

MOST_AT_ONCE = 20  # columns whose values one statement counts


@dataclass(frozen=True)
class Variety:
    """In all rows or in some."""

    filled: int = 0
    different: int = 0
    single: int = 0  # values that occur just once; only counted in a sample
    span: float = 0  # of integers, from the least to the greatest; not counted in a sample

    @property
    def repeats(self) -> int:
        return self.filled - self.different


def sampled_varieties(
    session: Session, source: Source, spec: Spec, features: Sequence[Feature], rows: int
) -> dict[str, Variety]:
    """Of these features and of the target, each taken as a category."""
    target = target_of(source, spec)
    categories = [replace(feature, treatment="category") for feature in features]
    categories.append(Feature(spec.target, target.cell.column.name, target.kind, "category"))
    plain = replace(spec, features=tuple(categories), pairs=(), missing="skip")
    terms = [Term(feature.name) for feature in categories]
    sample = drawn(Relation.of(source), sample_size(spec), rows)
    sample = Cells(spec=plain, terms=term_inputs(terms, bind(source, plain))).add_to(sample)
    found = session.rows(sample.statement("Survey", sample.render("survey/profile")))
    return {
        name: Variety(int(filled), int(different), int(single))
        for name, filled, different, single in found
    }


class Compared(NamedTuple):
    value: Sql
    identity: Sql
    span: Sql

    @classmethod
    def of(cls, cell: Cell) -> Compared:
        kind = cell.column.kind
        value = cell.number() if kind in ("integer", "number") else cell.value
        identity = cell.groupable()
        if cell.column.loose and kind == "integer":
            identity = only_if(sql("{} IS NOT NULL", value), cell.dialect.to_bigint(cell.value))
        span = sql("MAX({x}) - MIN({x}) + 1", x=value) if kind == "integer" else Sql("0")
        return cls(value, identity, span)


def column_varieties(session: Session, rows: Relation, columns: Sequence[Column]) -> list[Variety]:
    result = []
    for group in in_groups(columns, MOST_AT_ONCE):
        compared = [Compared.of(rows.cell(column)) for column in group]
        select = rows.render("survey/uniqueness", rows=rows.rows, columns=compared)
        [counts] = session.rows(rows.statement("Survey", select))
        result += varieties_in(counts)
    return result


def varieties_in(counts: Sequence[Any]) -> list[Variety]:
    """From the three figures of each column that was compared."""
    return [
        Variety(int(filled), int(different), span=float(span or 0))
        for filled, different, span in in_groups(counts, 3)
    ]
