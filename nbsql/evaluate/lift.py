"""The cutoffs that flag the likeliest 1%, 2%, 5% and so on of the rows, and what each finds.

A cutoff lies in the gap between two buckets, so it flags exactly the rows above that gap.
"""

from decimal import ROUND_FLOOR, Context
from typing import NamedTuple

from nbsql.evaluate.histograms import Histogram, Taken, as_cutoff_falls
from nbsql.evaluate.metrics import LiftRow
from nbsql.model.deciding import ROUNDING

PERCENTS = (1, 2, 5, *range(10, 101, 10))
LEAST_CUTOFF = 1e-300  # under this, some engines give a probability of 0
MOST_DIGITS = 17


class Gap(NamedTuple):
    """Any --cutoff over `low` and up to `high` flags the `taken` rows."""

    taken: Taken
    low: float
    high: float

    @property
    def is_open(self) -> bool:
        return self.high > max(self.low, LEAST_CUTOFF)

    def shortest_cutoff(self) -> float:
        for digits in range(1, MOST_DIGITS):
            cutoff = float(Context(digits, ROUND_FLOOR).create_decimal_from_float(self.high))
            if cutoff > self.low:
                return cutoff
        return self.high


def lift_table(histogram: Histogram) -> list[LiftRow]:
    """Empty if no row is of the class."""
    gaps = gaps_in(histogram)
    everything = gaps[-1].taken
    if not everything.positives:
        return []
    # The last gap stays even if no cutoff opens it, so that the table ends with all of the rows.
    usable = [gap for gap in gaps[:-1] if gap.is_open] + gaps[-1:]
    table = []
    for percent in PERCENTS:
        gap = nearest(usable, everything.rows * percent / 100)
        taken = gap.taken
        row = LiftRow(
            top=percent / 100,
            share=taken.rows / everything.rows,
            cutoff=gap.shortest_cutoff() if gap.is_open else None,
            precision=taken.precision,
            recall=taken.positives / everything.positives,
            lift=taken.precision / everything.precision,
        )
        table.append(row)
    return table


def nearest(gaps: list[Gap], rows: float) -> Gap:
    """Of two that are as near, the one that takes more rows."""
    return min(reversed(gaps), key=lambda gap: abs(gap.taken.rows - rows))


def gaps_in(histogram: Histogram) -> list[Gap]:
    """The one under each bucket."""
    next_highest = [bucket.highest for bucket in histogram[1:]] + [0.0]
    gaps = []
    for taken, bucket, below in zip(
        as_cutoff_falls(histogram), histogram, next_highest, strict=True
    ):
        low = cutoff_reached_by(below + noise(below))
        high = cutoff_reached_by(bucket.lowest - noise(bucket.lowest))
        gaps.append(Gap(taken, low, min(high, 1.0)))
    return gaps


def cutoff_reached_by(probability: float) -> float:
    """The greatest, given the allowance that predict makes for rounding."""
    return probability / (1 - ROUNDING)


def noise(probability: float) -> float:
    """How far another query may be off, by adding up the same weights in another order."""
    return probability * (1e-10 * (1 - probability) + 1e-15)
