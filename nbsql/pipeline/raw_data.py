"""RawData: the rows that have a class."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from nbsql.data.columns import Column, Kind
from nbsql.model.spec import Spec
from nbsql.pipeline.inputs import Input
from nbsql.pipeline.readable import readable
from nbsql.query.cell import Cell
from nbsql.query.expressions import aliased
from nbsql.query.relation import CLASS, WEIGHT, Relation
from nbsql.query.source import LONG_LABEL, Source
from nbsql.query.sql import Sql


class Target(NamedTuple):
    cell: Cell
    kind: Kind  # that its keys are made for

    def key(self) -> Sql:
        return self.cell.key(self.kind)


def target_of(source: Source, spec: Spec) -> Target:
    if source.long:
        return Target(Cell.of(source.dialect, source.column(LONG_LABEL.name)), "text")
    column = readable(source, spec.target, spec.target_kind)
    return Target(Cell.of(source.dialect, column), spec.target_kind)


def row_weight(source: Source, spec: Spec) -> Sql | None:
    if not spec.weight:
        return None
    return Cell.of(source.dialect, readable(source, spec.weight, "number")).row_weight()


def columns_read(source: Source, spec: Spec) -> list[Column]:
    """All the columns that training reads."""
    names = [] if source.long else [feature.column for feature in spec.features]
    names.append(target_of(source, spec).cell.column.name)
    if spec.weight:
        names.append(spec.weight)
    return list(dict.fromkeys(source.subject + [source.column(name) for name in names]))


def raw_data(
    rows: Relation,
    spec: Spec,
    keyed: Sequence[Input] = (),
    columns: Iterable[Column] | None = None,
    name: str = "RawData",
) -> Relation:
    """With the keys of some inputs, and some `columns` as they are: by default, all it reads."""
    if CLASS in rows.marks:
        return rows
    kept = tuple(dict.fromkeys(columns_read(rows.source, spec) if columns is None else columns))
    weight = row_weight(rows.source, spec)
    select = rows.render(
        "pipeline/raw_data",
        name=Sql(name),
        rows=rows.rows,
        keys=aliased({one.alias: one.key() for one in keyed}),
        columns=rows.passed_on(kept),
        weight=weight,
        label=target_of(rows.source, spec).key(),
    )
    result = rows.then(name, select, "once" if rows.costly else "anew").marked(CLASS)
    return replace(result.marked(WEIGHT) if weight else result, columns=kept)
