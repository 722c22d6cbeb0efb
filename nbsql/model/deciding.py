"""The rules of pipeline/decision.py for one row's scores, without a query."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from nbsql.errors import UsageError
from nbsql.model.costs import Costs, costs_of
from nbsql.model.parameters import TIE, Parameters
from nbsql.options import DecisionOptions

ROUNDING = 1e-12  # must not decide whether a cutoff or a threshold is reached


def refuse_idle_threshold(options: DecisionOptions, classes: int) -> None:
    takes_the_likeliest = not (options.cutoff or options.cost)
    if options.threshold and classes and takes_the_likeliest and options.threshold <= 1 / classes:
        raise UsageError(
            f"--threshold {options.threshold} can have no effect: the best of {classes} classes"
            f" always has a probability of at least {1 / classes:.3g}. To flag a class from that"
            f" probability up, use --cutoff {options.threshold}."
        )


@dataclass(frozen=True)
class Rule:
    classes: Sequence[str]
    threshold: float = 0.0
    cutoff: float | None = None
    positive: int = 0  # its index
    costs: Costs = field(default_factory=dict)

    @classmethod
    def of(cls, options: DecisionOptions, model: Parameters) -> Self:
        classes = model.classes
        refuse_idle_threshold(options, len(classes))
        return cls(
            classes,
            threshold=options.threshold or 0.0,
            cutoff=options.cutoff,
            positive=classes.index(model.positive(options.positive)),
            costs=costs_of(options, model.spec.target_kind, classes),
        )

    def chosen(self, scores: Sequence[float], odds: Sequence[float]) -> int:
        """The index of the class, whether or not it `is_sure`."""
        if self.costs:
            merits = dict(zip(self.classes, odds, strict=True))
            for (actual, predicted), amount in self.costs.items():
                merits[predicted] -= (amount - 1) * odds[self.classes.index(actual)]
            return highest(list(merits.values()))
        if not self.cutoff:
            return highest(scores)
        if odds[self.positive] / sum(odds) >= self.cutoff * (1 - ROUNDING):
            return self.positive
        rivals = list(scores)
        rivals[self.positive] = -math.inf
        return highest(rivals)

    def is_sure(self, probability: float) -> bool:
        return probability >= self.threshold - ROUNDING


def highest(numbers: Sequence[float]) -> int:
    """Its index. A tie goes to the last, which is the greatest class."""
    best = max(numbers)
    return max(index for index, number in enumerate(numbers) if number >= best - TIE)
