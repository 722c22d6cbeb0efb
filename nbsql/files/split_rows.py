"""Loads rows that Python has split into cells: those of a worksheet, or of irregular text."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from nbsql.errors import Error, listed
from nbsql.files.cells import Cells
from nbsql.files.duckdb_sql import exact_path, subquery
from nbsql.files.expressions import cell_columns
from nbsql.files.layout import LONGEST_ROW, SAMPLE_ROWS, Layout, Row, find_layout
from nbsql.files.staging import StagingTable
from nbsql.files.tidy import tidy


class UnbalancedQuote(Error):
    pass


def cells_of_rows(staging: StagingTable, rows: Sequence[Row], temp_folder: Path) -> Cells:
    top_rows = SAMPLE_ROWS + (staging.options.skip or 0)
    step = 1 + len(rows) // SAMPLE_ROWS
    layout = find_layout(rows[:top_rows], rows[top_rows::step], staging.options, staging.place)
    cells = Cells(staging, layout.header)
    load_rows(staging, rows, layout, temp_folder)
    tidy(staging, layout)
    cells.survey()
    return cells


def load_rows(
    staging: StagingTable, rows: Iterable[Row], layout: Layout, temp_folder: Path
) -> None:
    """The rows reach DuckDB as a regular CSV file."""
    path = temp_folder / "even.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(even_rows(rows, layout, staging.place))
    width = len(layout.header)
    query = subquery(
        "read_csv",
        path=exact_path(path),
        cells=cell_columns(range(width)),
        longest_row=LONGEST_ROW,
        has_header=False,
        delimiter=",",
        quote='"',
        ends_lines_with_crlf=True,
    )
    staging.load_cells(query, width)


def even_rows(rows: Iterable[Row], layout: Layout, place: str) -> Iterator[Row]:
    """The data rows, each as wide as the header."""
    width = len(layout.header)
    number = 0
    try:
        for number, row in enumerate(rows, 1):
            if number <= layout.rows_above_data:
                continue
            if len(row) < width and is_blank(row):
                continue
            if len(row) < width or not is_blank(row[width:]):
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


def is_blank(cells: Row) -> bool:
    return not "".join(cells).strip()
