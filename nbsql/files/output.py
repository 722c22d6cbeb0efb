"""Writes rows to a CSV, Parquet or xlsx file, whole or not at all."""

import re
from collections.abc import Sequence
from pathlib import Path

from nbsql.errors import UsageError, missing_extra
from nbsql.files.csv_writer import Batches, write_csv
from nbsql.files.parquet_writer import write_parquet
from nbsql.files.whole_files import check_folder, whole_file
from nbsql.files.xlsx_writer import write_xlsx

DELIMITERS = {".csv": ",", ".tsv": "\t"}
OUTPUT_SUFFIXES = (".csv", ".tsv", ".parquet", ".xlsx")


def check_writable(path: Path) -> None:
    if path.suffix.lower() not in OUTPUT_SUFFIXES:
        raise UsageError(f"{path.name} must end in one of {', '.join(OUTPUT_SUFFIXES)}.")
    check_folder(path)


def write_file(path: Path, names: Sequence[str], batches: Batches) -> int:
    """Returns the number of rows."""
    check_writable(path)
    suffix = path.suffix.lower()
    with whole_file(path) as draft:
        if suffix == ".parquet":
            return write_parquet(draft, names, batches)
        if suffix == ".xlsx":
            return write_xlsx(draft, names, batches)
        with draft.open("w", encoding="utf-8", newline="") as file:
            return write_csv(file, names, batches, DELIMITERS[suffix])


def columns_of_rows(path: Path) -> list[str] | None:
    """The names in a file that is about to be replaced, or None if it has no rows to lose."""
    suffix = path.suffix.lower()
    if suffix == ".parquet":
        return parquet_names(path)
    if suffix in DELIMITERS:
        return csv_names(path)
    return xlsx_names(path)


def csv_names(path: Path) -> list[str] | None:
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        header = file.readline()
        first_row = file.readline()
    # A spreadsheet may have saved it again with another delimiter.
    return re.split(r'[,;\t"\r\n]', header) if first_row else None


def parquet_names(path: Path) -> list[str] | None:
    import pyarrow.parquet

    try:
        return list(pyarrow.parquet.read_schema(path).names)
    except pyarrow.ArrowInvalid:
        return None


def xlsx_names(path: Path) -> list[str] | None:
    try:
        from python_calamine import CalamineError, CalamineWorkbook
    except ImportError:
        raise missing_extra("Writing xlsx", "xlsx") from None

    try:
        with CalamineWorkbook.from_path(path) as book:
            first_rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python(nrows=1)
    except CalamineError:
        return None
    return [str(cell) for row in first_rows for cell in row]
