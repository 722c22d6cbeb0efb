"""Finds the table among a file's rows: its titles, its header and its width."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from statistics import median_high

from nbsql.data.columns import MISSING_MARKS
from nbsql.errors import Error, listed, notice
from nbsql.files.options import FileOptions

Row = Sequence[str]
SAMPLE_ROWS = 1000
LONGEST_ROW = 16_000_000
NUMBER_OR_DATE = re.compile(r"[-+]?[.,]?\d[-+\d.,:/ eE]*")
FRACTION = re.compile(r"-?\d+[.,]\d+")


@dataclass(frozen=True)
class Layout:
    header: list[str]  # Empty strings where the file gives no name.
    rows_above_data: int
    has_row_labels: bool = False  # The header starts above the second cell, as R writes it.


class Sample:
    """Some of a file's rows. `start` is an index of `rows`, at which the table may begin."""

    def __init__(
        self, top: Iterable[Row], further: Iterable[Row], options: FileOptions, place: str
    ) -> None:
        self.options = options
        self.marks = {*MISSING_MARKS, *(mark.lower() for mark in options.null_cells)}
        self.rows: list[list[str]] = []  # from the top, less the skipped and the empty
        self.rows_above: list[int] = []  # how many the file has above each of them
        for rows_above, row in enumerate(map(stripped, top)):
            if any(row) and rows_above >= (options.skip or 0):
                self.rows.append(row)
                self.rows_above.append(rows_above)
        if not self.rows:
            raise Error(f"{place} has no rows{' after --skip' if options.skip else ''}.")
        self.width = median_high(map(len, self.rows))
        self.further = [stripped(row) for row in further if len(row) == self.width]
        self.usually_filled = median_high(map(filled_cells, self.further or self.rows))

    def below(self, start: int) -> list[list[str]]:
        return self.rows[start + 1 :] + self.further

    def fills_last_column(self, row: Row) -> bool:
        return any(row[self.width - 1 :])

    def is_title(self, row: Row) -> bool:
        filled = filled_cells(row)
        is_sparse = filled <= max(2, self.usually_filled / 2) and filled < self.usually_filled
        return is_sparse and not self.fills_last_column(row)

    def after_titles(self) -> int:
        for start, row in enumerate(self.rows):
            if not self.is_title(row):
                return start
        return 0

    def looks_like_header(self, start: int) -> bool:
        return is_header(self.rows[start], self.below(start), self.marks)

    def lacks_first_name(self, start: int) -> bool:
        """Whether this is a header that names every column but that of the row labels."""
        names = self.rows[start]
        is_one_short = len(names) >= 2 and len(names) == self.width - 1
        if self.options.header is False or not all(names) or not is_one_short:
            return False
        data = self.below(start)
        if not any(map(self.fills_last_column, data)):
            return False  # The rows only end in a delimiter.
        return bool(self.options.header) or is_header(["", *names], data, self.marks)

    def is_short_header(self, start: int) -> bool:
        """Such a header looks like a title, but a title often has a year or a date."""
        is_dated = any(map(NUMBER_OR_DATE.fullmatch, self.rows[start]))
        return not is_dated and self.lacks_first_name(start)


def find_layout(
    top: Iterable[Row], further: Iterable[Row], options: FileOptions, place: str
) -> Layout:
    """`further` rows come from all over the file, as the `top` of a sorted one is not typical."""
    sample = Sample(top, further, options, place)
    start = sample.after_titles() if options.skip is None else 0
    has_header = sample.looks_like_header(start)
    if start > 0 and not has_header and sample.is_short_header(start - 1):
        start -= 1
    has_row_labels = sample.lacks_first_name(start)
    if options.header is not None:
        has_header = options.header
    if not has_header and not has_row_labels and len(sample.rows[0]) == sample.width:
        start = 0  # With no header below them, sparse rows are data.
    if start > 0:
        titles = listed((" ".join(row).strip() for row in sample.rows[:start]), most=3)
        notice(f"Skipped {titles} above the table in {place}. --skip sets where it starts.")

    first_row = sample.rows[start]
    rows_above = sample.rows_above[start]
    if has_row_labels:
        return Layout(["", *first_row], rows_above + 1, has_row_labels=True)
    if has_header:
        return Layout(first_row, rows_above + 1)
    if options.header is None:
        notice(
            f"The first row of {place} looks like data, so its columns are named column1 to "
            f"column{len(first_row)}. If that row holds the names, use --header."
        )
    return Layout(["" for _ in first_row], rows_above)


def stripped(row: Row) -> list[str]:
    return [cell.strip() for cell in row]


def filled_cells(row: Row) -> int:
    return sum(1 for cell in row if cell)


def is_header(first: Row, rest: Sequence[Row], marks: Collection[str]) -> bool:
    """Each column votes on whether its first cell is like the cells below it."""
    if counts_from_zero(first) and first not in rest:
        return True
    votes = 0
    rest = [row for row in rest if row != first] or rest
    for position, cell in enumerate(first):
        if cell.lower() in marks:
            continue
        column = [row[position] for row in rest if position < len(row)]
        below = [other for other in column if other.lower() not in marks]
        if FRACTION.fullmatch(cell):
            votes -= 3  # It outweighs a rare category that sorting brought to the top.
        elif cell in below:
            votes -= 2
        elif NUMBER_OR_DATE.fullmatch(cell):
            votes -= 1
        elif below and all(map(NUMBER_OR_DATE.fullmatch, below)):
            return True
        elif len(set(below)) < len(below) / 2:
            votes += 2
    return votes >= 0


def counts_from_zero(row: Row) -> bool:
    """As pandas names columns."""
    names = [cell for cell in row if cell]
    numbers = [cell for cell in row if NUMBER_OR_DATE.fullmatch(cell)]
    counting = [str(number) for number in range(len(numbers))]
    return names[:3] == ["0", "1", "2"] and numbers == counting
