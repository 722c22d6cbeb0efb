"""An effect is one term's weights, with what is expected of them before any row is seen.

Its weights are `basis @ coefficients`, and each coefficient is a priori normal about 0. So the
basis says which shapes are likely: a number's neighbouring bins get like weights.
"""

import math
from collections.abc import Sequence
from functools import reduce

import numpy as np

from nbsql.train.methods.tuned.axes import Axes, Axis, cells_of
from nbsql.train.methods.tuned.bins import Array

FIRST_VARIANCES = {"prior": 100.0, "values": 1.0, "words": 2.0, "line": 1.0, "steps": 0.3}
LONGEST_LINE = 4  # standard deviations
LEAST_SHAPE = 0.01  # of the likeliest one's variance. An interaction leaves out fainter shapes.
ALL = slice(None)


class Part:
    """Coefficients that share a variance. Parts of one kind learn theirs from each other."""

    def __init__(self, kind: str, columns: slice = ALL, variance: float | None = None) -> None:
        self.kind = kind
        self.columns = columns
        self.first_variance = variance or FIRST_VARIANCES[kind]
        self.variance = self.first_variance


class Effect:
    def __init__(self, axes: Axes, basis: Array | None, parts: Sequence[Part], width: int) -> None:
        """With no `basis`, the coefficients are the weights. `width` is the scores of a row."""
        self.axes = tuple(axes)
        self.basis = basis
        self.parts = parts
        self.width = width
        self.cells = cells_of(axes)
        self.size = self.cells if basis is None else basis.shape[1]
        self.coefficients: Array = np.zeros((self.size, width))
        self.factors: Array = np.ones(self.size)  # each coefficient's variance over its part's

    def variances(self) -> Array:
        result = self.factors.copy()
        for part in self.parts:
            result[part.columns] *= part.variance
        return result

    def weights(self) -> Array:
        return self.coefficients if self.basis is None else self.basis @ self.coefficients


def prior_effect(class_rows: Sequence[float]) -> Effect:
    """Two classes need only one score: the second's log odds."""
    logs = np.log(class_rows)
    start = np.diff(logs) if len(logs) == 2 else logs - logs.mean()
    effect = Effect((), None, [Part("prior")], width=len(start))
    effect.coefficients[0] = start
    return effect


def single_effect(axis: Axis, width: int) -> Effect:
    if axis.centres is not None:
        return curve_effect(axis, axis.centres, width)
    if not axis.feature.is_words:
        return Effect([axis], None, [Part("values")], width)
    effect = Effect([axis], None, [Part("words")], width)
    rarity = np.log1p(axis.rows.max() / axis.rows)  # a rare word may say more than a common one
    effect.factors = rarity / rarity.mean()
    return effect


def curve_effect(axis: Axis, centres: Array, width: int) -> Effect:
    """A straight line, a step at each edge, and a weight of its own for being missing."""
    bins = len(centres)
    shares = bin_shares(axis, bins)
    steps = np.tril(np.ones((bins, bins - 1)), k=-1)
    steps = (steps - shares @ steps) * np.sqrt(2 * np.diff(places(shares)))

    basis = np.eye(axis.size, axis.size)
    basis[:bins, : bins - 1] = steps
    basis[:bins, bins - 1] = standardised(centres, shares).clip(-LONGEST_LINE, LONGEST_LINE)
    parts = [Part("steps", slice(bins - 1)), Part("line", slice(bins - 1, bins))]
    if axis.size > bins:
        parts.append(Part("values", slice(bins, None)))
    return Effect([axis], basis, parts, width)


def bin_shares(axis: Axis, bins: int) -> Array:
    return axis.rows[:bins] / float(axis.rows[:bins].sum())


def places(shares: Array) -> Array:
    """Each bin's place from 0 to 1: halfway between its quantile and its rank."""
    quantiles = shares.cumsum() - shares / 2
    result: Array = (quantiles + np.arange(len(shares)) / len(shares)) / 2
    return result


def standardised(centres: Array, shares: Array) -> Array:
    distances = centres - float(shares @ centres)
    return distances / (math.sqrt(shares @ distances**2) or 1)


def interaction_shapes(axis: Axis) -> Array:
    """Centred, so that a product of these says nothing that one feature could say alone."""
    shares = axis.shares
    shapes = np.eye(axis.size) - shares
    if axis.centres is not None:
        bins = len(axis.centres)
        place = places(bin_shares(axis, bins))
        likeness = np.eye(axis.size)
        likeness[:bins, :bins] = np.exp(-np.abs(place[:, None] - place))
        likeness = shapes @ likeness @ shapes.T
        sizes, vectors = np.linalg.eigh(likeness / (shares @ np.diag(likeness)))
        is_kept = sizes > LEAST_SHAPE * sizes.max()
        shapes = vectors[:, is_kept] * np.sqrt(sizes[is_kept])
    # Turned so that the rows' evidence on one shape is apart from that on the others.
    sizes, rotation = np.linalg.eigh(shapes.T @ (shares[:, None] * shapes))
    turned: Array = shapes @ rotation[:, sizes > 1e-12]
    return turned


def product_basis(shapes: Sequence[Array]) -> Array:
    """The first axis changes slowest, in the cells and in the coefficients."""

    def times(left: Array, right: Array) -> Array:
        product = left[:, None, :, None] * right[None, :, None, :]
        return product.reshape(len(left) * len(right), -1)

    return reduce(times, shapes)
