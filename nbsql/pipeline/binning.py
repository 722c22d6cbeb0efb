"""The bin that a number falls in, as one expression with the edges written into it."""

import math
from collections.abc import Sequence

from nbsql.query.cell import Cell, is_finite
from nbsql.query.expressions import all_of, case, choose, in_groups
from nbsql.query.relation import SPLIT
from nbsql.query.sql import Piece, Sql, sql

MOST_IN_TURN = 12  # more bins than this are searched in two steps


def bin_of(
    cell: Cell, edges_by_split: Sequence[Sequence[float]], results: Sequence[float] = ()
) -> Sql:
    """The bin's number from 1, or its entry in `results`. NULL where the cell is missing."""
    dialect, column = cell.dialect, cell.column
    conditions = []
    if column.form or column.kind not in ("integer", "number", "text"):
        x = cell.double()
    elif dialect.can(dialect.is_number):
        conditions.append(dialect.is_number(cell.value))  # once, and not for each edge
        x = dialect.to_double(cell.value)
    else:
        needs_cast = column.holds_text or dialect.narrows_float_literals
        x = cell.double() if needs_cast else cell.value
    if cell.may_not_be_finite or column.loose:
        # ABS overflows on the least value of an integer type.
        may_be_integer = column.declared and x == cell.value
        conditions.append(is_finite(dialect, dialect.to_double(x) if may_be_integer else x))

    searches = {}
    for edges in edges_by_split:
        outcomes: list[Piece] = list(range(1, len(edges) + 2))
        if results:
            outcomes = [dialect.literal(result) for result in results[: len(edges) + 1]]
        tops = [dialect.literal(edge) for edge in edges]
        searches[tuple(edges)] = search(x, tops, outcomes, may_be_null=not conditions)
    choices = [searches[tuple(edges)] for edges in edges_by_split]
    found = choices[0] if len(searches) == 1 else choose(SPLIT, choices)
    return sql("CASE WHEN {} THEN\n  {} END", all_of(conditions), found) if conditions else found


def search(x: Sql, tops: Sequence[Sql], outcomes: Sequence[Piece], may_be_null: bool) -> Sql:
    """A number on an edge falls in the lower bin. The last bin has no top."""
    size = 1 if len(outcomes) <= MOST_IN_TURN else math.isqrt(len(outcomes))
    arms = []
    for places in in_groups(range(len(outcomes)), size):
        last = places[-1]
        inner = [(sql("{} <= {}", x, tops[place]), outcomes[place]) for place in places[:-1]]
        outcome = case(inner, otherwise=outcomes[last]) if inner else outcomes[last]
        if last < len(tops):
            arms.append((sql("{} <= {}", x, tops[last]), outcome))
        elif may_be_null or not arms:
            arms.append((sql("{} IS NOT NULL", x), outcome))
        else:
            return case(arms, otherwise=outcome)
    return case(arms)
