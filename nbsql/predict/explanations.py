"""The query of explain."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nbsql.data.columns import Column
from nbsql.model.spec import PRIOR, Spec, Term
from nbsql.options import DecisionOptions, require
from nbsql.pipeline.decision import Wanted, decide
from nbsql.pipeline.fast.leads import with_picks
from nbsql.pipeline.fast.lookups import Lookup
from nbsql.pipeline.fast.picks import Part, Picking, lookups_for_picks, pick_at, weight_at
from nbsql.pipeline.fit import with_row_numbers
from nbsql.pipeline.leads import leads
from nbsql.pipeline.scorer import Scorer
from nbsql.pipeline.shown import CarriedValues, laid_out, source_terms
from nbsql.pipeline.strength import strongest_first
from nbsql.predict.outputs import (
    Carried,
    Output,
    OutputColumn,
    carried_columns,
    finite_weight,
    typed_class,
)
from nbsql.predict.predictions import class_at
from nbsql.query.constants import numbers
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import case, choose, only_if
from nbsql.query.relation import ROW, Relation
from nbsql.query.source import Source
from nbsql.query.sql import Sql, sql

MOST_PICKS = 20  # each takes a stage of the fast form
PICK, LEAD = Sql("t.pick"), Sql("t.lead_of_pick")


class Line(NamedTuple):
    """The result's own columns, as expressions."""

    predicted: Sql
    against: Sql
    feature: Sql
    value: Sql
    weight: Sql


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
    carried = carried_columns(source.ids, Line._fields)
    is_numbered = not carried and not single
    request = Explanation(scorer, options, carried, is_numbered, top, ordered)
    rows = Relation.of(source)
    lookups = lookups_for_picks(
        rows, scorer, true_scores=False, others=len(carried) + 3 * MOST_PICKS
    )
    if lookups and (top is None or top <= MOST_PICKS):
        return request.fast_form(rows, lookups)
    return request.articles_form(rows)


