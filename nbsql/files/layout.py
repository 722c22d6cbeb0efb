"""Finds the table among a file's rows: its titles, its header and its width."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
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


def find_layout(
    top: Iterable[Row], further: Iterable[Row], options: FileOptions, place: str
) -> Layout:
    """`further` rows come from all over the file, as the `top` of a sorted one is not typical."""
    rows = [[cell.strip() for cell in row] for row in top]
    used = [at for at, row in enumerate(rows) if any(row) and at >= (options.skip or 0)]
    if not used:
        raise Error(f"{place} has no rows{' after --skip' if options.skip else ''}.")
    width = median_high(len(rows[at]) for at in used)
    others = [[cell.strip() for cell in row] for row in further if len(row) == width]
    usual = median_high(filled(row) for row in others or [rows[at] for at in used])
    marks = {*MISSING_MARKS, *(mark.lower() for mark in options.null_cells)}

    def is_title(row: Row) -> bool:
        sparse = filled(row) <= max(2, usual / 2) and filled(row) < usual
        return sparse and not any(row[width - 1 :])

    def below(start: int) -> list[Row]:
        return [*(rows[at] for at in used[start + 1 :]), *others]

    def lacks_first_name(start: int) -> bool:
        names, data = rows[used[start]], below(start)
        if options.header is False or not all(names) or not 2 <= len(names) == width - 1:
            return False
        if not any(any(row[width - 1 :]) for row in data):
            return False  # The rows only end in a delimiter.
        return bool(options.header) or is_header(["", *names], data, marks)

    start = 0
    if options.skip is None:
        start = next((n for n, at in enumerate(used) if not is_title(rows[at])), 0)
    header = is_header(rows[used[start]], below(start), marks)
    if start and not header:
        # A short header looks like a title, but a title often has a year or a date.
        is_dated = any(map(NUMBER_OR_DATE.fullmatch, rows[used[start - 1]]))
        if lacks_first_name(start - 1) and not is_dated:
            start -= 1
    has_row_labels = lacks_first_name(start)
    if options.header is not None:
        header = options.header
    if not header and not has_row_labels and len(rows[used[0]]) == width:
        start = 0  # With no header below them, sparse rows are data.
    if start:
        titles = listed((" ".join(rows[at]).strip() for at in used[:start]), most=3)
        notice(f"Skipped {titles} above the table in {place}. --skip sets where it starts.")
    first = used[start]
    if has_row_labels:
        return Layout(["", *rows[first]], first + 1, has_row_labels=True)
    if header:
        return Layout(rows[first], first + 1)
    if options.header is None:
        notice(
            f"The first row of {place} looks like data, so its columns are named column1 to "
            f"column{len(rows[first])}. If that row holds the names, use --header."
        )
    return Layout([""] * len(rows[first]), first)


def filled(row: Row) -> int:
    return sum(map(bool, row))


def is_header(first: Row, rest: Sequence[Row], marks: Collection[str]) -> bool:
    """Each column votes on whether its first cell is like the cells below it."""
    if [cell for cell in first if cell][:3] == ["0", "1", "2"] and first not in rest:
        numbered = [cell for cell in first if NUMBER_OR_DATE.fullmatch(cell)]
        if numbered == [str(at) for at in range(len(numbered))]:
            return True  # As pandas names columns.
    votes = 0
    rest = [row for row in rest if row != first] or rest
    for at, cell in enumerate(first):
        if cell.lower() in marks:
            continue
        below = [row[at] for row in rest if at < len(row) and row[at].lower() not in marks]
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


def even_rows(rows: Iterable[Row], layout: Layout, place: str) -> Iterator[Row]:
    width, number = len(layout.header), 0
    try:
        for number, row in enumerate(rows, 1):
            if number <= layout.rows_above_data or (len(row) < width and not "".join(row).strip()):
                continue
            if len(row) < width or "".join(row[width:]).strip():
                raise Error(
                    f"Row {number} of {place} has {len(row)} cells, but the table has {width}: "
                    f"{listed(cell[:30] for cell in row)}. Mend the row, or set --delimiter, "
                    "--quote or --skip."
                )
            yield row[:width]
    except csv.Error as error:
        raise UnbalancedQuote(
            f"Row {number + 1} of {place} has a quote that does not close its cell. "
            "Mend the row, or use --quote none if quotes are ordinary text in this file."
        ) from error


class UnbalancedQuote(Error):
    pass
