"""Mutual information between a feature and the class, from counts."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from statistics import NormalDist

ByClass = Mapping[str, float]
GAUSSIAN_SLICES = 64


@dataclass(frozen=True)
class Gaussian:
    mean: float
    deviation: float


def summed(table: Iterable[ByClass]) -> ByClass:
    totals: dict[str, float] = defaultdict(float)
    for counts in table:
        for label, count in counts.items():
            totals[label] += count
    return dict(totals)


def bits(table: Collection[ByClass]) -> float:
    """The mutual information of a table of counts by value and class, times its total."""
    class_totals = summed(table)
    total = sum(class_totals.values())
    information = 0.0
    for counts in table:
        value_total = sum(count for count in counts.values() if count > 0)
        for label, count in counts.items():
            if count > 1e-12 * total:
                information += count * math.log2(count / value_total * total / class_totals[label])
    return max(0.0, information)


def class_bits(class_rows: ByClass) -> float:
    """All that there is to know: the entropy of the class, times the rows."""
    return bits([{label: rows} for label, rows in class_rows.items()])


def sliced(gaussians: Mapping[str, Gaussian], class_rows: ByClass) -> list[ByClass]:
    """The counts that each class's gaussian would leave in narrow bins."""
    least_deviation = max(each.deviation for each in gaussians.values()) * 1e-6 or 1e-9
    densities = {
        label: NormalDist(each.mean, max(each.deviation, least_deviation))
        for label, each in gaussians.items()
    }
    quantiles = []
    for density in densities.values():
        quantiles += density.quantiles(GAUSSIAN_SLICES)
    cuts = sorted(quantiles)[:: len(densities)]
    table: list[ByClass] = []
    for low, high in pairwise([-math.inf, *cuts, math.inf]):
        shares = {label: each.cdf(high) - each.cdf(low) for label, each in densities.items()}
        table.append({label: class_rows[label] * share for label, share in shares.items()})
    return table
