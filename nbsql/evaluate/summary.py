"""The query of a live evaluation: it scores the tested rows, and returns only sums.

It has *parts*. Part 0 is the confusion matrix, and part N a histogram of class N's probability.
With more than two classes, a last part is a histogram of each row's highest probability.
"""

from typing import Any, NamedTuple

from nbsql.evaluate.measures import chance, is_among_top, log_loss, scores_by_rank
from nbsql.evaluate.question import Question
from nbsql.model.parameters import RULED_OUT
from nbsql.pipeline import softmax
from nbsql.pipeline.decision import Wanted, decision
from nbsql.pipeline.outcomes import outcome_columns
from nbsql.pipeline.scorer import Scorer
from nbsql.query.constants import numbers
from nbsql.query.expressions import choose
from nbsql.query.relation import WEIGHT, Relation
from nbsql.query.sql import Sql, Statement, sql

RESOLUTION = 256  # histogram buckets for each unit of ln(1 + |log odds|)
CONFUSION = 0  # a part
POOLED = 0  # in the place of a split's number
PARTS_WIDTH = 8  # the columns of evaluate/parts.sql, apart from a weight


class Summed(NamedTuple):
    """A row of the result, in the driver's own types. Splits and classes are numbered from 1.

    A histogram has a POOLED row for each bucket, and for each split a row over all buckets.
    """

    part: Any
    split: Any
    actual: Any  # in the confusion matrix
    outcome: Any  # the class predicted, or the bucket
    tenth: Any  # of probability, that the bucket lies in
    hits: Any  # rows whose class is among the --top, or is that of the histogram
    misses: Any
    amount: Any  # the sum of their log losses, or of their probabilities
    lowest: Any  # probability
    highest: Any
    ordered_pairs: Any  # of a hit and a miss in one split, where the hit ranks higher


def likeliest_part(question: Question) -> int | None:
    return len(question.labels) + 1 if len(question.classes) > 2 else None


def summary(held: Relation, scorer: Scorer, question: Question) -> Statement:
    dialect, weighted = held.dialect, WEIGHT in held.marks
    wanted = Wanted(
        carried=outcome_columns(held, question.labels),
        scores_of=[dialect.literal(label) for label in scorer.classes],
        reads_total_often=True,
        places=question.places,
    )
    rows = with_parts(decision(held, scorer, question.decision, wanted), scorer, question, weighted)
    probability = chance(dialect, scorer, Sql("score"))
    chances = rows.render("evaluate/chances", weighted=weighted, probability=probability)
    doubt = [Sql("CASE WHEN p < 0.5 THEN p ELSE 1 - p END"), dialect.literal(1e-300)]
    rows = rows.with_stage("Chances", chances, barrier=dialect.barrier).add(
        "Buckets",
        "evaluate/buckets",
        weighted=weighted,
        resolution=RESOLUTION,
        doubt=dialect.greatest(doubt),
        loss=log_loss(dialect, Sql("p")),
    )
    select = rows.render(
        "evaluate/summary",
        copies=numbers(dialect, "pooled", (0, 1)),
        is_left=not dialect.left_joins_need_equality,
    )
    return rows.statement("Fit", select)


def with_parts(rows: Relation, scorer: Scorer, question: Question, weighted: bool) -> Relation:
    dialect, last = rows.dialect, likeliest_part(question)
    scores = scores_by_rank(scorer) + [dialect.literal(RULED_OUT)] * len(question.strangers)
    if last:
        scores.append(softmax.BEST)
    likeliest = Sql("highest")
    if question.decision.cutoff:  # `highest` then passes over the positive class
        likeliest = softmax.rank_of_highest(dialect, scores_by_rank(scorer), softmax.BEST)
    is_possible = softmax.is_possible(dialect, softmax.BEST)
    select = rows.render(
        "evaluate/parts",
        weighted=weighted,
        score=choose(Sql("CASE WHEN k = 0 THEN actual ELSE k END"), scores),
        is_among_top=is_among_top(dialect, Sql("actual"), question.places),
        last=last,
        is_likeliest=sql("actual = {} AND {}", likeliest, is_possible),
        parts=numbers(dialect, "k", range(len(scores) + 1)),
    )
    return rows.with_stage("Parts", select, barrier=dialect.firm_barrier(PARTS_WIDTH + weighted))
