"""What labelled rows carry through scoring, so that a prediction can be held against the truth."""

from collections.abc import Sequence

from nbsql.query.expressions import case
from nbsql.query.relation import CLASS, SPLIT, WEIGHT, Relation
from nbsql.query.sql import Sql


def outcome_columns(rows: Relation, classes: Sequence[str] = ()) -> dict[Sql, Sql]:
    """Each row's split, its weight `n` if it has one, and its `actual` class: a rank, or a key."""
    actual = CLASS
    if classes:
        ranks = [(rows.dialect.literal(label), rank) for rank, label in enumerate(classes, 1)]
        actual = case(ranks, of=CLASS)
    columns = {Sql("split"): SPLIT if rows.by_split else Sql("1"), Sql("actual"): actual}
    if WEIGHT in rows.marks:
        columns[Sql("n")] = WEIGHT
    return columns
