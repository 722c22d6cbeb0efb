"""Takes out the rows that a spreadsheet leaves among its data."""

from collections.abc import Sequence

from nbsql.errors import Error, notice
from nbsql.files.duckdb_sql import literal
from nbsql.files.expressions import cell_column, cell_columns
from nbsql.files.layout import Layout
from nbsql.files.staging import StagingTable
from nbsql.query.sql import Sql, join, sql


def tidy(staging: StagingTable, layout: Layout) -> None:
    def note_skipped(count: int, what: str) -> None:
        if count:
            rows = "row" if count == 1 else "rows"
            notice(f"Skipped {count} {what} {rows} in {staging.place}.")

    width = len(layout.header)
    after_first = range(1, width)
    is_header = holds_cells(layout.header)
    note_skipped(staging.value("delete_rows", condition=are_empty(range(width))), "empty")
    if width > 2:
        titles = staging.value(
            "delete_section_titles", rest_is_empty=are_empty(after_first), is_header=is_header
        )
        note_skipped(titles, "section title")
    # In a single column, a value may equal the name, or be Total, by chance.
    if width > 1:
        note_skipped(staging.value("delete_rows", condition=is_header), "repeated header")
        totals = staging.value("delete_totals", other_cells=cell_columns(after_first))
        note_skipped(totals, "totals")
    if layout.has_row_labels:
        check_row_labels(staging)


def are_empty(positions: range) -> Sql:
    return join((sql("{} IS NULL", cell) for cell in cell_columns(positions)), "\nAND ")


def holds_cells(row: Sequence[str]) -> Sql:
    conditions = []
    for position, text in enumerate(row):
        cell = cell_column(position)
        if text:
            conditions.append(sql("{} = {}", cell, literal(text)))
        else:
            conditions.append(sql("{} IS NULL", cell))
    return join(conditions, "\nAND ")


def check_row_labels(staging: StagingTable) -> None:
    if staging.run("repeated_label"):
        raise Error(
            f"The header of {staging.place} has one name fewer than its rows have cells, and the "
            "first cells repeat, so they are no row labels. Add the missing name, or if "
            "that line is a title, use --skip."
        )
    notice(f"The header of {staging.place} has no name for the row labels. They are 'column1'.")
