"""Gives each column of a file's cells its kind, and makes the view that casts them."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from nbsql.data.columns import Column, match_name
from nbsql.errors import listed, notice
from nbsql.files.cells import Cells
from nbsql.files.duckdb_sql import identifier
from nbsql.files.expressions import RESPELLED_COLUMN, cell_column, mark_column, typed_value
from nbsql.files.kinds import Cast, Subject, Wanted, note_units
from nbsql.files.long import respell
from nbsql.files.names import as_asked_for, unused_name
from nbsql.files.staging import ViewColumn
from nbsql.options import names_of
from nbsql.query.sql import Sql, sql

# In text these are categories, but seldom on purpose. "none" and "-" often are.
LIKELY_MARKS = ("?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "\\N")


@dataclass(frozen=True)
class TypedColumn:
    position: int
    column: Column
    cast: Cast
    is_respelled: bool = False  # it holds the values of vertical rows, in their plain spelling

    @property
    def cell(self) -> Sql:
        return RESPELLED_COLUMN if self.is_respelled else cell_column(self.position)

    @property
    def value(self) -> Sql:
        return self.cell if self.is_respelled else typed_value(self.cell, self.cast)


def make_view(cells: Cells, wanted: Wanted, long: Sequence[str]) -> list[Column]:
    """`long` names the attribute and value columns of vertical rows."""
    typed = vertical_columns(cells, wanted, long) if long else wide_columns(cells, wanted)
    selected = [ViewColumn(each.column.sql_name, each.value) for each in typed]
    for each in typed:
        if each.column.as_typed:
            selected.append(ViewColumn(each.column.as_typed, as_typed(cells, each.position)))
    cells.staging.create_view(selected, identifier(cells.staging.table))
    if wanted.is_learning:
        note_marks(cells, [each for each in typed if each.column.name not in wanted.kinds])
    return [each.column for each in typed]


def as_typed(cells: Cells, position: int) -> Sql:
    """A column's cells as the file has them."""
    if position in cells.blanked:
        return sql("coalesce({}, {})", cell_column(position), mark_column(position))
    return cell_column(position)


def wide_columns(cells: Cells, wanted: Wanted) -> list[TypedColumn]:
    columns = as_asked_for(list(cells.columns.values()), wanted.kinds)
    names = [column.name for column in columns]
    kinds = {match_name(name, names): kind for name, kind in wanted.kinds.items()}
    label = match_name(wanted.label, names) if wanted.label else None
    lenient = {match_name(name, names) for name in wanted.lenient}
    habits = cells.habits(cells.shapes.values())
    taken = {column.sql_name.lower() for column in columns}
    typed = []
    for position, column in zip(cells.columns, columns, strict=True):
        is_label = column.name == label
        kind = kinds.get(column.name)
        if kind is None and position in cells.nested and not is_label:
            kind = "other"
        subject = Subject(
            name=column.name,
            place=f"column {column.name!r} of {cells.staging.place}",
            shapes=cells.shapes[position],
            kind=kind,
            is_label=is_label,
            is_lenient=column.name in lenient,
        )
        cast = subject.cast(habits, strict=wanted.strict)
        if cast.kind == "text" and kind is None and not is_label:
            note_units(subject.shapes, subject.place)
        twin = None
        if needs_twin(cells, position, cast):
            twin = unused_name(f"nbsql_typed_{position}", position, taken)
        read = replace(column, kind=cast.kind, as_typed=twin, in_seconds=cast.in_seconds)
        typed.append(TypedColumn(position, read, cast))
    return typed


def needs_twin(cells: Cells, position: int, cast: Cast) -> bool:
    """Whether some cell differs from the way in which its value would be written."""
    if position in cells.blanked or "missing" in cast.shapes:
        return True
    if cast.kind in ("text", "other", "integer"):
        return False
    cell = cell_column(position)
    found = cells.staging.run("find_odd_spelling", cell=cell, typed_value=typed_value(cell, cast))
    return bool(found)


def vertical_columns(cells: Cells, wanted: Wanted, long: Sequence[str]) -> list[TypedColumn]:
    as_text = Wanted(dict.fromkeys(long, "text"), label=None, strict=False, lenient=frozenset())
    typed = wide_columns(cells, as_text)
    names = [each.column.name for each in typed]
    attribute_name, value_name = (match_name(name, names) for name in long)
    if not attribute_name or not value_name:
        return typed  # the caller reports the missing column
    attribute = typed[names.index(attribute_name)]
    value = typed[names.index(value_name)]
    if respell(cells, attribute.position, value.position, wanted):
        typed[names.index(value_name)] = replace(value, is_respelled=True)
    return typed


def note_marks(cells: Cells, typed: Iterable[TypedColumn]) -> None:
    """Say which cells count as categories although they look like missing values."""
    texts = {each.position: each for each in typed if each.cast == Cast("text")}
    positions = cells.holding(LIKELY_MARKS, list(texts))
    if not positions:
        return
    found = cells.staging.run(
        "find_marks",
        positions=positions,
        cells=[texts[position].cell for position in positions],
        marks=LIKELY_MARKS,
    )
    names: list[str] = []
    marks = set()
    for position, mark in found:
        if mark == "NA" and position in cells.quoted:
            continue
        marks.add(mark)
        if texts[position].column.name not in names:
            names.append(texts[position].column.name)
    if names:
        option = ",".join(names_of(cells.staging.options.null) + sorted(marks))
        columns = "column" if len(names) == 1 else "columns"
        notice(
            f"In {columns} {listed(names)} of {cells.staging.place}, cells that hold "
            f"{listed(sorted(marks))} count as a category. "
            f"If they mean missing, use --null {shlex.quote(option)}."
        )
