"""Gives each column of a file's cells its kind, and makes the view that casts them."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from nbsql.data.columns import Column, match_name
from nbsql.errors import listed, notice
from nbsql.files.cells import Cells
from nbsql.files.kinds import Cast, Subject, Wanted, note_units
from nbsql.files.long import respell
from nbsql.files.store import as_asked_for, unused_name
from nbsql.options import names_of

# In text these are categories, but seldom on purpose. "none" and "-" often are.
LIKELY_MARKS = ("?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "\\N")


@dataclass(frozen=True)
class ViewColumn:
    at: int
    column: Column
    cast: Cast
    is_respelled: bool = False  # it holds the values of vertical rows, in their plain spelling


def make_view(cells: Cells, wanted: Wanted, long: Sequence[str]) -> list[Column]:
    """`long` names the attribute and value columns of vertical rows."""
    shown = vertical_columns(cells, wanted, long) if long else wide_columns(cells, wanted)
    cells.store.run("view", shown=shown, blanked=cells.blanked)
    if wanted.is_learning:
        note_marks(cells, [each for each in shown if each.column.name not in wanted.kinds])
    return [each.column for each in shown]


def wide_columns(cells: Cells, wanted: Wanted) -> list[ViewColumn]:
    columns = as_asked_for(list(cells.columns.values()), wanted.kinds)
    names = [column.name for column in columns]
    kinds = {match_name(name, names): kind for name, kind in wanted.kinds.items()}
    label = match_name(wanted.label, names) if wanted.label else None
    lenient = {match_name(name, names) for name in wanted.lenient}
    habits = cells.habits(cells.shapes.values())
    taken = {column.sql_name.lower() for column in columns}
    shown = []
    for at, column in zip(cells.columns, columns, strict=True):
        name, shapes = column.name, cells.shapes[at]
        place = f"column {name!r} of {cells.store.place}"
        kind = kinds.get(name)
        if kind is None and at in cells.nested and name != label:
            kind = "other"
        subject = Subject(name, place, shapes, kind, name == label, name in lenient)
        cast = subject.cast(habits, wanted.strict)
        if cast.kind == "text" and kind is None and name != label:
            note_units(shapes, place)
        twin = unused_name(f"nbsql_typed_{at}", at, taken) if needs_twin(cells, at, cast) else None
        shown.append(ViewColumn(at, replace(column, kind=cast.kind, as_typed=twin), cast))
    return shown


def needs_twin(cells: Cells, at: int, cast: Cast) -> bool:
    """Whether some cell differs from the way in which its value would be written."""
    if at in cells.blanked or "missing" in cast.shapes:
        return True
    if cast.kind in ("text", "other", "integer"):
        return False
    return bool(cells.store.run("respelled", at=at, cast=cast))


def vertical_columns(cells: Cells, wanted: Wanted, long: Sequence[str]) -> list[ViewColumn]:
    as_text = Wanted(dict.fromkeys(long, "text"), label=None, strict=False, lenient=frozenset())
    shown = wide_columns(cells, as_text)
    names = [each.column.name for each in shown]
    attribute_name, value_name = (match_name(name, names) for name in long)
    if attribute_name and value_name:  # or else the caller reports the missing column
        attribute, value = names.index(attribute_name), names.index(value_name)
        if respell(cells, shown[attribute].at, shown[value].at, wanted):
            shown[value] = replace(shown[value], is_respelled=True)
    return shown


def note_marks(cells: Cells, shown: Iterable[ViewColumn]) -> None:
    """Say which cells count as categories although they look like missing values."""
    texts = {each.at: each for each in shown if each.cast == Cast("text")}
    positions = cells.holding(LIKELY_MARKS, list(texts))
    if not positions:
        return
    respelled = [at for at in positions if texts[at].is_respelled]
    held = cells.store.run(
        "find_marks", positions=positions, marks=LIKELY_MARKS, respelled=respelled
    )
    doubtful = [(at, mark) for at, mark in held if not (mark == "NA" and at in cells.quoted)]
    names = dict.fromkeys(texts[at].column.name for at, _ in doubtful)
    marks = {mark for _, mark in doubtful}
    if names:
        option = ",".join([*names_of(cells.store.options.null), *sorted(marks)])
        columns = "column" if len(names) == 1 else "columns"
        notice(
            f"In {columns} {listed(names)} of {cells.store.place}, cells that hold "
            f"{listed(sorted(marks))} count as a category. "
            f"If they mean missing, use --null {shlex.quote(option)}."
        )
