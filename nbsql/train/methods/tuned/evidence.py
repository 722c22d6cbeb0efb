"""How large each effect may be, by MacKay's evidence rule. It needs no held-out rows."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from nbsql.train.methods.tuned.bins import Array
from nbsql.train.methods.tuned.effects import Effect, Part

MOST_ROTATED = 130  # coefficients, as the cost grows with their cube
# How many coefficients' worth of say each of these has in an estimate.
SAY_OF_FIRST_VARIANCE = 0.5  # in that of a kind
SAY_OF_KIND = 2.0  # in that of a part
SAY_OF_PART = 2.0  # in that of one step, which lets a curve jump at a threshold
CROWDING = 1.8  # the rows in doubt that each freely chosen coefficient uses up
LEAST_ROOM = 0.05
TRIED_SCALES = np.logspace(-6, 0, 13)
TRIED_VARIANCES = np.array([0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10])


class Curvature(NamedTuple):
    """How firmly the rows hold an effect's coefficients, along axes that are about independent."""

    rotation: Array | None
    firmness: Array  # for each of those axes and each score, where the prior's is 1


class Finding(NamedTuple):
    part: Part
    squares: float  # of its coefficients
    freedom: float  # how many of them the rows decide, and not the prior


def curvature(effect: Effect, spreads: Array, totals: Array, rotation: Array | None) -> Curvature:
    """`spreads` are its cells' sums of p(1 - p), and `totals` those of all rows.

    A `rotation` that was found under the same variances saves the costliest step.
    """
    variances = effect.variances()
    if effect.basis is None:
        # Whatever the prior's own weight can take up does not hold a cell.
        own = spreads * (1 - spreads / totals) if effect.axes else spreads
        return Curvature(None, own.clip(0) * variances[:, None])
    basis = effect.basis * np.sqrt(variances)
    if effect.size <= MOST_ROTATED:
        if rotation is None:
            pooled = spreads.sum(axis=1)
            centred = basis - pooled @ basis / totals.sum()
            _, rotation = np.linalg.eigh(centred.T @ (pooled[:, None] * centred))
        basis = basis @ rotation
    return Curvature(rotation, firmness_of(basis, spreads, totals))


def firmness_of(basis: Array, spreads: Array, totals: Array) -> Array:
    firmness: Array = (basis**2).T @ spreads - (basis.T @ spreads) ** 2 / totals
    return firmness.clip(0)


def room_left(curvatures: Sequence[Curvature], rows_in_doubt: float) -> float:
    """The share of the rows' hold on one effect that remains, as the others use those rows too.

    It is near 1 on a noisy table, and small where few rows are still in doubt.
    """
    firmness = np.concatenate([each.firmness.ravel() for each in curvatures])
    low, high = LEAST_ROOM, 1.0
    for _ in range(8):
        room = (low + high) / 2
        freedom = (1 - 1 / (1 + room * firmness)).sum()
        if room + CROWDING * freedom / rows_in_doubt > 1:
            high = room
        else:
            low = room
    return (low + high) / 2


def estimate_variances(
    effects: Sequence[Effect], curvatures: Sequence[Curvature], room: float
) -> None:
    by_kind = defaultdict(list)
    steps = []
    for effect, own in zip(effects, curvatures, strict=True):
        if not effect.axes or not effect.coefficients.any():
            continue
        squares, freedom = (effect.coefficients**2).sum(axis=1), freedom_of(effect, own, room)
        for part in effect.parts:
            scaled = (squares / effect.factors)[part.columns]
            by_kind[part.kind].append(Finding(part, scaled.sum(), freedom[part.columns].sum()))
            if part.kind == "steps":
                steps.append((effect, part, squares[part.columns], freedom[part.columns]))

    for findings in by_kind.values():
        pooled = estimate(
            sum(each.squares for each in findings),
            sum(each.freedom for each in findings),
            expected=fmean(each.part.first_variance for each in findings),
            say=SAY_OF_FIRST_VARIANCE,
        )
        for part, squares_in_all, freedom_in_all in findings:
            part.variance = estimate(squares_in_all, freedom_in_all, pooled, SAY_OF_KIND)
    for effect, part, squares, freedom in steps:
        factors = (squares / part.variance + SAY_OF_PART) / (freedom + SAY_OF_PART)
        effect.factors[part.columns] = factors


def estimate(squares: float, freedom: float, expected: float, say: float) -> float:
    return (squares + say * expected) / (freedom + say)


def freedom_of(effect: Effect, own: Curvature, room: float) -> Array:
    """For each coefficient, over all the scores."""
    freedom: Array = (1 - 1 / (1 + room * own.firmness)).sum(axis=1)
    if effect.width > 1:  # adding the same to every class's score changes nothing
        freedom *= (effect.width - 1) / effect.width
    return freedom if own.rotation is None else own.rotation**2 @ freedom


class Promise(NamedTuple):
    gain: float  # in the log of the evidence
    variance: float


def promise_of(basis: Array, misses: Array, spreads: Array, room: float) -> Promise:
    """What an effect would bring, judged by its cells' sums before it has any weights."""
    totals = spreads.sum(axis=0)
    firmness = firmness_of(basis, spreads, totals).ravel() * room
    pull = (basis.T @ (misses - spreads * (misses.sum(axis=0) / totals))).ravel()
    return most_promising(TRIED_VARIANCES, pull, firmness)


def most_promising(variances: Array, pull: Array, firmness: Array) -> Promise:
    """Among these variances, for coefficients that are still 0 and have this gradient."""
    held = 1 + variances[:, None] * firmness
    gains = (pull**2 * variances[:, None] / held - np.log(held)).sum(axis=1) / 2
    best = int(np.argmax(gains))
    return Promise(float(gains[best]), float(variances[best]))


def scale_first_variances(
    effects: Sequence[Effect], curvatures: Sequence[Curvature], slopes: Sequence[Array]
) -> None:
    """Down to what the first pass suggests, so that a table of noise learns next to nothing."""
    pulls = []
    for effect, own, slope in zip(effects, curvatures, slopes, strict=True):
        pull = slope * np.sqrt(effect.variances())[:, None]
        pulls.append((pull if own.rotation is None else own.rotation.T @ pull).ravel())
    firmness = np.concatenate([each.firmness.ravel() for each in curvatures])
    scale = most_promising(TRIED_SCALES, np.concatenate(pulls), firmness).variance
    for effect in effects:
        for part in effect.parts:
            part.variance = part.first_variance = part.first_variance * scale
