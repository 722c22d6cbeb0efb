"""How weights are ranked among a row's reasons. Both forms of the SQL take the rule from here."""

from nbsql.model.parameters import TIE
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import case
from nbsql.query.sql import Sql, sql

LINEAR_UP_TO = 100  # beyond it a weight goes by its logarithm, so that no strength exceeds 1e12


def strength(dialect: Dialect, weight: Sql, may_be_huge: bool = True) -> Sql:
    """A whole number, so that the last bits of a sum, which vary by engine, decide nothing."""
    if may_be_huge:
        squeezed = sql("{} + {}({} - {})", LINEAR_UP_TO, dialect.ln, weight, LINEAR_UP_TO - 1)
        weight = case([(sql("{} > {}", weight, LINEAR_UP_TO), squeezed)], otherwise=weight)
    return sql("FLOOR({} * {} + 0.5)", weight, dialect.literal(float(round(1 / TIE))))


def strongest_first(dialect: Dialect, weight: Sql, *names: Sql) -> Sql:
    """An ORDER BY. A tie goes to the first by name, byte for byte."""
    order = sql("{} DESC", strength(dialect, weight))
    for name in names:
        order = sql("{}, {}", order, dialect.exact_string(name))
    return order