@dataclass(frozen=True)
class Explanation:
    scorer: Scorer
    options: DecisionOptions
    carried: Sequence[Carried]
    is_numbered: bool
    top: int | None
    ordered: bool

    def articles_form(self, rows: Relation) -> Output:
        dialect, scorer, kind = rows.dialect, self.scorer, self.scorer.spec.target_kind
        read = [each.read for each in self.carried]
        wanted = Wanted(carried={}, columns=read, places=2, shown=True)
        decided = decide(rows, scorer, self.options, wanted, lookups=())
        rows = leads(decided, scorer, positive=None, shown=True).add(
            "Reasons", "predict/explain/reasons", feature=source_feature(dialect, scorer.spec)
        )
        winner = only_if(Sql("r.winner IS NOT NULL"), Sql("r.for_class"))
        line = Line(
            predicted=typed_class(dialect, winner, kind),
            against=typed_class(dialect, Sql("r.against_class"), kind),
            feature=Sql("r.feature"),
            value=Sql("r.shown"),
            weight=Sql("r.weight"),
        )
        return self.output(
            rows,
            [each.output(each.cell(dialect)) for each in self.carried],
            line,
            "predict/explain/explanations",
            order=strongest_first(dialect, Sql("ABS(weight)"), Sql("feature"), Sql("shown")),
            top=self.top,
            ordered=self.ordered,
        )

    def fast_form(self, rows: Relation, lookups: Sequence[Lookup]) -> Output:
        dialect, scorer, terms = rows.dialect, self.scorer, self.scorer.terms(rows.source)
        cells = {each.alias: each.cell(dialect) for each in self.carried}
        values = CarriedValues.of(rows.source, terms, cells)
        carried = dict(values.carried)
        if self.ordered or self.is_numbered:
            read = [*(each.read for each in self.carried), *values.columns]
            rows = with_row_numbers(rows, terms, read, once=False)
            carried[ROW] = ROW
        wanted = Wanted(carried=carried, places=2, codes=True)
        decided = decide(rows, scorer, self.options, wanted, lookups)
        kept = {name: name for name in [*carried, Sql("winner"), Sql("place2")]}
        parts = term_parts(scorer.spec)
        count = min(self.top or len(parts), len(parts))
        picking = Picking(parts=list(parts.values()), count=count, by_size=True, kept=kept)
        rows = with_a_row_for_each(
            with_picks(decided.rows, lookups, scorer, picking), picking.places
        )

        texts = [shown_value(dialect, term, values) for term in parts]
        line = Line(
            predicted=class_at(1, dialect, scorer),
            against=class_at(2, dialect, scorer),
            feature=choose(PICK, [dialect.literal(part.name) for part in parts.values()]),
            value=choose(PICK, texts),
            weight=LEAD,
        )
        order = [ROW, strongest_first(dialect, sql("ABS({})", LEAD)), PICK]
        return self.output(
            rows,
            [each.output(sql("t.{}", each.alias)) for each in self.carried],
            line,
            "predict/explain/picked",
            order=order if self.ordered else None,
        )

    def output(
        self, rows: Relation, ids: list[OutputColumn], line: Line, template: str, **pieces: object
    ) -> Output:
        dialect, kind = rows.dialect, self.scorer.spec.target_kind
        if self.is_numbered:
            ids = [OutputColumn(Column("row", "integer"), Sql("t.nbsql_row"))]
        weight = finite_weight(dialect, line.weight) if self.scorer.can_rule_out else line.weight
        columns = [
            *ids,
            OutputColumn(Column("predicted", kind), line.predicted, is_plain=True),
            OutputColumn(Column("against", kind), line.against),
            OutputColumn(
                Column("feature", "text"), dialect.shown_text(line.feature), is_plain=True
            ),
            OutputColumn(Column("value", "text"), dialect.shown_text(line.value)),
            OutputColumn(Column("weight", "number"), weight, is_plain=True),
        ]
        selected = [each.selected(dialect) for each in columns]
        return Output(
            step="Explain",
            source=rows.source,
            query=rows,
            select=rows.render(template, columns=selected, **pieces),
            columns=[each.column for each in columns],
            telltales=("predicted", "against"),
        )


def source_feature(dialect: Dialect, spec: Spec) -> Sql:
    """A cell's attribute, named by the source columns that it reads."""
    attribute = Sql("l.attribute")
    renamings = [
        (dialect.literal(name), dialect.literal(term.name))
        for name, term in source_terms(spec).items()
        if term.name != name
    ]
    return case(renamings, otherwise=attribute, of=attribute) if renamings else attribute


def term_parts(spec: Spec) -> dict[Term, Part]:
    """A part for the prior and for each set of source columns, in the order of their names."""
    over = {Term(PRIOR): {PRIOR: 1}}
    for name, term in source_terms(spec).items():
        over.setdefault(term, {})[name] = 1
    return {term: Part(term.name, over[term]) for term in sorted(over, key=lambda term: term.name)}


def shown_value(dialect: Dialect, term: Term, values: CarriedValues) -> Sql:
    if term.name == PRIOR:
        return dialect.null("text")
    return laid_out(dialect, [values.texts[column] for column in term.features])


def with_a_row_for_each(rows: Relation, places: range) -> Relation:
    """The stage Picked, from Picks."""
    dialect = rows.dialect
    unnests = dialect.can(dialect.unnest)

    def in_turn(column_at: Callable[[int], Sql]) -> Sql:
        columns = [column_at(place) for place in places]
        return dialect.unnest(columns) if unnests else choose(Sql("p.k"), columns)

    select = rows.render(
        "predict/explain/spread",
        pick=in_turn(pick_at),
        weight=in_turn(weight_at),
        places=None if unnests else numbers(dialect, "k", places),
    )
    return rows.then("Picked", select)
