"""From the learned effects to the model that is stored."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from nbsql.model.parameters import CellWeights, Counts, Learned, Parameters
from nbsql.model.spec import NOTHING, PARENT_SEPARATOR, PRIOR
from nbsql.train.counting import rebinned
from nbsql.train.methods.tuned.axes import Axis
from nbsql.train.methods.tuned.bins import Array
from nbsql.train.methods.tuned.draw import Draw
from nbsql.train.methods.tuned.effects import Effect, product_basis
from nbsql.train.methods.tuned.interactions import term_of

DECIMALS = 5
LEAST_WEIGHT = 0.01  # a term with none larger is not worth looking up


def finished_model(counted: Parameters, effects: Sequence[Effect], draw: Draw) -> Parameters:
    prior = effects[0].weights()[0].copy()
    cells: CellWeights = {}
    kept = []
    for effect in effects[1:]:
        weights = effect.weights()
        if all(axis.is_coded for axis in effect.axes):
            # A value that training never saw adds nothing, so nothing must be the average.
            shares = product_basis([axis.shares[:, None] for axis in effect.axes])
            average = (shares * weights).sum(axis=0)
            weights = weights - average
            prior += average
        if np.abs(weights).max() >= LEAST_WEIGHT:
            cells[term_of(effect.axes).name] = by_cell(effect.axes, weights)
            kept.append(effect)

    prior = for_each_class(prior[None, :])[0] + corrections(counted, draw)
    prior -= np.logaddexp.reduce(prior)
    cells = {PRIOR: {(NOTHING, NOTHING): prior.round(DECIMALS + 4).tolist()}, **cells}
    return with_terms(counted, kept, Learned(cells))


def for_each_class(weights: Array) -> Array:
    """Against the first class, which then needs no lookups."""
    if weights.shape[1] == 1:
        return np.hstack([np.zeros_like(weights), weights])
    return weights - weights[:, :1]


def by_cell(axes: Sequence[Axis], weights: Array) -> dict[tuple[str, str], list[float]]:
    """Without the cells that have a key which no training row has."""
    is_seen = product_basis([axis.rows[:, None] for axis in axes]).ravel() > 0
    rounded = (for_each_class(weights).round(DECIMALS) + 0.0).tolist()  # adding 0 mends -0.0
    all_keys = product(*(axis.keys for axis in axes))
    return {
        (value, PARENT_SEPARATOR.join(parents) if parents else NOTHING): own
        for (value, *parents), own, seen in zip(all_keys, rounded, is_seen, strict=True)
        if seen
    }


def corrections(counted: Parameters, draw: Draw) -> Array:
    """From the classes' shares among the drawn rows to those that --priors asks for."""
    spec, classes = counted.spec, counted.classes
    observed = np.array([counted.class_rows[label] for label in classes])
    drawn = observed * [draw.share(label) for label in classes]
    wanted = observed
    if spec.uniform:
        wanted = np.ones(len(classes))
    elif spec.priors.keys() >= set(classes):  # or else the fit is about to be refused
        wanted = np.array([spec.priors[label] for label in classes])
    return np.asarray(np.log(wanted / drawn))


def with_terms(counted: Parameters, effects: Sequence[Effect], learned: Learned) -> Parameters:
    """With the pairs, and the coarse copies of numbers that they use."""
    coarse = {axis.name: axis for effect in effects for axis in effect.axes if axis.finer}
    counts = Counts(dict(counted.counts.freq), unlabelled=counted.counts.unlabelled)
    for name, axis in coarse.items():
        assert axis.finer
        as_fine = Counts()
        for (key, given), by_class in counted.counts.of(axis.finer.name).items():
            for label, rows in by_class.items():
                as_fine.freq[name, key, given, label] = rows
        counts.add(rebinned(as_fine, {name: axis.finer.edges}, {name: axis.edges}))

    features = (*counted.spec.features, *(axis.feature for axis in coarse.values()))
    spec = replace(
        counted.spec,
        features=features,
        pairs=tuple(term_of(effect.axes) for effect in effects if len(effect.axes) > 1),
        unscored=tuple(each.name for each in features if each.name not in learned.cells),
    )
    edges = counted.edges | {name: axis.edges for name, axis in coarse.items()}
    return Parameters(spec, edges, counts, learned)
