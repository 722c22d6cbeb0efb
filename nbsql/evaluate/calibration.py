"""Whether the probabilities mean what they say."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from nbsql.evaluate.histograms import Histogram
from nbsql.evaluate.metrics import CalibrationRow, whole, wilson

# Probabilities are called wrong only if all of these hold.
FEWEST_ROWS = 30  # that are independent of each other
Z_999 = 3.290527  # chance cannot explain it, though several ranges are looked at
LEAST_EXCESS = 0.05  # beyond what chance could explain


class Miss(NamedTuple):
    """Rows whose probabilities were far from the truth."""

    given: str  # reads like "90% or more"
    predicted: float
    observed: float


def calibration_table(histogram: Histogram) -> list[CalibrationRow]:
    """A row for each tenth of probability that has any, the lowest first."""
    table = []
    for tenth, group in groupby(reversed(histogram), lambda bucket: bucket.tenth):
        buckets = list(group)
        rows = sum(bucket.rows for bucket in buckets)
        row = CalibrationRow(
            low=tenth / 10,
            high=(tenth + 1) / 10,
            rows=whole(rows),
            predicted=sum(bucket.probability * bucket.rows for bucket in buckets) / rows,
            observed=sum(bucket.positives for bucket in buckets) / rows,
        )
        table.append(row)
    return table


def calibration_error(table: Sequence[CalibrationRow]) -> float:
    missed = sum(row.rows * abs(row.predicted - row.observed) for row in table)
    return missed / sum(row.rows for row in table)


def clear_miss(table: Sequence[CalibrationRow], evidence_per_row: float) -> Miss | None:
    """Looks from the surest rows down, since people act on those, and then from the least sure."""
    ranges = {}
    for start in reversed(range(len(table))):
        if table[start].low > 0:
            ranges[f"{table[start].low:.0%} or more"] = table[start:]
    for end, last in enumerate(table, 1):
        if last.high < 1:
            ranges[f"under {last.high:.0%}"] = table[:end]

    for given, tenths in ranges.items():
        rows = sum(row.rows for row in tenths)
        if rows * evidence_per_row < FEWEST_ROWS:
            continue
        predicted = sum(row.rows * row.predicted for row in tenths) / rows
        observed = sum(row.rows * row.observed for row in tenths) / rows
        least, most = wilson(observed, rows * evidence_per_row, Z_999)
        if not least - LEAST_EXCESS <= predicted <= most + LEAST_EXCESS:
            return Miss(given, predicted, observed)
    return None
