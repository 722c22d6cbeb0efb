"""Loads one sheet of a workbook."""

from pathlib import Path
from typing import TYPE_CHECKING

from nbsql.errors import Error, listed, missing_extra, not_found
from nbsql.files.cells import Cells
from nbsql.files.layout import Row
from nbsql.files.split_rows import cells_of_rows
from nbsql.files.staging import StagingTable

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook


def load_workbook(staging: StagingTable, file: Path, temp_folder: Path) -> Cells:
    rows = worksheet_rows(file, staging.options.sheet, staging.place)
    return cells_of_rows(staging, rows, temp_folder)


def worksheet_rows(path: Path, sheet: str | None, place: str) -> list[Row]:
    try:
        from python_calamine import CalamineError, CalamineWorkbook
    except ImportError:
        raise missing_extra("Reading a workbook", "xlsx") from None

    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            if sheet is None:
                sheet = only_table_sheet(book, place)
            elif sheet not in book.sheet_names:
                raise not_found("sheet", sheet, book.sheet_names, place)
            worksheet = book.get_sheet_by_name(sheet, load_merged_cells=False)
            rows = worksheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise Error(
            f"Cannot read {place} as a workbook: {error}. If it is a zip archive, unpack it."
        ) from error
    return [[as_shown(cell) for cell in row] for row in rows]


def only_table_sheet(book: CalamineWorkbook, place: str) -> str:
    """The one visible sheet with several columns. A sheet of notes has one."""
    from python_calamine import SheetVisibleEnum

    names = []
    for sheet in book.sheets_metadata:
        is_visible = sheet.visible == SheetVisibleEnum.Visible
        if is_visible and book.get_sheet_by_name(sheet.name, load_merged_cells=False).width > 1:
            names.append(sheet.name)
    if len(names) > 1:
        raise Error(f"{place} has sheets {listed(names)}. Choose with --sheet.")
    return names[0] if names else book.sheet_names[0]


def as_shown(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # The digits that a spreadsheet shows.
    return str(cell).lower() if isinstance(cell, bool) else str(cell)
