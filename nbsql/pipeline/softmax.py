"""From scores to probabilities and winners. Every query takes these rules from here."""

from collections.abc import Sequence

from nbsql.model.parameters import RULED_OUT, TIE
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import case
from nbsql.query.sql import Sql, sql

BEST = Sql("best")  # the column with each row's highest score
RIVAL = Sql("rival")  # and that with the highest of some of its classes
LOWEST = -1e300  # below any score
NUDGE = TIE / 100  # for each rank: more than rounding, and less than a real difference


def odds(dialect: Dialect, score: Sql, best: Sql = BEST) -> Sql:
    """Against the best class, so that nothing overflows. The column `total` is their sum."""
    return dialect.exp(sql("{} - {}", score, best))


def probability(dialect: Dialect, score: Sql) -> Sql:
    """Over the rows t. On ClickHouse a bare name could mean a column of the result."""
    return sql("{} / t.total", odds(dialect, score, Sql("t.best")))


def ties_with(dialect: Dialect, score: Sql, highest: Sql) -> Sql:
    """The greatest of the classes that tie with the highest score is the winner."""
    return sql("{} >= {} - {}", score, highest, dialect.literal(TIE))


def rank_of_highest(dialect: Dialect, by_rank: Sequence[Sql], highest: Sql) -> Sql:
    arms = [(ties_with(dialect, each, highest), rank) for rank, each in enumerate(by_rank, 1)]
    return case(reversed(arms))


def highest_first(dialect: Dialect, score: Sql) -> Sql:
    """An ORDER BY of one row's classes."""
    return sql("{} + class_rank * {} DESC, class_rank DESC", score, dialect.literal(NUDGE))


def is_possible(dialect: Dialect, score: Sql) -> Sql:
    """Under --smoothing none, a count of zero rules a class out."""
    return sql("{} > {}", score, dialect.literal(RULED_OUT / 2))
