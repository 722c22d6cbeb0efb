"""Loads delimited text."""

import mmap
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import chardet
import duckdb

from nbsql.errors import Error, notice
from nbsql.files import delimiters
from nbsql.files.cells import Cells, cells_of_rows
from nbsql.files.delimiters import Text, split
from nbsql.files.layout import SAMPLE_ROWS, Layout, UnbalancedQuote, find_layout
from nbsql.files.store import Store

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
# Parsers drop quotes, so a quoted "NA" carries this noncharacter until the bare ones are blanked.
WAS_QUOTED = "\ufdd0"


@dataclass(frozen=True)
class Spelling:
    delimiter: str
    quote: str
    suits_duckdb: bool


def load_text(store: Store, file: Path, scratch: Path) -> Cells:
    path = in_utf8(file, store, scratch)
    if not path.stat().st_size:
        raise Error(f"{store.place} is empty.")
    with path.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as whole:
        return cells_of_text(store, Text(path, whole), scratch)


def in_utf8(file: Path, store: Store, scratch: Path) -> Path:
    encoding = store.options.encoding or find_encoding(file)
    if encoding.lower().startswith(("ascii", "utf-8")):
        return file
    if not store.options.encoding and not encoding.lower().startswith("utf"):
        notice(f"{store.place} is read as {encoding}. If accents look wrong, use --encoding.")
    with (
        file.open(encoding=encoding, newline="") as old,
        (scratch / "utf-8.csv").open("w", encoding="utf-8", newline="") as new,
    ):
        shutil.copyfileobj(old, new)
    return scratch / "utf-8.csv"


def find_encoding(path: Path) -> str:
    with path.open("rb") as file:
        start = file.read(4096)
        file.seek(0)
        # Plain ASCII says nothing, and the first accent may come late.
        blocks = iter(lambda: file.read(65536), b"")
        sample = next((block + file.read(64) for block in blocks if not block.isascii()), start)
    found = chardet.detect(sample, include_encodings=ENCODINGS, no_match_encoding="cp1252")
    return found["encoding"] or "utf-8"


def cells_of_text(store: Store, text: Text, scratch: Path) -> Cells:
    options, skip = store.options, store.options.skip or 0
    top = list(text.lines(stop=SAMPLE_ROWS + skip))
    delimiter = options.delimiter or delimiters.find_delimiter(text, top, skip)
    quote = delimiters.find_quote(text, delimiter) if options.quote is None else options.quote
    if delimiter == " " and quote != "'" and (rows := delimiters.aligned_table(text, options.skip)):
        return cells_of_rows(store, rows, scratch)

    further = [
        next(split([line], delimiter, quote, strict=False)) for line in text.lines_after(top)
    ]
    layout = find_layout(split(top, delimiter, quote, strict=False), further, options, store.place)
    suits_duckdb = (
        layout.rows_above_data <= 1
        and delimiter != " "
        and not delimiters.has_padded_quotes(text, delimiter, quote)
    )
    spelling = Spelling(delimiter, quote, suits_duckdb)
    cells = Cells(store, layout.header)
    cells.usual_decimal = None if delimiter == ";" else "."
    if quote and text.holds(quote) and text.holds("NA"):
        load_with_bare_na(cells, text, layout, spelling, scratch)
    else:
        load(cells, text.path, layout, spelling, scratch)
        cells.tidy(layout)
    cells.survey()
    return cells


def load(cells: Cells, path: Path, layout: Layout, spelling: Spelling, scratch: Path) -> None:
    """DuckDB reads a regular file fastest. Python evens out the rest, or names the bad row."""
    delimiter, quote = spelling.delimiter, spelling.quote
    if spelling.suits_duckdb:
        with suppress(duckdb.InvalidInputException):
            cells.load_csv(path, layout, delimiter=delimiter, quote=quote, rewritten=False)
            return
    with path.open(encoding="utf-8-sig", newline="") as file:
        try:
            cells.load_rows(split(file, delimiter, quote), layout, scratch)
        except UnbalancedQuote:
            if delimiter != "\t" or cells.store.options.quote:
                raise
            place = cells.store.place
            notice(f"The quotes in {place} do not pair up, so they are read as ordinary text.")
            file.seek(0)
            cells.load_rows(split(file, delimiter, ""), layout, scratch)


def load_with_bare_na(
    cells: Cells, text: Text, layout: Layout, spelling: Spelling, scratch: Path
) -> None:
    """R puts all text in quotes, and writes a missing value as NA without them."""
    path, quote = text.path, spelling.quote
    quoted_na = f"{quote}NA{quote}"
    is_marked = text.holds(quoted_na)
    if is_marked:
        path = scratch / "marked.csv"
        marked = f"{quote}NA{WAS_QUOTED}{quote}"
        path.write_bytes(re.sub(quoted_na.encode(), marked.encode(), text.content))
    load(cells, path, layout, spelling, scratch)
    cells.tidy(layout)
    for at in cells.holding(["NA"], list(cells.columns)):
        # Other programs only quote where they must, so a value that needs no quotes tells.
        [(value,)] = cells.store.run(
            "plainest_value", at=at, delimiter=spelling.delimiter, quote=quote
        )
        value = (value or layout.header[at]).replace(WAS_QUOTED, "")
        if value and text.holds(quote + value.replace(quote, quote + quote) + quote):
            cells.blank(at, ["NA"])
            cells.quoted.add(at)
    if is_marked:
        cells.store.run("unmark", positions=list(cells.columns), mark=WAS_QUOTED)
