"""Conditions that are true, or else stop the statement: the checks of SQL that runs without us."""

from nbsql.query.dialect import Dialect, fail
from nbsql.query.sql import Sql, sql
from nbsql.query.templates import render


def insist(dialect: Dialect, condition: Sql, rows: Sql, message: str) -> Sql:
    """`condition` is about all of the `rows`, and so uses aggregates."""
    refusal = fail(dialect, message)
    return render(dialect, "checks/guard", condition=condition, rows=rows, refusal=refusal)


def insist_on_none(dialect: Dialect, subquery: Sql, message: str) -> Sql:
    return insist(dialect, Sql("COUNT(*) = 0"), sql("{} offenders", subquery), message)


def exactly(count: int, test: Sql) -> Sql:
    return sql("SUM(CASE WHEN {} THEN 1 ELSE 0 END) = {}", test, count)
