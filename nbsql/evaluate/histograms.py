"""One class's probability over the tested rows, as the database sums it up: most probable first."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Bucket:
    """Tested rows that got nearly the same probability."""

    probability: float  # their mean
    positives: float  # those that are of the class
    negatives: float
    lowest: float  # of their probabilities
    highest: float
    tenth: int  # from 0, for under 10%, to 9. No bucket lies across two.

    @property
    def rows(self) -> float:
        return self.positives + self.negatives


Histogram = Sequence[Bucket]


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


def as_cutoff_falls(histogram: Histogram) -> list[Taken]:
    """For each bucket, its rows and all those above it."""
    steps = []
    taken = Taken(0, 0)
    for bucket in histogram:
        taken = Taken(taken.positives + bucket.positives, taken.negatives + bucket.negatives)
        steps.append(taken)
    return steps


def roc_auc(histogram: Histogram) -> float | None:
    """The share of pairs in which the positive row ranks above the negative. A tie counts half."""
    positives_above = 0.0
    ordered_pairs = 0.0
    for bucket in histogram:
        ordered_pairs += bucket.negatives * (positives_above + bucket.positives / 2)
        positives_above += bucket.positives
    pairs = positives_above * sum(bucket.negatives for bucket in histogram)
    return ordered_pairs / pairs if pairs else None
