"""Expressions over the Decision stage that say how one row fared, for live runs and for scripts."""

from nbsql.evaluate.metrics import LEAST_PROBABILITY
from nbsql.pipeline import runners_up, softmax
from nbsql.pipeline.scorer import Scorer
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import any_of, case
from nbsql.query.sql import Sql, sql


def scores_by_rank(scorer: Scorer) -> list[Sql]:
    return [sql("s{}", rank) for rank in range(1, len(scorer.classes) + 1)]


def chance(dialect: Dialect, scorer: Scorer, score: Sql) -> Sql:
    """A class's probability, which is 0 in a row that rules every class out."""
    probability = softmax.probability(dialect, score)
    if not scorer.can_rule_out:
        return probability
    return case([(softmax.is_possible(dialect, softmax.BEST), probability)], otherwise=0)


def log_loss(dialect: Dialect, probability: Sql) -> Sql:
    clipped = dialect.greatest([probability, dialect.literal(LEAST_PROBABILITY)])
    return sql("(-{}({}))", dialect.ln, clipped)


def is_among_top(dialect: Dialect, rank: Sql, places: int) -> Sql:
    """Whether predict --top lists the class of this rank."""
    conditions = [sql("{} = winner", rank)]
    for place in range(2, places + 1):
        is_possible = softmax.is_possible(dialect, runners_up.score_at(place))
        conditions.append(sql("({} = {} AND {})", rank, runners_up.rank_at(place), is_possible))
    return any_of(conditions)
