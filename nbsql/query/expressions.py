"""Expressions that every engine spells alike."""

from collections.abc import Iterable, Mapping, Sequence

from nbsql.query.sql import Piece, Sql, join, sql

LONGEST_SUM = 40  # engines limit the depth of an expression, so longer sums go in brackets
LONGEST_CHOICE = 6


def in_groups[Item](items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def case(
    arms: Iterable[tuple[Piece, Piece]], otherwise: Piece | None = None, of: Sql | None = None
) -> Sql:
    """The result of the first arm whose condition holds, or whose value equals `of`."""
    parts = [Sql("CASE") if of is None else sql("CASE {}", of)]
    parts += [sql("WHEN {} THEN {}", test, result) for test, result in arms]
    if otherwise is not None:
        parts.append(sql("ELSE {}", otherwise))
    return sql("{} END", join(parts, " "))


def only_if(condition: Sql, result: Piece) -> Sql:
    return case([(condition, result)])


def choose(index: Sql, choices: Sequence[Piece], first: int = 1) -> Sql:
    """The choice at `index`. A tree, so that a long list costs a few comparisons."""
    if len(choices) <= LONGEST_CHOICE:
        return case(enumerate(choices, first), of=index)
    quarter = (len(choices) + 3) // 4
    arms = []
    for number, part in enumerate(in_groups(choices, quarter)):
        start = first + number * quarter
        arms.append((sql("{} < {}", index, start + quarter), choose(index, part, start)))
    return case(arms)


def add_up(terms: Sequence[Sql]) -> Sql:
    """A sum with a term on each line."""
    if len(terms) <= LONGEST_SUM:
        return join(terms, "\n  + ")
    groups = [sql("({})", join(group, "\n  + ")) for group in in_groups(terms, LONGEST_SUM)]
    return join(groups, "\n  + ")


def all_of(conditions: Iterable[Sql]) -> Sql:
    return join(conditions, " AND ")


def any_of(conditions: Iterable[Sql]) -> Sql:
    return join(conditions, " OR ")


def aliased(expressions: Mapping[Sql, Sql]) -> list[Sql]:
    """The items of a SELECT, from the expression under each name."""
    return [sql("{} AS {}", expression, name) for name, expression in expressions.items()]
