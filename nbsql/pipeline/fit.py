"""Fit, as the article has it: each row's cells joined to their weights, and added up by class."""

from collections.abc import Sequence

from nbsql.data.columns import Column
from nbsql.pipeline.bins import with_known_bins
from nbsql.pipeline.cells import Cells
from nbsql.pipeline.inputs import TermInputs, inputs_in
from nbsql.pipeline.scorer import ModelRelations, Scorer
from nbsql.pipeline.shape import WEIGHT_COLUMNS, Shape
from nbsql.pipeline.shown import shown_columns
from nbsql.query.constants import ConstantRow
from nbsql.query.dialect import Constant
from nbsql.query.expressions import all_of
from nbsql.query.relation import CLASS, ROW, SPLIT, Relation
from nbsql.query.sampling import numbered, row_number
from nbsql.query.sql import Sql, sql


def fit(
    rows: Relation, scorer: Scorer, carried: Sequence[Column], shown: bool = False
) -> tuple[Relation, ModelRelations]:
    """The stages Numbered, Inputs and Fit, and the relations that hold the model."""
    terms = scorer.terms(rows.source)
    model = scorer.relations
    if scorer.inline:
        rows = with_inline_model(rows, scorer)
        rows, bins = with_known_bins(rows, scorer.spec, scorer.inline[0].parameters.edges)
        model = ModelRelations(bins=bins)

    if shown:
        carried = [*carried, *shown_columns(rows.source, terms).values()]
    rows = with_row_numbers(rows, terms, carried, scorer.guards, row_name=scorer.row_name)
    marks = [mark for mark in rows.marks if mark in (ROW, SPLIT, CLASS)]
    cells = Cells(
        name="Inputs",
        spec=scorer.spec,
        terms=terms,
        keep=marks,
        bins=model.bins,
        shown=shown,
        any_attribute=bool(scorer.blind_info),
        word_rule_in=scorer.blind_info,
    )
    shape = scorer.shape(rows.by_split)
    rows = cells.add_to(rows).add(
        "Fit",
        "pipeline/fit",
        marks=marks,
        weights=model.weights,
        weight=cell_weight(Sql("w"), shape),
        matches=matches_cell(Sql("w"), shape),
    )
    return rows, model


def with_row_numbers(
    rows: Relation,
    terms: TermInputs,
    carried: Sequence[Column],
    guards: Sequence[Sql] = (),
    once: bool = True,
    row_name: Column | None = None,
) -> Relation:
    """Fit reads the stage twice, so it must run `once` or else number the rows alike each time."""
    source = rows.source
    read = [source.column(one.column.name) for one in inputs_in(terms)] + source.subject
    order = []
    if source.long or not rows.dialect.can_materialize:
        ids = [column for column in carried if column in source.ids and column.kind != "other"]
        order = list(dict.fromkeys([*ids, *read]))
    number = rows.cell(row_name).value if row_name else row_number(rows, order)
    return numbered(rows, "Numbered", [*carried, *read], ROW, number, once=once, guards=guards)


def matches_cell(weights: Sql, shape: Shape) -> Sql:
    """How a cell c meets a row of the weights."""
    keys = shape.present("attribute", "val", "given")
    conditions = [sql("{w}.{key} = c.{key}", w=weights, key=key) for key in keys]
    if shape.split:
        conditions.append(sql("{}.split = c.nbsql_split", weights))
    return all_of(conditions)


def cell_weight(weights: Sql, shape: Shape) -> Sql:
    if not shape.moments:
        return sql("{}.weight", weights)
    return sql(
        "{w}.weight - COALESCE({w}.curve * (c.x - {w}.mean) * (c.x - {w}.mean), 0)", w=weights
    )


def with_inline_model(rows: Relation, scorer: Scorer) -> Relation:
    """Priors and Weights as constants."""
    shape = Shape.of(scorer.spec, split=len(scorer.inline) > 1)
    prior_columns = shape.only({"class": "text", "class_rank": "integer"})
    weight_columns = {
        name: type for name, type in shape.only(WEIGHT_COLUMNS).items() if name != "probability"
    }
    prior_rows: list[ConstantRow] = []
    weight_rows: list[ConstantRow] = []
    for split, weights in enumerate(scorer.inline, 1):
        for rank, label in enumerate(weights.classes, 1):
            prior_rows.append((split, label, rank) if shape.split else (label, rank))
        for each in weights.rows():
            cells: dict[str, Constant] = {"split": split, "class": each.label, **each._asdict()}
            weight_rows.append([cells[name] for name in weight_columns])
    rows = rows.with_constants("Priors", prior_columns, prior_rows)
    return rows.with_constants("Weights", weight_columns, weight_rows)
