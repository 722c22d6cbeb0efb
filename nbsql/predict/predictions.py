"""The query of predict."""

from collections.abc import Sequence
from typing import NamedTuple

from nbsql.data.columns import Column
from nbsql.options import DecisionOptions, ScoreColumns
from nbsql.pipeline import runners_up, softmax
from nbsql.pipeline.decision import Wanted, decision
from nbsql.pipeline.scorer import Scorer
from nbsql.predict.outputs import (
    Output,
    OutputColumn,
    carried_columns,
    class_column_names,
    typed_class,
)
from nbsql.predict.reasons import decision_with_reasons, reason_columns
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import choose, only_if
from nbsql.query.relation import ROW, Relation
from nbsql.query.source import Source
from nbsql.query.sql import Sql, sql

POSITION = Sql("nbsql_position")


def predictions(
    source: Source,
    scorer: Scorer,
    options: DecisionOptions,
    extras: ScoreColumns,
    places: int,
    labels: Sequence[str],
    ordered: bool,
) -> Output:
    """`labels` are the classes that may get columns of their own."""
    dialect, rows = source.dialect, Relation.of(source)
    own = own_columns(dialect, scorer, extras, places, labels)
    inputs = source.ids or [column for column in source.columns if not column.index]
    added = [each.column for each in own] + reason_columns(extras.reasons or 0)
    carried = carried_columns(inputs, [column.name for column in added])

    expressions = {each.alias: each.cell(dialect) for each in carried}
    read = [each.read for each in carried]
    position = source.facts.position if ordered else None
    if position:
        expressions[POSITION] = rows.cell(position).value
        read.append(position)
    by_class = extras.probabilities or extras.scores
    wanted = Wanted(
        carried=expressions,
        columns=read,
        scores_of=[dialect.literal(label) for label in labels] if by_class else [],
        true_scores=extras.scores,
        reads_total_often=extras.probabilities,
        places=places,
    )
    if extras.reasons:
        rows, own = decision_with_reasons(rows, scorer, options, wanted, own, int(extras.reasons))
    else:
        rows = decision(rows, scorer, options, wanted)

    order = POSITION if position else None
    if ordered and not position and ROW in rows.marks:
        order = ROW
    columns = [each.output(sql("t.{}", each.alias)) for each in carried] + own
    select = rows.render(
        "predict/predictions",
        rows=rows.rows,
        columns=[each.selected(dialect) for each in columns],
        priors=scorer.relations.priors,
        looked_up={} if scorer.classes else dict(map(class_lookup, range(1, places + 1))),
        order=order,
    )
    return Output(
        step="Fit",
        source=source,
        query=rows,
        select=select,
        columns=[each.column for each in columns],
        telltales=("predicted", "probability"),
        row_for_row=inputs,
    )


def own_columns(
    dialect: Dialect, scorer: Scorer, extras: ScoreColumns, places: int, labels: Sequence[str]
) -> list[OutputColumn]:
    """The result's columns after those of the input, as expressions over the Decision stage."""
    predicted = Column("predicted", scorer.spec.target_kind)
    columns = [
        OutputColumn(predicted, class_at(1, dialect, scorer), is_plain=True),
        OutputColumn(Column("probability", "number"), Sql("t.probability"), is_plain=True),
    ]
    for place in range(2, places + 1):
        columns += runner_up_columns(place, dialect, scorer)
    scores = [sql("t.s{}", rank) for rank in range(1, len(labels) + 1)]
    if extras.probabilities:
        for name, score in zip(class_column_names(dialect, "p_", labels), scores, strict=True):
            probability = softmax.probability(dialect, score)
            if scorer.can_rule_out:
                probability = only_if(Sql("t.probability IS NOT NULL"), probability)
            columns.append(OutputColumn(Column(name, "number"), probability))
    if extras.scores:
        for name, score in zip(class_column_names(dialect, "score_", labels), scores, strict=True):
            if scorer.can_rule_out:
                score = only_if(softmax.is_possible(dialect, score), score)
            columns.append(OutputColumn(Column(name, "number"), score))
    return columns


def runner_up_columns(place: int, dialect: Dialect, scorer: Scorer) -> list[OutputColumn]:
    score = sql("t.{}", runners_up.score_at(place))
    label, probability = class_at(place, dialect, scorer), softmax.probability(dialect, score)
    if scorer.can_rule_out:
        is_possible = softmax.is_possible(dialect, score)
        label, probability = only_if(is_possible, label), only_if(is_possible, probability)
    return [
        OutputColumn(Column(f"predicted_{place}", scorer.spec.target_kind), label, is_plain=True),
        OutputColumn(Column(f"probability_{place}", "number"), probability, is_plain=True),
    ]


class ClassLookup(NamedTuple):
    """How a blind script finds a class in Priors."""

    alias: Sql
    rank: Sql


def class_lookup(place: int) -> ClassLookup:
    if place == 1:
        return ClassLookup(Sql("k"), Sql("winner"))
    return ClassLookup(sql("k{}", place), runners_up.rank_at(place))


def class_at(place: int, dialect: Dialect, scorer: Scorer) -> Sql:
    kind, lookup = scorer.spec.target_kind, class_lookup(place)
    if not scorer.classes:
        return typed_class(dialect, sql("{}.class", lookup.alias), kind)
    if kind == "boolean":
        truths = {"true": dialect.types.true, "false": dialect.types.false}
        classes = [Sql(truths[label]) for label in scorer.classes]
    else:
        classes = [typed_class(dialect, dialect.literal(label), kind) for label in scorer.classes]
    return choose(sql("t.{}", lookup.rank), classes)
