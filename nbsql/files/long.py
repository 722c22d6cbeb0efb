"""Respells the numbers and dates of vertical rows, where one text column holds every kind."""

from collections import defaultdict

from nbsql.data.census import FEW_VALUES
from nbsql.files.cells import Cells
from nbsql.files.kinds import Cast, Seen, Subject, Wanted

RESPELLED_KINDS = ("integer", "number", "date", "timestamp")


def respell(cells: Cells, attribute: int, value: int, wanted: Wanted) -> bool:
    """Fill the table's column `plain` with the values, if any of them need another spelling."""
    store, positions = cells.store, {"attribute": attribute, "value": value}
    names = {name for name, kind in wanted.kinds.items() if kind in RESPELLED_KINDS}
    if wanted.is_learning:
        varied = store.run("varied_attributes", most=FEW_VALUES, **positions)
        names |= {name for (name,) in varied} - wanted.lenient - set(wanted.kinds)
    if wanted.label:
        names.add(wanted.label)
    if not names:
        return False

    shapes: dict[str, dict[str, Seen]] = defaultdict(dict)
    for name, shape, *seen in store.run("attribute_shapes", **positions):
        shapes[name][shape] = Seen(*seen)
    habits = cells.habits(shapes.values())
    # Attributes are many and ways to spell them are few, so each way takes one statement.
    by_cast: dict[Cast, list[tuple[str]]] = defaultdict(list)
    for name in sorted(names & set(shapes)):
        place = f"attribute {name!r} of {store.place}"
        kind, is_label = wanted.kinds.get(name), name == wanted.label
        subject = Subject(name, place, shapes[name], kind, is_label, is_lenient=False)
        cast = subject.cast(habits, wanted.strict)
        if changes_cells(cast):
            by_cast[cast].append((name,))
    if by_cast:
        store.run("respell", by_cast=by_cast, **positions)
    return bool(by_cast)


def changes_cells(cast: Cast) -> bool:
    if cast.kind in ("text", "integer"):
        return "missing" in cast.shapes
    return cast.kind in RESPELLED_KINDS
