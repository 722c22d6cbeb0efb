"""Decision: from the scores of either form of Fit to each row's winner and its probability."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from nbsql.data.columns import Column
from nbsql.model.costs import Costs, costs_of
from nbsql.model.deciding import ROUNDING, refuse_idle_threshold
from nbsql.options import DecisionOptions, require
from nbsql.pipeline import runners_up, softmax
from nbsql.pipeline.costs import CHEAPEST, actual_scores, merit_of_class, with_cheapest
from nbsql.pipeline.fast.fit import fast_fit, fast_odds, lookups_for
from nbsql.pipeline.fast.lookups import Lookup
from nbsql.pipeline.fit import fit
from nbsql.pipeline.scorer import ModelRelations, Scorer
from nbsql.pipeline.softmax import BEST, RIVAL
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import aliased, case, choose, only_if
from nbsql.query.relation import ROW, Relation
from nbsql.query.sql import Sql, sql


@dataclass(frozen=True, kw_only=True)
class Wanted:
    """What the Decision stage is to have besides `winner`, a class's rank, and `probability`."""

    carried: Mapping[Sql, Sql]  # expressions over the rows, by name
    columns: Sequence[Column] = ()  # those that they read
    scores_of: Sequence[Sql] = ()  # classes, whose scores are then s1, s2 and so on
    true_scores: bool = False  # or else they may all be off by one constant for each row
    reads_total_often: bool = False
    places: int = 1  # with more, it has the columns that runners_up.py names
    shown: bool = False  # in the article's form, each cell has its value as the user has it
    codes: bool = False  # in the fast form, the codes come along, to look weights up again


class Decided(NamedTuple):
    """The stages up to Decision, and where they found the weights."""

    rows: Relation
    model: ModelRelations


class Choice(NamedTuple):
    """The class that the options choose, as expressions over a stage."""

    stage: Sql
    rank: Sql
    probability: Sql


def decision(rows: Relation, scorer: Scorer, options: DecisionOptions, wanted: Wanted) -> Relation:
    """All the stages that score. Only the article's form marks the rows with their numbers."""
    lookups = lookups_for(rows, scorer, wanted.true_scores)
    return decide(rows, scorer, options, wanted, lookups).rows


def decide(
    rows: Relation,
    scorer: Scorer,
    options: DecisionOptions,
    wanted: Wanted,
    lookups: Sequence[Lookup],
) -> Decided:
    """By these lookups, or without any in the article's form."""
    classes, model = len(scorer.classes), scorer.relations
    refuse_idle_threshold(options, classes)
    require(
        not classes or wanted.places <= classes,
        f"--top {wanted.places} is more than the model's {classes} classes.",
    )
    costs = costs_of(options, scorer.spec.target_kind, scorer.classes)
    if lookups:
        rows = fast_fit(rows, scorer, lookups, wanted.carried, wanted.codes)
        rows, choice = fast_choice(rows, scorer, options, costs, wanted)
    else:
        rows, model = fit(rows, scorer, wanted.columns, wanted.shown)
        rows, choice = articles_choice(rows, scorer, model, options, costs, wanted)
    return Decided(with_winner(rows, choice, options, scorer.can_rule_out), model)


def fast_choice(
    rows: Relation, scorer: Scorer, options: DecisionOptions, costs: Costs, wanted: Wanted
) -> tuple[Relation, Choice]:
    classes = len(scorer.classes)
    is_reused = wanted.reads_total_often or wanted.places > 1
    rows = fast_odds(rows, scorer, bool(options.cutoff), is_reused)
    choice = choice_by_odds(rows.dialect, options)
    if costs:
        rows = with_cheapest(rows, costs, scorer.classes)
        score = choose(CHEAPEST, [sql("s{}", rank) for rank in range(1, classes + 1)])
        choice = Choice(Sql("Cheapest"), CHEAPEST, softmax.probability(rows.dialect, score))
    if wanted.places == 1:
        return rows, choice
    rows = runners_up.from_scores(with_chosen(rows, choice), wanted.places, classes)
    return rows, Choice(Sql("Places"), runners_up.CHOSEN, choice.probability)


