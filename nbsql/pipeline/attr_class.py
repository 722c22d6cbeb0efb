"""AttrClass: how often each value of each attribute occurs with each class."""

from typing import NamedTuple

from nbsql.data.columns import Table
from nbsql.model.parameters import Edges
from nbsql.model.spec import PRIOR, Spec
from nbsql.pipeline.cells import Cells
from nbsql.pipeline.inputs import (
    Input,
    TermInputs,
    bind,
    given_key,
    inputs_in,
    split_by_keys,
    term_inputs,
)
from nbsql.pipeline.raw_data import raw_data
from nbsql.pipeline.shape import Shape
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import all_of
from nbsql.query.relation import CLASS, WEIGHT, Relation
from nbsql.query.sql import Sql, join, sql
from nbsql.query.stages import union_all

MOST_SCANS = 50  # with more terms than this, they are all counted in one scan


class Branch(NamedTuple):
    """One term's branch of the article's query."""

    name: str
    val: Sql
    given: Sql
    keys: Sql
    is_filled: Sql

    @classmethod
    def of(cls, dialect: Dialect, name: str, inputs: list[Input]) -> Branch:
        keys = [one.alias for one in inputs]
        is_filled = all_of(sql("{} IS NOT NULL", key) for key in keys)
        return cls(name, keys[0], given_key(dialect, keys[1:]), join(keys), is_filled)


def attr_class(
    rows: Relation,
    spec: Spec,
    bins: Sql | None,
    edges: Edges | None = None,
    word_rule_in: Table | None = None,
) -> Relation:
    """The article's query for each attribute where that is workable, and one of Cells for the rest.

    Numbers find their bins by `edges` that are written into the SQL, or else in `bins`.
    """
    dialect = rows.dialect
    inputs = bind(rows.source, spec, [] if edges is None else [edges])
    terms: TermInputs = {PRIOR: [], **term_inputs(spec.terms, inputs)}
    direct, vertical = split_by_keys(terms)
    if len(direct) > MOST_SCANS or CLASS in rows.marks or dialect.tuning.bundle_cells is None:
        direct, vertical = {}, terms

    columns = [one.column for one in inputs_in(vertical)] + rows.source.subject
    rows = raw_data(rows, spec, keyed=inputs_in(direct), columns=columns)
    selects = []
    if direct:
        shape = Shape.of(spec)
        by_column = rows.render(
            "pipeline/attr_class",
            shape=shape,
            exact_prior=dialect.exact_constant(dialect.literal(PRIOR)),
            terms=[Branch.of(dialect, name, own) for name, own in direct.items() if own],
            count=rows.row_count,
            no_moments=shape.null_moments(dialect, "total", "squares"),
        )
        selects.append(by_column)
    cells = Cells(
        spec=spec, terms=vertical, keep=rows.counted_marks, bins=bins, word_rule_in=word_rule_in
    )
    return with_cells_counted(rows, cells, selects)


def with_cells_counted(rows: Relation, cells: Cells, others: list[Sql]) -> Relation:
    """The AttrClass stage, from the counts of `others` and of these cells, if there are any."""
    if not cells.terms and not rows.source.long:
        return rows.with_stage("AttrClass", union_all(others))
    of_cells = rows.render(
        "pipeline/attr_class_of_cells",
        shape=Shape.of(cells.spec, rows.by_split),
        count=rows.row_count,
        weighted=WEIGHT in rows.marks,
    )
    return cells.add_to(rows).with_stage("AttrClass", union_all([*others, of_cells]))
