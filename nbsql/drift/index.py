"""The population stability index: the sum over the cells of (now - then) * ln(now / then)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from nbsql.drift.cells import Cell, cells_of, effective_rows
from nbsql.model.tallies import Comparison, Tally
from nbsql.predict.symptoms import UNLIKELY, spreads_differ

# The usual readings of the index.
SHIFTED = 0.1
SHIFTED_MUCH = 0.25

EMPTY_CELL = 0.5  # rows
LEAST_VARIANCE = 1e-6  # of the other curve's


class Index(NamedTuple):
    plain: float
    chance: float  # what rows like the training rows would exceed once in 10,000 times

    @property
    def is_noise(self) -> bool:
        """Whether it would raise an alarm only because the rows are few."""
        return SHIFTED < self.plain <= self.chance

    @property
    def value(self) -> float:
        return SHIFTED * self.plain / self.chance if self.is_noise else self.plain


def index_of(column: Comparison) -> Index:
    then, now = column.then, column.now
    cells = [cell for cell in cells_of(column) if cell.then or cell.now]
    plain, freedom = index_of_cells(cells, then.rows, now.rows), len(cells) - 1
    if column.feature.treatment == "gaussian" and then.cells and now.cells:
        plain += index_of_curves(then, now)
        freedom += 1
    return Index(plain, unlikely_chi_square(freedom) / effective_rows(then.rows, now.rows))


def index_of_cells(cells: Sequence[Cell], rows_then: float, rows_now: float) -> float:
    """An empty cell gets half a row, but never more than its share on the other side."""
    terms = []
    for cell in cells:
        then = cell.then or min(EMPTY_CELL / rows_then, cell.now)
        now = cell.now or min(EMPTY_CELL / rows_now, cell.then)
        terms.append((now - then) * math.log(now / then))
    return math.fsum(terms)


def index_of_curves(then: Tally, now: Tally) -> float:
    """The same sum over ever finer cells of two normal curves, for the rows that have a value."""
    shift = (now.mean - then.mean) ** 2
    wider = max(then.variance, now.variance)
    if not wider:  # two constants, whose means may differ by rounding alone
        return 0.0 if math.isclose(now.mean, then.mean, abs_tol=1e-9) else 1 / LEAST_VARIANCE
    variance_then = variance_now = wider
    if spreads_differ(then, now):
        variance_then = max(then.variance, LEAST_VARIANCE * wider)
        variance_now = max(now.variance, LEAST_VARIANCE * wider)

    def divergence(own: float, other: float) -> float:
        return (math.log(other / own) + (own + shift) / other - 1) / 2

    from_then = (1 - then.missing) * divergence(variance_then, variance_now)
    from_now = (1 - now.missing) * divergence(variance_now, variance_then)
    return from_then + from_now


def unlikely_chi_square(freedom: int) -> float:
    """By Wilson and Hilferty's approximation."""
    if freedom < 1:
        return 0.0
    spread = 2 / (9 * freedom)
    return freedom * (1 - spread + UNLIKELY * math.sqrt(spread)) ** 3
