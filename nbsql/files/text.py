"""Loads delimited text."""

import mmap
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb

from nbsql.errors import Error, notice
from nbsql.files import delimiters
from nbsql.files.aligned import aligned_table
from nbsql.files.cells import Cells
from nbsql.files.delimiters import split
from nbsql.files.duckdb_sql import exact_path, subquery
from nbsql.files.expressions import cell_column, cell_columns
from nbsql.files.layout import LONGEST_ROW, SAMPLE_ROWS, Layout, find_layout
from nbsql.files.split_rows import UnbalancedQuote, cells_of_rows, load_rows
from nbsql.files.staging import StagingTable
from nbsql.files.text_file import TextFile, in_utf8
from nbsql.files.tidy import tidy

# Parsers drop quotes, so a quoted "NA" carries this noncharacter until the bare ones are blanked.
WAS_QUOTED = "\ufdd0"


@dataclass(frozen=True)
class TextFormat:
    delimiter: str
    quote: str
    layout: Layout
    suits_duckdb: bool


def load_text(staging: StagingTable, file: Path, temp_folder: Path) -> Cells:
    path = in_utf8(file, staging.options.encoding, staging.place, temp_folder)
    if not path.stat().st_size:
        raise Error(f"{staging.place} is empty.")
    with path.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as whole:
        return cells_of_text(staging, TextFile(path, whole), temp_folder)


def cells_of_text(staging: StagingTable, text: TextFile, temp_folder: Path) -> Cells:
    options = staging.options
    skip = options.skip or 0
    top = list(text.lines(stop=SAMPLE_ROWS + skip))
    delimiter = options.delimiter or delimiters.find_delimiter(text, top, skip)
    quote = delimiters.find_quote(text, delimiter) if options.quote is None else options.quote
    if delimiter == " " and quote != "'":
        rows = aligned_table(list(text.lines()), options.skip)
        if rows:
            return cells_of_rows(staging, rows, temp_folder)

    text_format = find_format(staging, text, top, delimiter, quote)
    cells = Cells(staging, text_format.layout.header)
    cells.usual_decimal = None if delimiter == ";" else "."
    if quote and text.holds(quote) and text.holds("NA"):
        load_with_bare_na(cells, text, text_format, temp_folder)
    else:
        load(staging, text.path, text_format, temp_folder)
    cells.survey()
    return cells


def find_format(
    staging: StagingTable, text: TextFile, top: list[str], delimiter: str, quote: str
) -> TextFormat:
    top_rows = split(top, delimiter, quote, strict=False)
    further_rows = [
        next(split([line], delimiter, quote, strict=False)) for line in text.lines_after(top)
    ]
    layout = find_layout(top_rows, further_rows, staging.options, staging.place)
    suits_duckdb = (
        layout.rows_above_data <= 1
        and delimiter != " "
        and not delimiters.has_padded_quotes(text, delimiter, quote)
    )
    return TextFormat(delimiter, quote, layout, suits_duckdb)


def load(staging: StagingTable, path: Path, text_format: TextFormat, temp_folder: Path) -> None:
    """DuckDB reads a regular file fastest. Python evens out the rest, or names the bad row."""
    is_loaded = False
    if text_format.suits_duckdb:
        with suppress(duckdb.InvalidInputException):
            load_regular(staging, path, text_format)
            is_loaded = True
    if not is_loaded:
        load_irregular(staging, path, text_format, temp_folder)
    tidy(staging, text_format.layout)


def load_regular(staging: StagingTable, path: Path, text_format: TextFormat) -> None:
    width = len(text_format.layout.header)
    query = subquery(
        "read_csv",
        path=exact_path(path),
        cells=cell_columns(range(width)),
        longest_row=LONGEST_ROW,
        has_header=text_format.layout.rows_above_data > 0,
        delimiter=text_format.delimiter,
        quote=text_format.quote,
        ends_lines_with_crlf=False,
    )
    staging.load_cells(query, width)


def load_irregular(
    staging: StagingTable, path: Path, text_format: TextFormat, temp_folder: Path
) -> None:
    def load_with(quote: str) -> None:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = split(file, text_format.delimiter, quote)
            load_rows(staging, rows, text_format.layout, temp_folder)

    try:
        load_with(text_format.quote)
    except UnbalancedQuote:
        if text_format.delimiter != "\t" or staging.options.quote:
            raise
        notice(f"The quotes in {staging.place} do not pair up, so they are read as ordinary text.")
        load_with(quote="")


def load_with_bare_na(
    cells: Cells, text: TextFile, text_format: TextFormat, temp_folder: Path
) -> None:
    """R puts all text in quotes, and writes a missing value as NA without them."""
    quote = text_format.quote
    quoted_na = f"{quote}NA{quote}"
    has_quoted_na = text.holds(quoted_na)
    path = text.path
    if has_quoted_na:
        path = temp_folder / "marked.csv"
        marked = f"{quote}NA{WAS_QUOTED}{quote}"
        path.write_bytes(re.sub(quoted_na.encode(), marked.encode(), text.content))
    load(cells.staging, path, text_format, temp_folder)
    for position in cells.holding(["NA"], list(cells.columns)):
        if is_always_quoted(cells, position, text, text_format):
            cells.blank(position, ["NA"])
            cells.quoted.add(position)
    if has_quoted_na:
        for cell in cell_columns(cells.columns):
            cells.staging.run("unmark", cell=cell, mark=WAS_QUOTED)


def is_always_quoted(cells: Cells, position: int, text: TextFile, text_format: TextFormat) -> bool:
    """Other programs only quote where they must, so a value that needs no quotes tells."""
    quote = text_format.quote
    plainest = cells.staging.value(
        "plainest_value", cell=cell_column(position), delimiter=text_format.delimiter, quote=quote
    )
    value = (plainest or cells.header[position]).replace(WAS_QUOTED, "")
    escaped = value.replace(quote, quote + quote)
    return bool(value) and text.holds(quote + escaped + quote)
