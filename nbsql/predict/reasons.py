"""predict --reasons: the source columns that speak most for a class, beside each prediction."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from nbsql.data.columns import Column
from nbsql.model.spec import Spec
from nbsql.options import DecisionOptions
from nbsql.pipeline.decision import Wanted, decide
from nbsql.pipeline.fast.leads import with_picks
from nbsql.pipeline.fast.picks import Part, Picking, lookups_for_picks, pick_at, weight_at
from nbsql.pipeline.leads import leads, with_strongest_columns
from nbsql.pipeline.scorer import Scorer
from nbsql.pipeline.shown import CarriedValues, source_terms
from nbsql.predict.outputs import OutputColumn, finite_weight, settled
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import case, choose, only_if
from nbsql.query.relation import Relation
from nbsql.query.sql import Sql, sql


class Reason(NamedTuple):
    """As expressions over the last stage."""

    name: Sql
    value: Sql
    weight: Sql


def reason_columns(count: int) -> list[Column]:
    columns = []
    for place in range(1, count + 1):
        columns.append(Column(f"reason_{place}", "text"))
        columns.append(Column(f"reason_{place}_value", "text"))
        columns.append(Column(f"reason_{place}_weight", "number"))
    return columns


def decision_with_reasons(
    rows: Relation,
    scorer: Scorer,
    options: DecisionOptions,
    wanted: Wanted,
    own: Sequence[OutputColumn],
    count: int,
) -> tuple[Relation, list[OutputColumn]]:
    """All the stages that score, and over the last of them the `own` columns and the reasons."""
    positive = None if options.positive is None else scorer.positive
    is_long = bool(rows.source.long)
    values = CarriedValues.of(rows.source, scorer.terms(rows.source), wanted.carried)
    wanted = replace(
        wanted,
        carried=values.carried,
        columns=[*wanted.columns, *values.columns],
        places=max(wanted.places, 2),
        shown=is_long,
        codes=True,
    )
    others = len(wanted.carried) + len(own) + 3 * count
    lookups = lookups_for_picks(rows, scorer, wanted.true_scores, others)
    decided = decide(rows, scorer, options, wanted, lookups)
    if lookups:
        kept, own = settled(own, beside=[*wanted.carried, Sql("winner"), Sql("probability")])
        parts = column_parts(scorer.spec)
        picking = Picking(parts=parts, count=count, by_size=False, positive=positive, kept=kept)
        rows = with_picks(decided.rows, lookups, scorer, picking)
        reasons = picked_reasons(rows.dialect, picking, values)
    else:
        rows = leads(decided, scorer, positive, shown=is_long)
        rows, reasons = articles_reasons(rows, scorer.spec, values, count)

    cells = []
    for name, value, weight in reasons:
        if scorer.can_rule_out:
            weight = finite_weight(rows.dialect, weight)
        cells += [rows.dialect.ordinary_text(name), rows.dialect.shown_text(value), weight]
    if scorer.can_rule_out or options.threshold:
        has_class = Sql("t.winner IS NOT NULL" if positive is None else "t.probability IS NOT NULL")
        cells = [only_if(has_class, cell) for cell in cells]
    named = zip(reason_columns(count), cells, strict=True)
    return rows, [*own, *(OutputColumn(column, cell, is_plain=True) for column, cell in named)]


def articles_reasons(
    rows: Relation, spec: Spec, values: CarriedValues, count: int
) -> tuple[Relation, list[Reason]]:
    """Long rows bring their values along with their attributes."""
    is_long = bool(rows.source.long)
    arms = [(rows.dialect.literal(name), text) for name, text in values.texts.items()]
    reasons = []
    for place in range(1, count + 1):
        name = sql("t.feature{}", place)
        value = sql("t.shown{}", place) if is_long else case(arms, of=name)
        reasons.append(Reason(name, value, sql("t.weight{}", place)))
    return with_strongest_columns(rows, spec, count, shown=is_long), reasons


def picked_reasons(dialect: Dialect, picking: Picking, values: CarriedValues) -> list[Reason]:
    names = [dialect.literal(part.name) for part in picking.parts]
    texts = [values.texts[part.name] for part in picking.parts]
    reasons = []
    for place in picking.places:
        pick, weight = sql("t.{}", pick_at(place)), sql("t.{}", weight_at(place))
        reasons.append(Reason(choose(pick, names), choose(pick, texts), weight))
    return reasons


def column_parts(spec: Spec) -> list[Part]:
    """A part for each source column, in the order of their names."""
    shares: dict[str, dict[str, int]] = {}
    for name, term in source_terms(spec).items():
        for column in term.features:
            shares.setdefault(column, {})[name] = len(term.features)
    return [Part(column, shares[column]) for column in sorted(shares)]
