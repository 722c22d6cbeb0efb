"""A model's learned weights, gathered by the source columns that they are about."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, product
from typing import NamedTuple

from nbsql.model.parameters import Learned, Parameters
from nbsql.model.spec import NOTHING, PRIOR, Feature, Term, keys_in
from nbsql.present.axes import Axis, axis_of, bins_within
from nbsql.present.terms import TermCounts
from nbsql.present.values import feature_named, laid_out, unlisted_terms

Keys = tuple[str, ...]  # one for each axis
GAUSSIAN_STEPS = range(-12, 13)  # where its curve is cut, in fifths of a standard deviation


@dataclass(eq=False)
class Effect:
    """What the terms over some columns add to each class's score. A cell left out adds 0."""

    axes: list[Axis]
    weights: dict[Keys, list[float]]
    class_rows: list[float]

    @property
    def name(self) -> str:
        return laid_out([axis.name for axis in self.axes])

    @property
    def feature(self) -> Feature:
        return self.axes[0].feature

    def label(self, keys: Keys) -> str:
        return laid_out([axis.label(key) for axis, key in zip(self.axes, keys, strict=True)])

    def weight(self, keys: Keys, class_index: int) -> float:
        return self.weights[keys][class_index] if keys in self.weights else 0.0

    def share(self, keys: Keys) -> float:
        """Of the training rows. No pair is counted, so its columns are taken as independent."""
        rows = sum(self.class_rows)
        shares = (axis.rows.get(key, 0) / rows for axis, key in zip(self.axes, keys, strict=True))
        return math.prod(shares)

    def in_order(self) -> list[Keys]:
        """The cells that have a weight, and for a feature alone those that were counted."""
        cells = set(self.weights)
        if len(self.axes) == 1:
            cells |= {(key,) for key in self.axes[0].rows}

        def ranks(keys: Keys) -> list[tuple[float, str]]:
            return [axis.rank(key) for axis, key in zip(self.axes, keys, strict=True)][::-1]

        return sorted(cells, key=ranks)

    @cached_property
    def variances(self) -> list[float]:
        """For each class, that of its weight over the training rows."""
        shares = [self.share(keys) for keys in self.weights]
        of_class = variance_of_words if self.feature.is_words else variance_of_cells
        by_class = zip(*self.weights.values(), strict=True)
        variances = [of_class(shares, weights) for weights in by_class]
        return variances or [0.0] * len(self.class_rows)

    @cached_property
    def size(self) -> float:
        """The standard deviation of the weight. Of many classes, each counts by its rows."""
        if len(self.class_rows) == 2:  # one of the two has all its weights at 0
            return math.sqrt(sum(self.variances))
        return math.sqrt(dot(self.class_rows, self.variances) / sum(self.class_rows))


def variance_of_cells(shares: Sequence[float], weights: Sequence[float]) -> float:
    """A row is in one cell at most."""
    mean_square = dot(shares, [weight * weight for weight in weights])
    return max(0.0, mean_square - dot(shares, weights) ** 2)


def variance_of_words(shares: Sequence[float], weights: Sequence[float]) -> float:
    """A row has any number of words, which are taken as independent."""
    spreads = [share * max(0, 1 - share) for share in shares]
    return dot(spreads, [weight * weight for weight in weights])


def dot(left: Sequence[float], right: Sequence[float]) -> float:
    return sum(one * other for one, other in zip(left, right, strict=True))


class Reading(NamedTuple):
    """What the coarser copies of a feature have in common with it."""

    column: str
    treatment: str


def reading(feature: Feature) -> Reading:
    return Reading(feature.column, feature.treatment)


