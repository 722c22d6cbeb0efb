"""The query of explain."""

from nbsql.data.columns import Column, Kind
from nbsql.model.spec import Spec
from nbsql.options import DecisionOptions, require
from nbsql.pipeline import softmax
from nbsql.pipeline.decision import best
from nbsql.pipeline.fit import cell_weight, fit, matches_cell
from nbsql.pipeline.scorer import ModelRelations, Scorer
from nbsql.pipeline.shown import source_terms
from nbsql.predict.outputs import Output, OutputColumn, carried_columns, typed_class
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import case, only_if
from nbsql.query.relation import Relation
from nbsql.query.source import Source
from nbsql.query.sql import Sql


def explanations(
    source: Source,
    scorer: Scorer,
    options: DecisionOptions,
    top: int | None,
    ordered: bool,
    single: bool = False,
) -> Output:
    """Without an id the rows are numbered, unless there is a `single` one."""
    require(top is None or top >= 1, "--top is a whole number from 1 up.")
    dialect = source.dialect
    own = own_columns(dialect, scorer.spec.target_kind)
    carried = carried_columns(source.ids, [each.column.name for each in own])
    columns = [each.output(each.cell(dialect)) for each in carried]
    if not carried and not single:
        columns = [OutputColumn(Column("row", "integer"), Sql("r.nbsql_row"))]
    columns += own

    rows, model = fit(Relation.of(source), scorer, [each.read for each in carried], shown=True)
    rows = reasons(best(rows, scorer, model, has_cutoff=False, costs={}), scorer, model)
    select = rows.render(
        "predict/explain/explanations",
        columns=[each.selected(dialect) for each in columns],
        top=top,
        ordered=ordered,
    )
    return Output(
        step="Explain",
        source=source,
        query=rows,
        select=select,
        columns=[each.column for each in columns],
        telltales=("predicted", "against"),
    )


def own_columns(dialect: Dialect, kind: Kind) -> list[OutputColumn]:
    winner = only_if(softmax.is_possible(dialect, Sql("r.best")), Sql("r.for_class"))
    finite_weight = only_if(softmax.is_possible(dialect, Sql("-ABS(r.weight)")), Sql("r.weight"))
    return [
        OutputColumn(Column("predicted", kind), typed_class(dialect, winner, kind), is_plain=True),
        OutputColumn(Column("against", kind), typed_class(dialect, Sql("r.against_class"), kind)),
        OutputColumn(Column("feature", "text"), Sql("r.feature"), is_plain=True),
        OutputColumn(Column("value", "text"), Sql("r.shown")),
        OutputColumn(Column("weight", "number"), finite_weight, is_plain=True),
    ]


def reasons(rows: Relation, scorer: Scorer, model: ModelRelations) -> Relation:
    """The stages Winners, Contest and Reasons."""
    shape, score = scorer.shape(by_split=False), Sql("score")
    is_highest = softmax.ties_with(rows.dialect, score, softmax.BEST)
    is_rival = softmax.ties_with(rows.dialect, score, softmax.RIVAL)
    rows = rows.add("Winners", "predict/explain/winners", is_highest=is_highest)
    rows = rows.add("Contest", "predict/explain/contest", is_rival=is_rival, priors=model.priors)
    return rows.add(
        "Reasons",
        "predict/explain/reasons",
        feature=source_feature(rows.dialect, scorer.spec),
        weights=model.weights,
        weight_for=cell_weight(Sql("a"), shape),
        weight_against=cell_weight(Sql("b"), shape),
        matches_for=matches_cell(Sql("a"), shape),
        matches_against=matches_cell(Sql("b"), shape),
    )


def source_feature(dialect: Dialect, spec: Spec) -> Sql:
    """A cell's attribute, named by the source columns that it reads."""
    attribute = Sql("i.attribute")
    renamings = [
        (dialect.literal(name), dialect.literal(term.name))
        for name, term in source_terms(spec).items()
        if term.name != name
    ]
    return case(renamings, otherwise=attribute, of=attribute) if renamings else attribute
