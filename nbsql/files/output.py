"""Writes rows to a CSV, Parquet or xlsx file, whole or not at all."""

import csv
import math
import pickle
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from glob import escape
from pathlib import Path
from typing import Any
from uuid import UUID, uuid4

from nbsql.engines import DIALECTS
from nbsql.errors import Error, UsageError, missing_extra
from nbsql.files.csv_writer import PLAIN, Batches, as_text, write_csv
from nbsql.files.whole_files import check_folder, whole_file
from nbsql.query.sql import Sql
from nbsql.query.templates import statement

DELIMITERS = {".csv": ",", ".tsv": "\t"}
OUTPUT_SUFFIXES = (*DELIMITERS, ".parquet", ".xlsx")
XLSX_ROWS, XLSX_COLUMNS, XLSX_CHARACTERS = 1_048_575, 16_384, 32_767
PARQUET_TYPES: dict[type, str] = {
    **{bool: "BOOLEAN", int: "BIGINT", float: "DOUBLE", Decimal: "DECIMAL", UUID: "UUID"},
    **{date: "DATE", datetime: "TIMESTAMP", time: "TIME", dict: "JSON", list: "JSON"},
    **{bytes: "BLOB", bytearray: "BLOB", memoryview: "BLOB"},
}


def check_writable(path: Path) -> None:
    if path.suffix.lower() not in OUTPUT_SUFFIXES:
        raise UsageError(f"{path.name} must end in one of {', '.join(OUTPUT_SUFFIXES)}.")
    check_folder(path)


def columns_of_rows(path: Path) -> list[str] | None:
    """The names in a file that is about to be replaced, or None if it has no rows to lose."""
    suffix = path.suffix.lower()
    if suffix in DELIMITERS:
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            header = file.readline()
            # A spreadsheet may have saved it again with another delimiter.
            return re.split(r'[,;\t"\r\n]', header) if file.readline() else None
    if suffix == ".parquet":
        import pyarrow.parquet

        with suppress(pyarrow.ArrowInvalid):
            return list(pyarrow.parquet.read_schema(path).names)
        return None
    try:
        from python_calamine import CalamineError, CalamineWorkbook
    except ImportError:
        raise missing_extra("Writing xlsx", "xlsx") from None
    with suppress(CalamineError), CalamineWorkbook.from_path(path) as book:
        first_rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python(nrows=1)
        return [str(cell) for row in first_rows for cell in row]
    return None


def write_file(path: Path, names: Sequence[str], batches: Batches) -> int:
    check_writable(path)
    suffix = path.suffix.lower()
    with whole_file(path) as draft:
        if suffix == ".parquet":
            return write_parquet(draft, names, batches)
        if suffix == ".xlsx":
            return write_xlsx(draft, names, batches)
        with draft.open("w", encoding="utf-8", newline="") as file:
            return write_csv(file, names, batches, DELIMITERS[suffix])


class ParquetType:
    """The narrowest type that holds every cell of a column so far."""

    def __init__(self) -> None:
        self.seen: set[str] = set()
        self.whole_digits = self.scale = 0

    def widen(self, cells: Sequence[Any], types: set[type]) -> None:
        self.seen |= {PARQUET_TYPES.get(kind, "VARCHAR") for kind in types - {type(None)}}
        if datetime in types and any(getattr(cell, "tzinfo", None) for cell in cells):
            self.seen.add("TIMESTAMPTZ")
        if int in types:
            largest = max(abs(cell) for cell in cells if type(cell) is int)
            self.whole_digits = max(self.whole_digits, len(str(largest)))
            self.seen.add("BIGINT" if largest < 2**63 else "DECIMAL")
        if Decimal in types:
            for cell in {cell for cell in cells if type(cell) is Decimal}:
                whole, _, fraction = format(abs(cell), "f").partition(".")
                self.whole_digits = max(self.whole_digits, len(whole))
                self.scale = max(self.scale, len(fraction))
                self.seen.add("DECIMAL" if cell.is_finite() else "DOUBLE")

    def sql(self) -> Sql:
        for ladder in (("BIGINT", "DECIMAL", "DOUBLE"), ("DATE", "TIMESTAMP", "TIMESTAMPTZ")):
            if self.seen and self.seen <= set(ladder):
                self.seen = {max(self.seen, key=ladder.index)}
        if self.seen == {"DECIMAL"}:
            fits = self.whole_digits + self.scale <= 38
            return Sql(f"DECIMAL(38, {self.scale})" if fits else "VARCHAR")
        return Sql(min(self.seen) if len(self.seen) == 1 else "VARCHAR")


def write_parquet(path: Path, names: Sequence[str], batches: Batches) -> int:
    """A column's type is known only after its last cell, so the rows wait on disk as text."""
    import duckdb

    spool, null, rows = path.with_name("rows.spool"), uuid4().hex, 0
    column_types = [ParquetType() for _ in names]

    def spooled(cells: Sequence[Any], column_type: ParquetType) -> Sequence[Any]:
        types = set(map(type, cells))
        column_type.widen(cells, types)
        if types <= PLAIN - {type(None)}:
            return cells
        return [null if cell is None else as_text(cell) for cell in cells]

    with spool.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        for batch in batches:
            columns = map(spooled, zip(*batch, strict=True), column_types)
            writer.writerows(zip(*columns, strict=True))
            rows += len(batch)
    values = {"names": names, "types": [each.sql() for each in column_types], "null": null}
    paths = {"spool": escape(str(spool)), "path": str(path)}
    copy = statement(DIALECTS["duckdb"], "Output", "files/write_parquet", **values, **paths)
    try:
        with duckdb.connect(config={"temp_directory": str(path.parent)}) as connection:
            connection.execute(copy.sql)
    except duckdb.Error as error:
        raise OSError(str(error).splitlines()[0]) from error
    return rows


def write_xlsx(path: Path, names: Sequence[str], batches: Batches) -> int:
    try:
        import xlsxwriter
    except ImportError:
        raise missing_extra("Writing xlsx", "xlsx") from None

    def too_big(limit: int, what: str) -> Error:
        return Error(f"An xlsx file holds at most {limit:,} {what}. Write .csv or .parquet.")

    if len(names) > XLSX_COLUMNS:
        raise too_big(XLSX_COLUMNS, "columns")
    # Writing cells is slow, so the rows are counted first and wait on disk meanwhile.
    with path.with_name("rows.spool").open("w+b") as spool:
        rows = 0
        for batch in batches:
            if (rows := rows + len(batch)) > XLSX_ROWS:
                raise too_big(XLSX_ROWS, "rows")
            pickle.dump([[xlsx_value(cell) for cell in row] for row in batch], spool)
        size = spool.tell()
        spool.seek(0)
        settings = {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}
        book = xlsxwriter.Workbook(path, settings)
        sheet = book.add_worksheet()
        day = book.add_format({"num_format": "yyyy-mm-dd"})
        moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})

        def spooled_rows() -> Iterator[Sequence[Any]]:
            yield names
            while spool.tell() < size:
                yield from pickle.load(spool)

        for number, row in enumerate(spooled_rows()):
            for at, cell in enumerate(row):
                if not isinstance(cell, str):
                    sheet.write(number, at, cell, {date: day, datetime: moment}.get(type(cell)))
                elif len(cell) > XLSX_CHARACTERS:
                    raise too_big(XLSX_CHARACTERS, f"characters in a cell (column {names[at]!r})")
                else:
                    sheet.write_string(number, at, cell)
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise OSError(str(error)) from error
    return rows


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
