"""Counts cells by their shape: the way in which they are spelled, such as '1,234' or 'dmy'."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from nbsql.data.census import most_strays
from nbsql.data.columns import FALSE_WORDS, MISSING_MARKS, TRUE_WORDS
from nbsql.files.duckdb_sql import subquery
from nbsql.files.expressions import cell_column, cell_columns, local_date, month_name_date
from nbsql.files.kinds import Seen, Shapes, count_cells
from nbsql.files.layout import SAMPLE_ROWS
from nbsql.files.staging import StagingTable
from nbsql.query.sql import Sql, sql

SPARE_ROWS = 1.2  # the share of text in the sample is only an estimate


def shapes_by_column(staging: StagingTable, positions: Sequence[int]) -> dict[int, Shapes]:
    """Text is slow to classify, so it is only read until no other rows could outweigh it."""
    rows = staging.value("count_rows")
    allowed = most_strays(rows)
    shapes: dict[int, Shapes] = {position: {} for position in positions}

    def read(some: Sequence[int], limit: int | None) -> None:
        if some:
            cells = subquery(
                "cells_by_column",
                table=staging.table,
                positions=some,
                cells=cell_columns(some),
                is_limited=limit is not None,
                limit=limit,
            )
            shapes.update(count_shapes(staging, cells))

    def text_cells(position: int) -> int:
        return count_cells(shapes[position], {"text"})

    def undecided() -> list[int]:
        return [position for position in positions if text_cells(position) <= allowed]

    read(positions, limit=SAMPLE_ROWS)
    if rows <= SAMPLE_ROWS:
        return shapes
    likely_text = [position for position in undecided() if text_cells(position) > SAMPLE_ROWS / 2]
    if likely_text:
        least_share = min(map(text_cells, likely_text)) / SAMPLE_ROWS
        read(likely_text, limit=round(SPARE_ROWS * allowed / least_share))
    read(undecided(), limit=None)
    return shapes


def shapes_by_attribute(staging: StagingTable, attribute: int, value: int) -> dict[str, Shapes]:
    """For vertical rows, given the positions of their attribute and value columns."""
    cells = subquery(
        "cells_by_attribute",
        table=staging.table,
        attribute=cell_column(attribute),
        value=cell_column(value),
    )
    return count_shapes(staging, cells)


def count_shapes(staging: StagingTable, cells: Sql) -> dict[Any, Shapes]:
    cell = sql("cell")
    counted = staging.run(
        "shapes",
        cells=cells,
        truth_words=TRUE_WORDS + FALSE_WORDS,
        missing_marks=MISSING_MARKS,
        day_first_date=local_date(cell, "dmy"),
        month_first_date=local_date(cell, "mdy"),
        month_name_date=month_name_date(cell),
    )
    shapes: dict[Any, dict[str, Seen]] = defaultdict(dict)
    for subject, shape, first_row, first_cell, count, has_time in counted:
        shapes[subject][shape] = Seen(first_row, first_cell, count, has_time)
    return dict(shapes)
