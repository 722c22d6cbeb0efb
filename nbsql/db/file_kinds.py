"""Decides what a column of text cells holds, from the shapes that sql/files/shapes.sql counts."""

from collections.abc import Mapping
from dataclasses import dataclass

from nbsql.columns import Kind
from nbsql.errors import Error, notice


@dataclass(frozen=True, order=True)
class Seen:
    """The first cell of some shape in a column, and how many there are."""

    row: int
    cell: str
    count: int


Shapes = Mapping[str, Seen]

INTEGERS = {"bit", "integer"}
NUMBERS = INTEGERS | {"code", ".", ",", "grouped", "grouped.", "grouped,", "1.234", "1,234"}
DATES = {"date", "zoned", "dmy", "mdy", "dmy or mdy", "month name"}
BOOLEANS = {"bit", "boolean"}
# Shapes that can be read in only one way, by the option value that they imply.
DECIMAL_MARKS = {".": {".", "grouped."}, ",": {",", "grouped,"}}
DATE_ORDERS = {"dmy": {"dmy"}, "mdy": {"mdy"}}


def count(shapes: Shapes, wanted: set[str]) -> int:
    return sum(seen.count for shape, seen in shapes.items() if shape in wanted)


def guess_kind(shapes: Shapes) -> Kind:
    """A few stray cells do not make a column text: they are reported when it is read."""
    values = count(shapes, set(shapes) - {"missing"})
    if "code" in shapes and not count(shapes, NUMBERS - INTEGERS - {"code"}):
        return "text"
    families: dict[Kind, set[str]] = {"integer": NUMBERS, "date": DATES}
    for kind, family in families.items():
        strays = values - count(shapes, family)
        if values and strays <= min(values / 3, max(2, values / 20)):
            return kind
    return "text"


def note_units(shapes: Shapes, place: str) -> None:
    if "amount" in shapes and set(shapes) <= NUMBERS | {"amount", "missing"}:
        notice(
            f"In {place}, values such as {shapes['amount'].cell!r} are read as categories. "
            "To have them read as numbers, save them without units or brackets."
        )


def implied(readings: Mapping[str, set[str]], *columns: Shapes) -> str | None:
    """The reading that most unambiguous cells have, if there are any."""
    votes = {way: sum(count(c, shapes) for c in columns) for way, shapes in readings.items()}
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None


def refuse_any(shapes: Shapes, refused: set[str], place: str, why: str) -> None:
    if found := [seen for shape, seen in shapes.items() if shape in refused - {"missing"}]:
        first = min(found)
        raise Error(f"In {place}, data row {first.row} holds {first.cell[:60]!r}, which {why}")
