"""From scores to probabilities and winners. Every query takes these rules from here."""

from nbsql.model.parameters import RULED_OUT, TIE
from nbsql.query.dialect import Dialect
from nbsql.query.sql import Sql, sql

BEST = Sql("best")  # the column with each row's highest score
RIVAL = Sql("rival")  # and that with the highest of some of its classes


def odds(dialect: Dialect, score: Sql) -> Sql:
    """Against the best class, so that nothing overflows. The column `total` is their sum."""
    return dialect.exp(sql("{} - best", score))


def probability(dialect: Dialect, score: Sql) -> Sql:
    return sql("{} / total", odds(dialect, score))


def ties_with(dialect: Dialect, score: Sql, highest: Sql) -> Sql:
    """The greatest of the classes that tie with the highest score is the winner."""
    return sql("{} >= {} - {}", score, highest, dialect.literal(TIE))


def is_possible(dialect: Dialect, score: Sql) -> Sql:
    """Under --smoothing none, a count of zero rules a class out."""
    return sql("{} > {}", score, dialect.literal(RULED_OUT / 2))
