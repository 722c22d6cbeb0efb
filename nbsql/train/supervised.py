"""Supervised bins: Fayyad and Irani's stopping rule, on the class counts of fine buckets."""

import math
from collections.abc import Sequence
from itertools import accumulate
from operator import add, sub

from nbsql.model.parameters import Edges
from nbsql.pipeline.bins import Cutting, given_edges
from nbsql.train.edges import cut
from nbsql.train.sample import Sample, entropy

MOST_BUCKETS = 256
LEAST_BUCKETS = 32
BUCKETS_IN_ALL = 16_000
QUANTILE_SHARE = 0.4  # quantiles need a sort, and fewer rows than class counts do
LEAST_FOR_QUANTILES = 5000


def quantile_edges(sample: Sample, names: Sequence[str], bins: int) -> Edges:
    rows = sample.rows(max(sample.size * QUANTILE_SHARE, LEAST_FOR_QUANTILES))
    cutting = Cutting(spec=sample.training.spec, names=names, rule="quantile", bins=bins)
    (edges,) = cut(sample.training.session, rows, cutting)
    return edges


def cut_by_class(sample: Sample) -> None:
    """Settle the edges of every numeric feature."""
    spec = sample.training.spec
    given = given_edges(spec, sample.training.options)
    names = [name for name in spec.treated("bins") if name not in given]
    count = max(LEAST_BUCKETS, min(MOST_BUCKETS, BUCKETS_IN_ALL // max(1, len(names))))
    sample.edges = given | quantile_edges(sample, [*names, *spec.treated("gaussian")], count)
    for name, table in sample.count(names).items():
        fine, classes = sample.edges[name], sorted(sample.class_rows)
        buckets = [
            [table.get((str(number),), {}).get(label, 0) for label in classes]
            for number in range(1, len(fine) + 2)
        ]
        sample.edges[name] = tuple(fine[place] for place in cuts(buckets))


def cuts(buckets: Sequence[list[float]]) -> list[int]:
    """The buckets to cut after. A cut must save more information than it takes to describe."""
    running = list(accumulate(buckets, lambda a, b: list(map(add, a, b, strict=True))))
    lows, whole = running[:-1], running[-1]
    rows = sum(whole)
    if not lows or rows < 2:
        return []
    sides = [(low, list(map(sub, whole, low, strict=True))) for low in lows]
    left_over = [round(entropy(low) + entropy(high), 6) for low, high in sides]
    best = left_over.index(min(left_over))
    cost = math.log(rows - 1) + math.log(3 ** classes_in(whole) - 2)
    cost += sum(map(code_length, sides[best])) - code_length(whole)
    if entropy(whole) - left_over[best] <= max(cost, 1e-6):
        return []
    above = best + 1
    higher = [above + place for place in cuts(buckets[above:])]
    return [*cuts(buckets[:above]), best, *higher]


def classes_in(counts: list[float]) -> int:
    return sum(n > 0 for n in counts)


def code_length(counts: list[float]) -> float:
    return classes_in(counts) * entropy(counts) / max(sum(counts), 1)
