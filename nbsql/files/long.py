"""Respells the numbers and dates of vertical rows, where one text column holds every kind."""

import json
from collections import defaultdict

from nbsql.data.census import FEW_VALUES
from nbsql.data.columns import MISSING_MARKS
from nbsql.files.cells import Cells
from nbsql.files.expressions import RESPELLED_COLUMN, cell_column, typed_value
from nbsql.files.kinds import Cast, Subject, Wanted
from nbsql.files.shapes import shapes_by_attribute

RESPELLED_KINDS = ("integer", "number", "date", "timestamp")


def respell(cells: Cells, attribute: int, value: int, wanted: Wanted) -> bool:
    """Fills RESPELLED_COLUMN with the values, if any of them need another spelling.

    `attribute` and `value` are the positions of those columns.
    """
    names_by_cast = attributes_by_cast(cells, attribute, value, wanted)
    if not names_by_cast:
        return False
    staging = cells.staging
    staging.run("drop_column", column=RESPELLED_COLUMN)
    staging.run("add_column", column=RESPELLED_COLUMN)
    staging.run("copy_column", original=cell_column(value), copy=RESPELLED_COLUMN)
    # Attributes are many and ways to spell them are few, so each way takes one statement.
    for cast, names in names_by_cast.items():
        staging.run(
            "respell",
            respelled=RESPELLED_COLUMN,
            attribute=cell_column(attribute),
            value=cell_column(value),
            typed_value=typed_value(cell_column(value), cast),
            names_as_json=json.dumps(names),
        )
    return True


def attributes_by_cast(
    cells: Cells, attribute: int, value: int, wanted: Wanted
) -> dict[Cast, list[str]]:
    names = typed_attributes(cells, attribute, value, wanted)
    if not names:
        return {}
    shapes = shapes_by_attribute(cells.staging, attribute, value)
    habits = cells.habits(shapes.values())
    names_by_cast = defaultdict(list)
    for name in sorted(names & set(shapes)):
        subject = Subject(
            name=name,
            place=f"attribute {name!r} of {cells.staging.place}",
            shapes=shapes[name],
            kind=wanted.kinds.get(name),
            is_label=name == wanted.label,
            is_lenient=False,
        )
        cast = subject.cast(habits, strict=wanted.strict)
        if changes_cells(cast):
            names_by_cast[cast].append(name)
    return names_by_cast


def typed_attributes(cells: Cells, attribute: int, value: int, wanted: Wanted) -> set[str]:
    """Those that may hold numbers or dates."""
    names = {name for name, kind in wanted.kinds.items() if kind in RESPELLED_KINDS}
    if wanted.is_learning:
        varied = cells.staging.run(
            "varied_attributes",
            attribute=cell_column(attribute),
            value=cell_column(value),
            missing_marks=MISSING_MARKS,
            few=FEW_VALUES,
        )
        names |= {name for (name,) in varied} - wanted.lenient - set(wanted.kinds)
    if wanted.label:
        names.add(wanted.label)
    return names


def changes_cells(cast: Cast) -> bool:
    if cast.kind in ("text", "integer"):
        return "missing" in cast.shapes
    return cast.kind in RESPELLED_KINDS
