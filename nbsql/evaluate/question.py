"""What an evaluation asks of each tested row, with the classes that its options name found."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from nbsql.data.columns import Kind
from nbsql.data.values import key_of
from nbsql.model.costs import Costs, costs_of
from nbsql.model.parameters import Parameters, ranked
from nbsql.options import DecisionOptions


@dataclass(frozen=True, kw_only=True)
class Question:
    decision: DecisionOptions
    top: int | None
    target_kind: Kind
    classes: Sequence[str]  # that can be predicted; empty where only the database knows them
    strangers: Sequence[str] = ()  # the labels of tested rows that training never saw
    positive: str | None  # None leaves it to be the rarest of a training side
    costs: Costs

    @classmethod
    def of(
        cls,
        model: Parameters,
        decision: DecisionOptions,
        top: int | None,
        tested_labels: Iterable[str] = (),
    ) -> Self:
        kind = model.spec.target_kind
        has_positive = decision.cutoff or decision.positive is not None
        return cls(
            decision=decision,
            top=top,
            target_kind=kind,
            classes=model.classes,
            strangers=ranked(set(tested_labels) - set(model.classes), kind),
            positive=model.positive(decision.positive) if has_positive else None,
            costs=costs_of(decision, kind, model.classes),
        )

    @classmethod
    def blind(cls, kind: Kind, decision: DecisionOptions, top: int | None) -> Self:
        return cls(
            decision=decision,
            top=top,
            target_kind=kind,
            classes=(),
            positive=key_of(decision.positive, kind, "--positive"),
            costs=costs_of(decision, kind, classes=()),
        )

    @cached_property
    def labels(self) -> list[str]:
        """In the order that numbers them in a query, from 1."""
        return [*self.classes, *self.strangers]

    @property
    def places(self) -> int:
        return int(self.top or 1)

    @property
    def named_classes(self) -> list[str]:
        named = {label for mistake in self.costs for label in mistake}
        return sorted(named if self.positive is None else named | {self.positive})
