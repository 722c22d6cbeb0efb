"""Loads one sheet of a workbook."""

from functools import partial
from pathlib import Path

from nbsql.errors import Error, listed, missing_extra, not_found
from nbsql.files.cells import Cells, cells_of_rows
from nbsql.files.layout import Row
from nbsql.files.store import Store


def load_workbook(store: Store, file: Path, scratch: Path) -> Cells:
    return cells_of_rows(store, worksheet_rows(file, store.options.sheet, store.place), scratch)


def worksheet_rows(path: Path, sheet: str | None, place: str) -> list[Row]:
    try:
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum
    except ImportError:
        raise missing_extra("Reading a workbook", "xlsx") from None

    def as_text(cell: object) -> str:
        if isinstance(cell, float):
            return f"{cell:.15g}"  # The digits that a spreadsheet shows.
        return str(cell).lower() if isinstance(cell, bool) else str(cell)

    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            read = partial(book.get_sheet_by_name, load_merged_cells=False)
            if sheet is None:
                shown = [s for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
                # A sheet of notes has one column.
                names = [s.name for s in shown if read(s.name).width > 1]
                if len(names) > 1:
                    raise Error(f"{place} has sheets {listed(names)}. Choose with --sheet.")
                sheet = (names or book.sheet_names)[0]
            elif sheet not in book.sheet_names:
                raise not_found("sheet", sheet, book.sheet_names, place)
            cells = read(sheet).to_python(skip_empty_area=False)
    except CalamineError as error:
        raise Error(
            f"Cannot read {place} as a workbook: {error}. If it is a zip archive, unpack it."
        ) from error
    return [[as_text(cell) for cell in row] for row in cells]
