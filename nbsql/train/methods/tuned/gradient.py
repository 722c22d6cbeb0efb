"""The queries that sum the out-of-fold log loss, and its slope in each term's strength."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from nbsql.data.columns import Column
from nbsql.model.parameters import BYTES_PER_WEIGHT, Weights
from nbsql.model.spec import Spec, Term
from nbsql.pipeline import softmax
from nbsql.pipeline.fast.codes import coded
from nbsql.pipeline.fast.layout import Layout
from nbsql.pipeline.fast.lookups import GaussianLookup, ListLookup, Lookup, codes_of, joins_of
from nbsql.pipeline.inputs import bind, term_inputs
from nbsql.pipeline.outcomes import outcome_columns
from nbsql.query.cell import PRIME
from nbsql.query.constants import numbers
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import add_up, aliased, case, choose
from nbsql.query.relation import ROW, SPLIT, WEIGHT, Relation
from nbsql.query.sampling import spread
from nbsql.query.sql import Sql, Statement, sql
from nbsql.query.stages import Stage

FOLDS = 3
SHARE = Column("nbsql_share", "number")  # the part of a row's weight that falls in one fold
MOST_WEIGHTS = 400_000  # in one statement
ROOT_OF_TWO = 889516852  # of PRIME. Its multiples spread evenly, and apart from a sample's.
K = Sql("k")  # a class's rank, from 2


def most_cells(dialect: Dialect, classes: int) -> int:
    """How many cells of the terms' tables a statement has room for."""
    weights = MOST_WEIGHTS
    if dialect.limits.statement_length:
        weights = min(weights, dialect.limits.statement_length // BYTES_PER_WEIGHT)
    return weights // (FOLDS * classes)


def in_folds(rows: Relation, spec: Spec) -> tuple[Relation, Spec]:
    """The rows marked by fold, and the spec under which to count them."""
    draw = spread(rows.dialect, ROOT_OF_TWO)
    arms = [(sql("{} < {}", draw, PRIME * n // FOLDS), n) for n in range(1, FOLDS)]
    fold = case(arms, otherwise=FOLDS)
    columns = [rows.cell(column).value for column in rows.columns]
    if WEIGHT not in rows.marks:
        select = rows.render("methods/tuned/folded", rows=rows.rows, columns=columns, fold=fold)
        return rows.then("Folded", select).marked(SPLIT), replace(spec, weight=None)

    share = sql(
        "{each} + CASE WHEN f.split = {fold} THEN nbsql_weight - {folds} * {each} ELSE 0 END",
        each=sql("FLOOR(nbsql_weight / {})", FOLDS),
        fold=fold,
        folds=FOLDS,
    )
    select = rows.render(
        "methods/tuned/folded_by_weight",
        rows=rows.rows,
        columns=columns,
        share=share,
        share_name=SHARE.name,
        folds=numbers(rows.dialect, "split", range(1, FOLDS + 1)),
    )
    source = replace(rows.source, columns=(*rows.source.columns, SHARE))
    folded = rows.then("Folded", select).marked(SPLIT)
    folded = replace(folded, source=source, columns=(*rows.columns, SHARE))
    return folded, replace(spec, weight=SHARE.name)


@dataclass(frozen=True)
class Slopes:
    """The stages that look weights up are long, so they are written once for all passes."""

    spec: Spec
    lookup_stages: tuple[Stage, ...]
    prior: list[float]
    terms: list[Sql]  # a column for each strength

    @classmethod
    def of(
        cls, folds: Sequence[Weights], groups: Sequence[Sequence[Term]], rows: Relation
    ) -> "Slopes":
        """The terms of a group share a strength."""
        spec = folds[0].parameters.spec
        folded, _ = in_folds(rows, spec)
        stages = with_term_weights(folded, folds, groups).stages[len(folded.stages) :]
        terms = [sql("term{}", number) for number in range(1, len(groups) + 1)]
        return cls(spec, stages, folds[0].prior, terms)

    def sums(self, rows: Relation, strengths: Sequence[float]) -> Statement:
        """One row of 0, the loss and its slopes."""
        rows = self.misses(rows, strengths)
        return rows.statement("Tune", rows.render("methods/tuned/slopes", terms=self.terms))

    def products(self, rows: Relation) -> Statement:
        """For each slope a row of its number, and its products with all slopes, at strength 0."""
        rows = self.misses(rows, [0.0] * len(self.terms))
        select = rows.render(
            "methods/tuned/products",
            terms=self.terms,
            term_j=choose(Sql("j"), self.terms),
            numbers=numbers(rows.dialect, "j", range(1, len(self.terms) + 1)),
            many_classes=len(self.prior) > 2,
        )
        return rows.statement("Tune", select)

    def misses(self, rows: Relation, strengths: Sequence[float]) -> Relation:
        dialect = rows.dialect
        rows, _ = in_folds(rows, self.spec)
        rows = replace(rows, stages=(*rows.stages, *self.lookup_stages))
        offsets = [dialect.literal(weight - self.prior[0]) for weight in self.prior[1:]]
        addends = [choose(K, offsets, first=2)]
        for term, strength in zip(self.terms, strengths, strict=True):
            if strength > 0:
                addends.append(sql("{} * {}", dialect.literal(strength), term))
        scored = rows.render("methods/tuned/scored", terms=self.terms, score=add_up(addends))
        rows = rows.with_stage("Scored", scored, barrier=dialect.firm_barrier(len(self.terms) + 5))

        score, zero = Sql("score"), dialect.literal(0.0)
        all_odds = self.over_classes(Sql("SUM"), softmax.odds(dialect, score))
        misses = rows.render(
            "methods/tuned/misses",
            terms=self.terms,
            best=dialect.greatest([zero, self.over_classes(Sql("MAX"), score)]),
            total=sql("{} + {}", softmax.odds(dialect, zero), all_odds),
            probability=softmax.probability(dialect, score),
            other_classes=len(offsets),
        )
        return rows.with_stage("Misses", misses, barrier=dialect.firm_barrier(len(self.terms) + 6))

    def over_classes(self, aggregate: Sql, x: Sql) -> Sql:
        """With two classes there is only one to go over, which saves a sort."""
        if len(self.prior) == 2:
            return x
        return sql("{}({}) OVER (PARTITION BY nbsql_row)", aggregate, x)


def with_term_weights(
    rows: Relation, folds: Sequence[Weights], groups: Sequence[Sequence[Term]]
) -> Relation:
    """The stages Coded, Located and TermWeights."""
    dialect, model, classes = rows.dialect, folds[0].parameters, folds[0].classes
    inputs = bind(rows.source, model.spec, [model.edges])
    terms = term_inputs((term for group in groups for term in group), inputs)
    longest = dialect.tuning.longest_list
    if dialect.can(dialect.rounded_element) and not dialect.can(dialect.element):
        longest = MOST_WEIGHTS  # its only lists are of this kind, and far quicker than its joins
    lookups = Layout(dialect, folds, relative=True, longest_list=longest).lookups(terms)
    carried = {Sql("n"): Sql("1"), **outcome_columns(rows, classes)}
    rows = located(coded(rows, codes_of(lookups), carried, by_split=True), lookups, len(classes))

    weight_of = {
        each.name: term_weight(each, place(number), len(classes))
        for number, each in enumerate(lookups)
    }
    weights = []
    for group in groups:
        addends = [weight_of[term.name] for term in group if term.name in weight_of]
        weights.append(add_up(addends or [dialect.literal(0.0)]))
    select = rows.render(
        "methods/tuned/term_weights",
        weights=weights,
        joins=joins_of(lookups, from_coded=True),
        classes=numbers(dialect, "k", range(2, len(classes) + 1)),
    )
    return rows.with_stage("TermWeights", select, barrier=dialect.firm_barrier(len(weights) + 4))


def place(lookup_number: int) -> Sql:
    return sql("place{}", lookup_number)


def located(rows: Relation, lookups: Sequence[Lookup], classes: int) -> Relation:
    kept = [Sql("actual"), Sql("n"), SPLIT]
    places = {}
    for number, each in enumerate(lookups):
        if isinstance(each, ListLookup):
            places[place(number)] = each.index(from_coded=True)
        else:
            kept += [code.input.alias for code in each.codes]
    order = Sql("" if rows.dialect.can_materialize else "ORDER BY actual")
    places[ROW] = sql("ROW_NUMBER() OVER ({})", order) if classes > 2 else Sql("0")
    columns = list(dict.fromkeys(kept)) + aliased(places)
    select = rows.render("methods/tuned/located", columns=columns)
    return rows.with_stage("Located", select, barrier=rows.dialect.firm_barrier(len(columns)))


def term_weight(lookup: Lookup, place: Sql, classes: int) -> Sql:
    """For the class k, less the first class's."""
    if isinstance(lookup, ListLookup):
        return listed_weight(lookup, place)
    weights = [lookup.weight(index, from_coded=True) for index in range(classes)]
    of_k = choose(K, weights[1:], first=2)
    return sql("{} - {}", of_k, weights[0]) if isinstance(lookup, GaussianLookup) else of_k


def listed_weight(lookup: ListLookup, place: Sql) -> Sql:
    dialect = lookup.dialect
    # Three places keep the statement short.
    lists = [[round(weight, 3) for weight in own] for own in lookup.lists[1:]]
    joined = [weight for own in lists for weight in own]
    index = place if len(lists) == 1 else sql("{} + (k - 2) * {}", place, len(lists[0]))
    if dialect.can(dialect.rounded_element):
        return sql("COALESCE({}, 0)", dialect.rounded_element(joined, index))
    if len(joined) <= dialect.tuning.longest_list:
        return dialect.element_or_zero(joined, index)
    return choose(K, [dialect.element_or_zero(own, place) for own in lists], first=2)
