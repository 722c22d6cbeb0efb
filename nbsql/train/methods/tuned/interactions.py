"""Chooses the pairs and triples that would raise the evidence most, from one pass each."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

from nbsql.model.spec import Spec, Term
from nbsql.train.methods.tuned.axes import Axes, Axis, cells_of, coarser
from nbsql.train.methods.tuned.descent import Descent, spans
from nbsql.train.methods.tuned.effects import (
    ALL,
    Effect,
    Part,
    interaction_shapes,
    product_basis,
)
from nbsql.train.methods.tuned.evidence import promise_of

MOST_PARTNERS = 24
MOST_CANDIDATES = 300
MOST_CELLS = 600  # in one candidate
MOST_SUMS = 500_000  # cells times scores, in all
LEAST_GAIN = 1.0
DOUBT = 0.7  # times the log of the candidates, as the best of many gains something by chance
REUSE_DISCOUNT = 0.3  # terms that share a feature partly repeat each other


class Order(NamedTuple):
    kind: str
    bins: int  # of a number
    suffix: str  # of such a number's name
    most_terms: int


PAIRS = Order("pair", bins=16, suffix="coarse", most_terms=30)
TRIPLES = Order("triple", bins=5, suffix="coarser", most_terms=15)


class Found(NamedTuple):
    gain: float
    effect: Effect


@dataclass(frozen=True)
class Search:
    partners: list[Axis]  # the strongest first
    taken: set[str]  # names

    @classmethod
    def among(cls, singles: Sequence[Effect], spec: Spec) -> Self:
        able = [effect for effect in singles if can_pair(effect.axes[0])]
        able.sort(key=lambda effect: -strength(effect))
        return cls([effect.axes[0] for effect in able[:MOST_PARTNERS]], set(spec.by_name))

    def best_pairs(self, descent: Descent) -> list[Effect]:
        places = range(len(self.partners))
        return self.best(descent, PAIRS, [(one, other) for other in places for one in range(other)])

    def best_triples(self, descent: Descent, pairs: Sequence[Effect]) -> list[Effect]:
        """Each is one of the pairs with a third feature."""
        groups = []
        for pair in pairs:
            own = {self.partners.index(axis.finer or axis) for axis in pair.axes}
            thirds = [place for place in range(len(self.partners)) if place not in own]
            groups += [tuple(sorted({*own, third})) for third in thirds]
        return self.best(descent, TRIPLES, dict.fromkeys(groups))

    def best(
        self, descent: Descent, order: Order, groups: Iterable[tuple[int, ...]]
    ) -> list[Effect]:
        width = descent.effects[0].width
        axes = [coarser(axis, order.bins, self.new_name(axis, order)) for axis in self.partners]
        candidates = self.affordable(([axes[place] for place in group] for group in groups), width)
        if not candidates:
            return []
        sums = descent.passes.sums_of_candidates(descent.weights(), candidates)
        shapes_of = cache(interaction_shapes)
        least_gain = LEAST_GAIN + DOUBT * math.log(len(candidates))
        found = []
        for own, cells in zip(candidates, spans(list(map(cells_of, candidates))), strict=True):
            basis = product_basis([shapes_of(axis) for axis in own])
            promise = promise_of(basis, sums.misses[cells], sums.spreads[cells], descent.room)
            if promise.gain > least_gain:
                part = Part(order.kind, ALL, promise.variance)
                found.append(Found(promise.gain, Effect(own, basis, [part], width)))
        return most_varied(found, order.most_terms)

    def new_name(self, axis: Axis, order: Order) -> str:
        name = f"{axis.name} ({order.suffix})"
        while name in self.taken:
            name += "'"
        return name

    def affordable(self, candidates: Iterable[list[Axis]], width: int) -> list[list[Axis]]:
        chosen, budget = [], MOST_SUMS // width
        for axes in candidates:
            name = term_of(axes).name  # a column can be named like a pair of others
            if cells_of(axes) <= min(MOST_CELLS, budget) and name not in self.taken:
                chosen.append(axes)
                self.taken.add(name)
                budget -= cells_of(axes)
        return chosen[:MOST_CANDIDATES]


def term_of(axes: Axes) -> Term:
    return Term(axes[0].name, tuple(axis.name for axis in axes[1:]))


def can_pair(axis: Axis) -> bool:
    """The bins of a date are kept out, so that no pair carries a trend beyond its period."""
    return axis.is_coded and axis.feature.family != "date"


def strength(single: Effect) -> float:
    """The variance of its weights over the rows."""
    shares, weights = single.axes[0].shares, single.weights()
    return round(float((shares @ (weights - shares @ weights) ** 2).sum()), 9)


def most_varied(found: list[Found], most: int) -> list[Effect]:
    uses: Counter[Axis] = Counter()

    def worth(each: Found) -> float:
        repeats = sum(uses[axis] for axis in each.effect.axes)
        return round(each.gain / (1 + REUSE_DISCOUNT * repeats), 4)

    chosen: list[Effect] = []
    while found and len(chosen) < most:
        best = max(found, key=worth)
        found.remove(best)
        chosen.append(best.effect)
        uses.update(best.effect.axes)
    return chosen
