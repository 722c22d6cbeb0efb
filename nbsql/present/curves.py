"""The points of an evaluation's curves, from one class's histogram, most probable first."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from nbsql.evaluate.metrics import Bucket

Points = list[tuple[float, float]]


@dataclass(frozen=True)
class Taken:
    """The rows at or above a cutoff."""

    positives: float
    negatives: float

    @property
    def rows(self) -> float:
        return self.positives + self.negatives

    @property
    def precision(self) -> float:
        return self.positives / self.rows


def as_cutoff_falls(histogram: Sequence[Bucket]) -> list[Taken]:
    steps = []
    taken = Taken(0, 0)
    for bucket in histogram:
        taken = Taken(taken.positives + bucket.positives, taken.negatives + bucket.negatives)
        steps.append(taken)
    return steps


def roc(histogram: Sequence[Bucket]) -> Points:
    steps = as_cutoff_falls(histogram)
    total = steps[-1]
    points = [
        (step.negatives / total.negatives, step.positives / total.positives) for step in steps
    ]
    return [(0, 0), *points]


def precision_recall(histogram: Sequence[Bucket]) -> Points:
    steps = as_cutoff_falls(histogram)
    total = steps[-1]
    return from_left_edge([(step.positives / total.positives, step.precision) for step in steps])


def lift(histogram: Sequence[Bucket]) -> Points:
    steps = as_cutoff_falls(histogram)
    total = steps[-1]
    points = [
        (step.rows / total.rows, step.precision * total.rows / total.positives) for step in steps
    ]
    return from_left_edge(points)


def from_left_edge(points: Points) -> Points:
    _, first_height = points[0]
    return [(0, first_height), *points]


def calibration(histogram: Sequence[Bucket]) -> Points:
    def tenth(bucket: Bucket) -> int:
        return min(9, int(bucket.probability * 10))

    points = []
    for _, group in groupby(histogram, tenth):
        buckets = list(group)
        rows = sum(bucket.rows for bucket in buckets)
        promised = sum(bucket.probability * bucket.rows for bucket in buckets)
        observed = sum(bucket.positives for bucket in buckets)
        points.append((promised / rows, observed / rows))
    return points