def articles_choice(
    rows: Relation,
    scorer: Scorer,
    model: ModelRelations,
    options: DecisionOptions,
    costs: Costs,
    wanted: Wanted,
) -> tuple[Relation, Choice]:
    has_cutoff = bool(options.cutoff)
    rows = odds(best(rows, scorer, model, has_cutoff, costs), scorer, wanted, has_cutoff, costs)
    choice = choice_by_odds(rows.dialect, options)
    if costs:
        probability = softmax.probability(rows.dialect, Sql("cheapest_score"))
        choice = Choice(Sql("Odds"), CHEAPEST, probability)
    if wanted.places == 1:
        return rows, choice
    rows = runners_up.from_likeliest(with_chosen(rows, choice), wanted.places)
    return rows, Choice(Sql("Places"), runners_up.CHOSEN, choice.probability)


def best(
    rows: Relation, scorer: Scorer, model: ModelRelations, has_cutoff: bool, costs: Costs
) -> Relation:
    shape, priors = scorer.shape(rows.by_split), model.priors
    if has_cutoff:
        rows = rows.add(
            "Ranks", "pipeline/decision/ranks", shape=shape, priors=priors, positive=scorer.positive
        )
        priors = Sql("Ranks")
    return rows.add(
        "Best",
        "pipeline/decision/best",
        shape=shape,
        priors=priors,
        cutoff=has_cutoff,
        costly=actual_scores(costs),
    )


def odds(
    rows: Relation, scorer: Scorer, wanted: Wanted, has_cutoff: bool, costs: Costs
) -> Relation:
    dialect, score = rows.dialect, Sql("score")
    orders = {}
    if costs:
        orders[Sql("by_cost")] = softmax.highest_first(dialect, merit_of_class(dialect, costs))
    if wanted.places > 1:
        orders[Sql("by_score")] = softmax.highest_first(dialect, score)
    if orders:
        rows = rows.add("Ordered", "pipeline/decision/ordered", orders=orders)
    # If only the row's name is wanted back, the rows need not be read again.
    by_name = list(wanted.columns) == [scorer.row_name]
    return rows.add(
        "Odds",
        "pipeline/decision/odds",
        rows=Sql("Ordered" if orders else "Best"),
        carried=aliased(dict.fromkeys(wanted.carried, ROW) if by_name else wanted.carried),
        joins_rows=not by_name,
        wanted=wanted.scores_of,
        cutoff=has_cutoff,
        costs=bool(costs),
        places=range(1, wanted.places + 1) if wanted.places > 1 else (),
        odds=softmax.odds(dialect, score, Sql("t.best")),
        is_highest=softmax.ties_with(dialect, score, Sql("t.rival" if has_cutoff else "t.best")),
    )


def choice_by_odds(dialect: Dialect, options: DecisionOptions) -> Choice:
    if not options.cutoff:
        return Choice(Sql("Odds"), Sql("highest"), Sql("1 / total"))
    of_positive = softmax.probability(dialect, Sql("positive_score"))
    is_reached = sql("{} >= {}", of_positive, dialect.literal(options.cutoff * (1 - ROUNDING)))
    return Choice(
        Sql("Odds"),
        rank=case([(is_reached, Sql("positive"))], otherwise=Sql("highest")),
        probability=case([(is_reached, of_positive)], softmax.probability(dialect, RIVAL)),
    )


def with_chosen(rows: Relation, choice: Choice) -> Relation:
    select = rows.render("pipeline/decision/chosen", rows=choice.stage, rank=choice.rank)
    return rows.widened("Chosen", select, 1)


def with_winner(
    rows: Relation, choice: Choice, options: DecisionOptions, can_rule_out: bool
) -> Relation:
    dialect = rows.dialect
    winner, probability = choice.rank, choice.probability
    if options.threshold:
        is_sure = sql("{} >= {}", probability, dialect.literal(options.threshold - ROUNDING))
        winner = only_if(is_sure, winner)
    if can_rule_out:
        has_winner = softmax.is_possible(dialect, BEST)
        winner = only_if(has_winner, winner)
        probability = only_if(has_winner, probability)
    select = rows.render(
        "pipeline/decision",
        is_plain=winner == Sql("highest"),
        rows=choice.stage,
        winner=winner,
        probability=probability,
    )
    return replace(rows.then("Decision", select), width=None)
