"""Decision: from the scores of either form of Fit to each row's winner and its probability."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from nbsql.data.columns import Column
from nbsql.errors import UsageError
from nbsql.options import DecisionOptions
from nbsql.pipeline import softmax
from nbsql.pipeline.fast.fit import fast_fit, fast_odds, lookups_for
from nbsql.pipeline.fit import fit
from nbsql.pipeline.scorer import ModelRelations, Scorer
from nbsql.pipeline.softmax import BEST, RIVAL
from nbsql.query.expressions import aliased, case, only_if
from nbsql.query.relation import Relation
from nbsql.query.sql import Sql, sql

ROUNDING = 1e-12  # must not decide whether a cutoff or a threshold is reached


@dataclass(frozen=True, kw_only=True)
class Wanted:
    """What the Decision stage is to have besides `winner`, a class's rank, and `probability`."""

    carried: Mapping[Sql, Sql]  # expressions over the rows, by name
    columns: Sequence[Column] = ()  # those that they read
    scores_of: Sequence[Sql] = ()  # classes, whose scores are then s1, s2 and so on
    true_scores: bool = False  # or else they may all be off by one constant for each row
    reads_total_often: bool = False


def decision(rows: Relation, scorer: Scorer, options: DecisionOptions, wanted: Wanted) -> Relation:
    """All the stages that score. Only the article's form marks the rows with their numbers."""
    refuse_idle_threshold(options, len(scorer.classes))
    has_cutoff = bool(options.cutoff)
    if lookups := lookups_for(rows, scorer, wanted.true_scores):
        rows = fast_fit(rows, scorer, lookups, wanted.carried)
        rows = fast_odds(rows, scorer, has_cutoff, wanted.reads_total_often)
    else:
        rows, model = fit(rows, scorer, wanted.columns)
        rows = odds(best(rows, scorer, model, has_cutoff), wanted, has_cutoff)
    return decided(rows, options, scorer.can_rule_out)


def refuse_idle_threshold(options: DecisionOptions, classes: int) -> None:
    if options.threshold and classes and not options.cutoff and options.threshold <= 1 / classes:
        raise UsageError(
            f"--threshold {options.threshold} can have no effect: the best of {classes} classes"
            f" always has a probability of at least {1 / classes:.3g}."
        )


def best(rows: Relation, scorer: Scorer, model: ModelRelations, has_cutoff: bool) -> Relation:
    shape, priors = scorer.shape(rows.by_split), model.priors
    if has_cutoff:
        rows = rows.add(
            "Ranks", "pipeline/decision/ranks", shape=shape, priors=priors, positive=scorer.positive
        )
        priors = Sql("Ranks")
    return rows.add("Best", "pipeline/decision/best", shape=shape, priors=priors, cutoff=has_cutoff)


def odds(rows: Relation, wanted: Wanted, has_cutoff: bool) -> Relation:
    score = Sql("score")
    return rows.add(
        "Odds",
        "pipeline/decision/odds",
        carried=aliased(wanted.carried),
        wanted=wanted.scores_of,
        cutoff=has_cutoff,
        odds=softmax.odds(rows.dialect, score),
        is_highest=softmax.ties_with(rows.dialect, score, RIVAL if has_cutoff else BEST),
    )


def decided(rows: Relation, options: DecisionOptions, can_rule_out: bool) -> Relation:
    dialect = rows.dialect
    winner, probability = Sql("highest"), Sql("1 / total")
    if options.cutoff:
        of_positive = softmax.probability(dialect, Sql("positive_score"))
        is_reached = sql("{} >= {}", of_positive, dialect.literal(options.cutoff * (1 - ROUNDING)))
        winner = case([(is_reached, Sql("positive"))], otherwise=winner)
        probability = case([(is_reached, of_positive)], softmax.probability(dialect, RIVAL))
    if options.threshold:
        is_sure = sql("{} >= {}", probability, dialect.literal(options.threshold - ROUNDING))
        winner = only_if(is_sure, winner)
    if can_rule_out:
        has_winner = softmax.is_possible(dialect, BEST)
        winner = only_if(has_winner, winner)
        probability = only_if(has_winner, probability)
    is_plain = not (options.cutoff or options.threshold or can_rule_out)
    return rows.add(
        "Decision", "pipeline/decision", is_plain=is_plain, winner=winner, probability=probability
    )
