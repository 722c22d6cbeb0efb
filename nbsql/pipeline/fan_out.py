"""Gives each row a copy for every attribute, and each copy that attribute's own expression."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import override

from nbsql.query.constants import constants
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import choose
from nbsql.query.sql import Sql, indent, join, sql

FEW = 12


@dataclass(frozen=True)
class FanOut:
    """By a join to the attributes' numbers."""

    dialect: Dialect
    attributes: Sequence[str]

    def attribute(self) -> Sql:
        return Sql("a.attribute")

    def pick(self, choices: Sequence[Sql], is_text: bool = True) -> Sql:
        return choose(Sql("a.k"), choices)

    def join(self) -> Sql:
        rows = list(enumerate(self.attributes, 1))
        numbered = constants(self.dialect, {"k": "integer", "attribute": "text"}, rows)
        return sql("CROSS JOIN ({}) a", indent(numbered))


class FanOutByName(FanOut):
    """The easiest to read, for a few attributes."""

    @override
    def pick(self, choices: Sequence[Sql], is_text: bool = True) -> Sql:
        null = self.dialect.null("text" if is_text else "double")
        arms = [
            sql("WHEN {} THEN {}", self.dialect.literal(attribute), choice)
            for attribute, choice in zip(self.attributes, choices, strict=True)
            if choice != null
        ]
        return sql("CASE a.attribute\n  {}\nEND", join(arms, "\n  "))

    @override
    def join(self) -> Sql:
        names = constants(self.dialect, {"attribute": "text"}, [[a] for a in self.attributes])
        return sql("CROSS JOIN ({}) a", indent(names))


class FanOutByUnnesting(FanOut):
    """With no join, which takes far longer to plan."""

    @override
    def attribute(self) -> Sql:
        names = [self.dialect.literal(attribute) for attribute in self.attributes]
        return sql("{} AS attribute", self.pick(names))

    @override
    def pick(self, choices: Sequence[Sql], is_text: bool = True) -> Sql:
        picked = self.dialect.unnest(choices)
        return self.dialect.exact_constant(picked) if is_text else picked

    @override
    def join(self) -> Sql:
        return Sql()


def quickest_fan_out(dialect: Dialect, attributes: Sequence[str]) -> FanOut:
    kind = FanOutByUnnesting if dialect.can(dialect.unnest) else FanOut
    return kind(dialect, attributes)


def fan_out(dialect: Dialect, attributes: Sequence[str]) -> FanOut:
    if len(attributes) <= FEW:
        return FanOutByName(dialect, attributes)
    return quickest_fan_out(dialect, attributes)
