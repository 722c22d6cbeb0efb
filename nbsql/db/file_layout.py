"""Finds the table in delimited text or a worksheet: its delimiter, quotes, title and header."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median_high

import chardet

from nbsql.columns import MISSING_MARKS
from nbsql.db.file_options import FileOptions
from nbsql.errors import Error, listed, missing_extra, not_found, notice

Row = Sequence[str]
LONGEST_ROW = 16_000_000
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
NUMBER_OR_DATE = re.compile(r"[-+]?[.,]?\d[-+\d.,:/ eE]*")


@dataclass(frozen=True)
class Layout:
    header: list[str]  # Empty strings where the file gives no name.
    rows_above_data: int


def find_encoding(path: Path) -> str:
    with path.open("rb") as file:
        start = file.read(4096)
        file.seek(0)
        # Plain ASCII says nothing, and the first accent may come late.
        blocks = iter(lambda: file.read(65536), b"")
        sample = next((block + file.read(64) for block in blocks if not block.isascii()), start)
    found = chardet.detect(sample, include_encodings=ENCODINGS, no_match_encoding="cp1252")
    return found["encoding"] or "utf-8"


def split(lines: Iterable[str], delimiter: str, quote: str, strict: bool = True) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_ROW))
    return csv.reader(
        lines,
        delimiter=delimiter,
        quotechar=quote or None,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )


def find_delimiter(lines: Sequence[str]) -> str:
    """The one that splits the most rows evenly. A comma loses ties: it may be a decimal mark."""

    def evenness(delimiter: str) -> int:
        widths = Counter(len(row) for row in split(lines, delimiter, '"', strict=False))
        return max((rows for width, rows in widths.items() if width > 1), default=0)

    best = max("\t;|,", key=evenness)
    return best if evenness(best) > 1 or best in "".join(lines[:1]) else ","


def find_quote(lines: Sequence[str], delimiter: str) -> str:
    cells = [cell.strip() for line in lines for cell in line.split(delimiter)]
    single = sum(len(cell) > 1 and cell[0] == cell[-1] == "'" for cell in cells)
    return "'" if single > len(lines) / 2 and not any(c.startswith('"') for c in cells) else '"'


def find_layout(sample: Iterable[Row], options: FileOptions, place: str) -> Layout:
    rows = [[cell.strip() for cell in row] for row in sample]
    filled = {at: sum(map(bool, row)) for at, row in enumerate(rows) if any(row)}
    used = [at for at in filled if at >= (options.skip or 0)]
    if not used:
        raise Error(f"{place} has no rows{' after --skip' if options.skip else ''}.")
    usual = median_high(filled[at] for at in used)
    width = median_high(len(rows[at]) for at in used)

    def is_title(at: int) -> bool:
        sparse = filled[at] <= max(2, usual / 2) and filled[at] < usual
        return sparse and not any(rows[at][width - 1 :])

    def starts_with_header(table: list[int]) -> bool:
        return is_header(rows[table[0]], [rows[at] for at in table[1:]])

    start = 0 if options.skip is not None else [is_title(at) for at in used].index(False)
    header = starts_with_header(used[start:]) if options.header is None else options.header
    if not header and len(rows[used[0]]) == width:
        start = 0  # With no header below them, sparse rows are data.
    if start:
        titles = listed((" ".join(rows[at]).strip() for at in used[:start]), most=3)
        notice(f"Skipped {titles} above the table in {place}. --skip sets where it starts.")
    first = used[start]
    if header:
        return Layout(rows[first], first + 1)
    if options.header is None:
        notice(
            f"The first row of {place} looks like data, so its columns are named column1 to "
            f"column{len(rows[first])}. If that row holds the names, use --header."
        )
    return Layout([""] * len(rows[first]), first)


def is_header(first: Row, rest: Sequence[Row]) -> bool:
    """Each column votes on whether its first cell is like the cells below it."""
    if [cell for cell in first if cell][:3] == ["0", "1", "2"] and first not in rest:
        numbered = [cell for cell in first if NUMBER_OR_DATE.fullmatch(cell)]
        if numbered == [str(at) for at in range(len(numbered))]:
            return True  # As pandas names columns.
    votes = 0
    rest = [row for row in rest if row != first] or rest
    for at, cell in enumerate(first):
        below = [row[at] for row in rest if at < len(row) and row[at].lower() not in MISSING_MARKS]
        if cell.lower() in MISSING_MARKS:
            continue
        if cell in below:
            votes -= 2
        elif NUMBER_OR_DATE.fullmatch(cell):
            votes -= 1
        elif below and all(map(NUMBER_OR_DATE.fullmatch, below)):
            return True
        elif len(set(below)) < len(below) / 2:
            votes += 2
    return votes >= 0


def unique_names(header: Sequence[str], place: str) -> list[str]:
    """DuckDB cannot tell names apart by case."""
    names: dict[str, str] = {}
    for number, given in enumerate(header, 1):
        name = given or f"column{number}"
        while name.lower() in names:
            name += f"_{number}"
        if given and name != given:
            notice(f"{place} has more than one column {given!r}. Column {number} is {name!r}.")
        names[name.lower()] = name
    return list(names.values())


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


def worksheet_rows(path: Path, sheet: str | None) -> list[Row]:
    try:
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum
    except ImportError:
        raise missing_extra("Reading a workbook", "xlsx") from None

    def as_text(cell: object) -> str:
        if isinstance(cell, float):
            return f"{cell:.15g}"  # The digits that a spreadsheet shows.
        return str(cell).lower() if isinstance(cell, bool) else str(cell)

    try:
        with CalamineWorkbook.from_path(path) as book:
            read = partial(book.get_sheet_by_name, load_merged_cells=False)
            if sheet is None:
                shown = [s for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
                # A sheet of notes has one column.
                names = [s.name for s in shown if read(s.name).width > 1]
                if len(names) > 1:
                    raise Error(f"{path.name} has sheets {listed(names)}. Choose with --sheet.")
                sheet = (names or book.sheet_names)[0]
            elif sheet not in book.sheet_names:
                raise not_found("sheet", sheet, book.sheet_names, path.name)
            cells = read(sheet).to_python(skip_empty_area=False)
    except CalamineError as error:
        raise Error(f"Cannot read {path.name} as a workbook: {error}") from error
    return [[as_text(cell) for cell in row] for row in cells]
