"""Lays a feature's counts out as cells, each with its share of the rows then and now."""

from collections.abc import Mapping
from typing import NamedTuple

from nbsql.model.tallies import Comparison

# Each cell adds noise to the index. With this many rows to a cell, it adds up to about 0.025.
ROWS_FOR_A_CELL = 40
FEW_CELLS = 24  # are never merged
LEAST_GROUPS = 10


class Cell(NamedTuple):
    """Shares, from 0 to 1."""

    then: float
    now: float


def effective_rows(then: float, now: float) -> float:
    """Two samples differ by as much as one of this size differs from the truth."""
    return 1 / (1 / then + 1 / now)


def cells_of(column: Comparison) -> list[Cell]:
    """One for each value or group of values, one for unseen values and one for missing."""
    then, now = column.then, column.now
    missing = Cell(then.missing, now.missing)
    if not (then.cells and now.cells):
        return [Cell(1 - missing.then, 1 - missing.now), missing]
    filled_then, filled_now = 1 - missing.then, 1 - missing.now
    cells = [Cell(cell.then * filled_then, cell.now * filled_now) for cell in value_cells(column)]
    return [*cells, missing]


def value_cells(column: Comparison) -> list[Cell]:
    """As shares of the values that there are."""
    then, now = column.then, column.now
    expected, unseen_then = with_room_for_unseen(column)
    cells = [
        Cell(
            then=sum(expected[key] for key in group),
            now=sum(now.values.get(key, 0) for key in group) / now.cells,
        )
        for group in groups_of(column, effective_rows(then.rows, now.rows))
    ]
    return [*cells, Cell(unseen_then, column.unseen)]


def with_room_for_unseen(column: Comparison) -> tuple[Mapping[str, float], float]:
    """Each value's share in training, and the share of unseen values that is no change.

    By Good and Turing's rule, new values keep coming as often as training saw a value just once.
    """
    then = column.then
    shares = {key: freq / then.cells for key, freq in then.values.items()}
    is_open = column.feature.treatment == "category" or column.feature.is_words
    single = [key for key, freq in then.values.items() if freq < 1.5] if is_open else []
    room = sum(shares[key] for key in single)
    taken = min(room, column.unseen)
    for key in single:
        shares[key] *= 1 - taken / room
    return shares, taken


def groups_of(column: Comparison, rows: float) -> list[list[str]]:
    """Each value alone, unless there are too many for the rows. Neighbours are then merged."""
    values = column.then.values
    affordable = rows / ROWS_FOR_A_CELL
    if len(values) <= max(FEW_CELLS, affordable):
        return [[key] for key in values]

    full = column.then.cells / max(LEAST_GROUPS, affordable)
    groups = [[key] for key, freq in values.items() if freq >= full]
    # Not by count: values that were common by luck would then seem to have become rarer.
    in_order = sorted(values, key=int if column.feature.treatment == "bins" else str)
    group, held = [], 0.0
    for key in in_order:
        if values[key] < full:
            group.append(key)
            held += values[key]
        if held >= full:
            groups.append(group)
            group, held = [], 0.0
    return [*groups, group] if group else groups
