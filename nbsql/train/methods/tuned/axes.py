"""An axis is one feature's cells. A pair has two axes, and a triple three."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbsql.model.parameters import Parameters
from nbsql.model.spec import CALENDAR, MISSING, PRIOR, Feature
from nbsql.train.methods.tuned.bins import Array, Buckets, even_cuts

FEW_VALUES = 128
MOST_CODED = 900  # features, which every engine can hold in one row
MOST_WEIGHTS = 500_000  # of the features with more. Their rarest values beyond this get none.


@dataclass(frozen=True, eq=False)
class Axis:
    feature: Feature
    keys: list[str]  # a number's bins are in rising order, before any MISSING
    rows: Array  # that each key has in training
    is_coded: bool  # every row has exactly one of few keys
    centres: Array | None = None  # of a number's bins
    edges: tuple[float, ...] = ()
    finer: Axis | None = None  # the axis whose bins this one merges
    tops: tuple[int, ...] = ()  # the last cell of `finer` in each cell but the last, from 1

    @property
    def name(self) -> str:
        return self.feature.name

    @property
    def size(self) -> int:
        return len(self.keys)

    @property
    def shares(self) -> Array:
        return self.rows / float(self.rows.sum())


Axes = Sequence[Axis]  # those of one term. The prior has none.


def cells_of(axes: Axes) -> int:
    return math.prod(axis.size for axis in axes)


def axes_of(counted: Parameters, buckets: Mapping[str, Buckets], is_long: bool) -> list[Axis]:
    """Of the features that can tell rows apart."""
    spec = counted.spec
    # A model of --long rows lists only the attributes that are not plain categories.
    unlisted = sorted(counted.counts.by_attribute.keys() - spec.by_name.keys() - {PRIOR})
    features = [*spec.features, *(Feature(name, name, "text", "category") for name in unlisted)]
    axes: list[Axis] = []
    for feature in features:
        cells = counted.counts.of(feature.name)
        rows = {key: round(sum(sorted(own.values())), 9) for (key, _), own in cells.items()}
        may_lack_a_key = is_long or feature.is_words
        if len(rows) >= (1 if may_lack_a_key else 2):
            axis = axis_of(feature, rows, counted, buckets.get(feature.name))
            has_few = axis.size <= FEW_VALUES or feature.treatment == "bins"
            is_coded = has_few and not may_lack_a_key and len(axes) < MOST_CODED
            axes.append(replace(axis, is_coded=is_coded))
    classes = len(counted.classes)
    return without_rarest(axes, MOST_WEIGHTS // (classes if classes > 2 else 1))


def axis_of(
    feature: Feature, rows: dict[str, float], counted: Parameters, buckets: Buckets | None
) -> Axis:
    edges = counted.edges.get(feature.name, ())
    if feature.treatment == "bins":
        keys = numbered(range(1, len(edges) + 2), rows)
    elif feature.is_calendar:
        keys = numbered(CALENDAR[feature.treatment], rows)
    else:
        keys = sorted(rows)
    return Axis(
        feature,
        keys,
        rows=np.array([rows.get(key, 0.0) for key in keys]),
        is_coded=False,
        centres=centres_of(buckets, edges) if buckets and len(edges) > 1 else None,
        edges=edges,
    )


def numbered(numbers: range, seen: Collection[str]) -> list[str]:
    keys = [str(number) for number in numbers]
    return [*keys, MISSING] if MISSING in seen else keys


def centres_of(buckets: Buckets, edges: tuple[float, ...]) -> Array:
    """Each bin's mean, in units that cannot overflow."""
    middles = buckets.lowest / 2 + buckets.highest / 2
    # One wild value must not drag an outer bucket along.
    middles[0], middles[-1] = buckets.highest[0], buckets.lowest[-1]
    bins = np.searchsorted(edges, middles)
    middles /= np.abs(middles).max() or 1
    sums, rows = np.bincount(bins, middles * buckets.rows), np.bincount(bins, buckets.rows)
    filled = np.flatnonzero(rows)
    return np.interp(np.arange(len(edges) + 1), filled, sums[filled] / rows[filled])


def without_rarest(axes: list[Axis], most_cells: int) -> list[Axis]:
    large = [axis for axis in axes if not axis.is_coded and axis.feature.treatment != "bins"]
    if sum(axis.size for axis in large) <= most_cells:
        return axes
    rows = np.concatenate([axis.rows for axis in large])
    is_kept = np.zeros(len(rows), dtype=bool)
    is_kept[np.argsort(-rows, kind="stable")[:most_cells]] = True
    cut, start = {}, 0
    for axis in large:
        places = np.flatnonzero(is_kept[start : start + axis.size])
        cut[axis] = replace(axis, keys=[axis.keys[n] for n in places], rows=axis.rows[places])
        start += axis.size
    return [axis for axis in (cut.get(each, each) for each in axes) if axis.size]


def coarser(axis: Axis, bins: int, name: str) -> Axis:
    """A number with its bins merged into so many. Any other axis stays as it is."""
    if axis.centres is None or len(axis.centres) <= bins:
        return axis
    fine_rows = axis.rows[: len(axis.centres)]
    cuts = even_cuts(fine_rows, bins)
    tops = (cuts + 1).tolist()
    if MISSING in axis.keys:
        tops.append(len(fine_rows))
    rows = np.add.reduceat(axis.rows, [0, *tops])
    starts = [0, *(cuts + 1)]
    sums = np.add.reduceat(axis.centres * fine_rows, starts)
    return Axis(
        feature=replace(axis.feature, name=name),
        keys=numbered(range(1, len(cuts) + 2), axis.keys),
        rows=rows,
        is_coded=True,
        centres=sums / np.maximum(rows[: len(starts)], 1e-300),
        edges=tuple(axis.edges[cut] for cut in cuts),
        finer=axis,
        tops=tuple(tops),
    )
