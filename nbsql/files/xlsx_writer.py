"""Writes rows as a workbook of one sheet."""

import math
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any

from nbsql.errors import Error, missing_extra
from nbsql.files.csv_writer import Batches, as_text
from nbsql.files.spool import spool_beside

MOST_ROWS = 1_048_575
MOST_COLUMNS = 16_384
MOST_CHARACTERS = 32_767


def write_xlsx(path: Path, names: Sequence[str], batches: Batches) -> int:
    try:
        import xlsxwriter
    except ImportError:
        raise missing_extra("Writing xlsx", "xlsx") from None

    if len(names) > MOST_COLUMNS:
        raise too_big(MOST_COLUMNS, "columns")
    # Writing cells is slow, so the rows are counted first and wait on disk meanwhile.
    row_count = 0
    with spool_beside(path) as spool:
        for batch in batches:
            row_count += len(batch)
            if row_count > MOST_ROWS:
                raise too_big(MOST_ROWS, "rows")
            spool.add([[xlsx_value(cell) for cell in row] for row in batch])
        settings = {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}
        book = xlsxwriter.Workbook(path, settings)
        write_sheet(book, names, chain.from_iterable(spool))
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise OSError(str(error)) from error
    return row_count


def write_sheet(book: Any, names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    sheet = book.add_worksheet()
    formats = {
        date: book.add_format({"num_format": "yyyy-mm-dd"}),
        datetime: book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
    }
    for number, row in enumerate(chain([names], rows)):
        for position, cell in enumerate(row):
            if not isinstance(cell, str):
                sheet.write(number, position, cell, formats.get(type(cell)))
            elif len(cell) > MOST_CHARACTERS:
                raise too_big(MOST_CHARACTERS, f"characters in a cell (column {names[position]!r})")
            else:
                sheet.write_string(number, position, cell)  # and so never as a formula


def too_big(limit: int, what: str) -> Error:
    return Error(f"An xlsx file holds at most {limit:,} {what}. Write .csv or .parquet.")


def xlsx_value(cell: Any) -> Any:
    """What a spreadsheet would round or cannot hold goes in as text."""
    if cell is None or isinstance(cell, str | bool):
        return cell
    if isinstance(cell, float) and math.isfinite(cell):
        return cell
    if isinstance(cell, int | Decimal) and abs(float(cell)) < 1e15:
        return cell if Decimal(f"{cell:.15g}") == cell else as_text(cell)
    if isinstance(cell, date) and cell.year > 1900 and not getattr(cell, "tzinfo", None):
        return cell
    return as_text(cell)