@dataclass
class Effects:
    """Reads a model's weights as log odds: of two classes, for the `positive` one over the other,
    and of more, for each over the average class."""

    model: Parameters
    learned: Learned
    positive: str

    def log_odds(self, weights: Sequence[float]) -> list[float]:
        if len(weights) == 2:
            base = weights[1 - self.model.classes.index(self.positive)]
        else:
            base = sum(weights) / len(weights)
        return [weight - base for weight in weights]

    def prior(self) -> list[float]:
        return self.log_odds(self.learned.cells[PRIOR][NOTHING, NOTHING])

    def ranked(self) -> list[Effect]:
        """Largest first."""
        spec = self.model.spec
        attributes = {*self.model.counts.by_attribute, *self.learned.cells}
        alike = defaultdict(list)
        for term in spec.scoring_terms + unlisted_terms(spec, attributes):
            alike[tuple(sorted(map(reading, self.features_of(term))))].append(term)
        effects = [self.effect_of(terms) for terms in alike.values()]
        return sorted(effects, key=lambda effect: -round(effect.size, 12))

    def features_of(self, term: Term) -> list[Feature]:
        return [feature_named(self.model.spec, name) for name in term.features]

    def effect_of(self, terms: Sequence[Term]) -> Effect:
        """The sum of terms that differ only in their bins, or in the order of their features."""
        if terms[0].name in self.learned.gaussians:
            return self.gaussian_effect(terms[0])
        features = [feature for term in terms for feature in self.features_of(term)]
        axes = {
            way: axis_of(self.model, [each for each in features if reading(each) == way])
            for way in map(reading, self.features_of(terms[0]))
        }
        sums: dict[Keys, list[float]] = {}
        for term in terms:
            for keys, weights in self.spread_over(axes, term):
                if keys in sums:
                    sums[keys] = [a + b for a, b in zip(sums[keys], weights, strict=True)]
                else:
                    sums[keys] = weights
        return Effect(list(axes.values()), sums, list(self.model.class_rows.values()))

    def spread_over(self, axes: dict[Reading, Axis], term: Term) -> list[tuple[Keys, list[float]]]:
        """A term's log odds, for each cell of the axes that one of its own cells covers."""
        ways = [reading(feature) for feature in self.features_of(term)]
        within = {
            way: bins_within(axes[way].edges, self.model.edges[name])
            for way, name in zip(ways, term.features, strict=True)
            if way.treatment == "bins"
        }
        result = []
        for (value, given), weights in self.learned.cells.get(term.name, {}).items():
            own = dict(zip(ways, keys_in(value, given, len(ways)), strict=True))
            covered = [within[way][own[way]] if way in within else [own[way]] for way in axes]
            log_odds = self.log_odds(weights)
            result += [(keys, log_odds) for keys in product(*covered)]
        return result

    def gaussian_effect(self, term: Term) -> Effect:
        """Its curve in narrow bins, with rows as a normal density would share them out."""
        counts = TermCounts(self.model, term)
        density = counts.pooled_density()
        step = density.stdev / 5
        edges = [density.mean + steps * step for steps in GAUSSIAN_STEPS]
        centre = self.model.edges[term.name][0]
        peaks = self.learned.cells[term.name][NOTHING, NOTHING]
        gaussians = self.learned.gaussians[term.name]
        rows: dict[str, float] = {}
        weights: dict[Keys, list[float]] = {}
        bounds = pairwise([edges[0] - step, *edges, edges[-1] + step])
        for number, (low, high) in enumerate(bounds, 1):
            x = (low + high) / 2 - centre
            scores = [
                peak - curve * (x - mean) ** 2
                for peak, (mean, curve) in zip(peaks, gaussians, strict=True)
            ]
            weights[(str(number),)] = self.log_odds(scores)
            share = density.cdf(high) - density.cdf(low)
            rows[str(number)] = counts.size((NOTHING, NOTHING)) * share
        # These edges are not whole numbers or whole days.
        is_date = counts.feature.family == "date"
        feature = replace(counts.feature, kind="timestamp" if is_date else "number")
        axis = Axis(feature, rows, edges=edges)
        return Effect([axis], weights, list(self.model.class_rows.values()))
