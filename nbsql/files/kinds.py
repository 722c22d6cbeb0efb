"""Decides what a column of text cells holds, from the shapes that sql/files/shapes.sql counts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from nbsql.data.columns import Kind
from nbsql.errors import Error, notice


@dataclass(frozen=True, order=True)
class Seen:
    """The first cell of some shape in a column, and how many there are."""

    row: int
    cell: str
    count: int
    has_time: bool


Shapes = Mapping[str, Seen]

INTEGERS = {"bit", "integer"}
# Shapes that can be read in only one way, by the option value that they imply.
DECIMAL_MARKS = {".": {".", "bit.0", "grouped."}, ",": {",", "grouped,"}}
DATE_ORDERS = {"dmy": {"dmy"}, "mdy": {"mdy"}}
NUMBERS = {"code", "grouped", "1.234", "1,234", *INTEGERS, *DECIMAL_MARKS["."], *DECIMAL_MARKS[","]}
DATES = {"date", "zoned", "dmy", "mdy", "dmy or mdy", "month name"}
TIMES = {"time"}
BOOLEANS = {"bit", "bit.0", "true or false", "yes or no"}
# The shapes that need a step of their own in sql/files/cells.sql.
SPECIAL = {"missing", "grouped", "grouped.", "1,234", "zoned", "month name"}


@dataclass(frozen=True)
class Wanted:
    """What the caller knows about the columns, or about the attributes of vertical rows."""

    kinds: Mapping[str, Kind]
    label: str | None
    strict: bool
    lenient: frozenset[str]

    @property
    def is_learning(self) -> bool:
        """A fitted model would know its label's kind."""
        return self.label is not None and self.label not in self.kinds


@dataclass(frozen=True)
class Cast:
    """How to turn cells into values."""

    kind: Kind
    way: str | None = None  # a decimal mark, a date order, or "time" for a number of seconds
    shapes: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Habits:
    """What settles a column whose own cells can be read in two ways."""

    decimal: str | None
    date_order: str | None
    usual_decimal: str | None
    columns: Iterable[Shapes]

    @cached_property
    def typed_columns(self) -> list[Shapes]:
        return [shapes for shapes in self.columns if guess_kind(shapes) != "text"]

    @cached_property
    def decimal_elsewhere(self) -> str | None:
        return implied(DECIMAL_MARKS, *self.typed_columns)

    @cached_property
    def date_order_elsewhere(self) -> str | None:
        return implied(DATE_ORDERS, *self.typed_columns)


@dataclass(frozen=True)
class Subject:
    """A column or an attribute, and what is wanted of it."""

    name: str
    place: str
    shapes: Shapes
    kind: Kind | None
    is_label: bool
    is_lenient: bool

    def cast(self, habits: Habits, strict: bool) -> Cast:
        """How to read it, once every cell is known to survive that."""
        kind, guess = self.kind, guess_kind(self.shapes)
        if self.is_label and kind in (None, "text"):
            return self.label_cast()
        if kind == "number" and guess in ("date", "timestamp"):
            kind = None  # dates are numbers enough
        if kind is None and self.is_lenient and guess == "number":
            return Cast("text")  # as categories, times are best known by their spelling
        try:
            return self.cast_as(kind or guess, habits)
        except Error:
            if kind or (strict and not self.is_lenient):
                raise
            return Cast("text")

    def label_cast(self) -> Cast:
        """Labels stay as typed. A mark is no class among numbers or truth values."""
        values = set(self.shapes) - {"missing"}
        if values and values <= INTEGERS and self.kind is None:
            return self.checked(Cast("integer"), INTEGERS, "an integer")
        if values and values <= NUMBERS | BOOLEANS:
            return Cast("text", shapes=frozenset(self.shapes) & {"missing"})
        return Cast("text")

    def cast_as(self, kind: Kind, habits: Habits) -> Cast:
        if kind == "boolean":
            return self.checked(Cast(kind), BOOLEANS, "true or false")
        if kind in ("date", "timestamp"):
            return self.date_cast(kind, habits)
        if kind not in ("integer", "number"):
            return Cast(kind)
        if count(self.shapes, TIMES) > count(self.shapes, NUMBERS):
            return self.checked(Cast("number", "time"), TIMES, "a time or a duration")
        return self.number_cast(kind, habits)

    def number_cast(self, kind: Kind, habits: Habits) -> Cast:
        shapes, ambiguous = self.shapes, {"1.234", "1,234"}
        way = habits.decimal or implied(DECIMAL_MARKS, shapes)
        if not way and ambiguous & set(shapes):
            way = habits.decimal_elsewhere
        if not way and "1,234" not in shapes:
            way = habits.usual_decimal
        if not way:
            why = "may have a decimal or a thousands mark. Use --decimal . or --decimal ,"
            refuse_any(shapes, ambiguous, self.place, why)
        if not set(shapes) <= INTEGERS | {"missing"}:
            kind = "number"
        if way == ",":
            readable = NUMBERS - DECIMAL_MARKS["."]
            return self.checked(Cast(kind, way), readable, "a number with a decimal comma")
        return self.checked(Cast(kind, way), NUMBERS - DECIMAL_MARKS[","], "a number")

    def date_cast(self, kind: Kind, habits: Habits) -> Cast:
        way = habits.date_order or implied(DATE_ORDERS, self.shapes)
        if not way and "dmy or mdy" in self.shapes:
            way = habits.date_order_elsewhere
        if not way:
            why = "may be day first or month first. Use --date-order dmy or --date-order mdy."
            refuse_any(self.shapes, {"dmy or mdy"}, self.place, why)
        if any(seen.has_time for seen in self.shapes.values()):
            kind = "timestamp"
        readable = DATES - {"mdy" if way == "dmy" else "dmy"}
        return self.checked(
            Cast(kind, way), readable, f"a date in {way} order" if way else "a date"
        )

    def checked(self, cast: Cast, readable: set[str], expected: str) -> Cast:
        other_mend = f"use --categorical {self.name!r}"
        if self.kind:
            other_mend = "the option that names the column"
        why = f"is not {expected}. Mend the cell, or {other_mend}."
        refuse_any(self.shapes, set(self.shapes) - readable, self.place, why)
        return Cast(cast.kind, cast.way, frozenset(self.shapes) & SPECIAL)


def count(shapes: Shapes, wanted: set[str]) -> int:
    return sum(seen.count for shape, seen in shapes.items() if shape in wanted)


def most_strays(values: int) -> float:
    """With more cells than this that do not fit, a column is text."""
    return min(values / 3, max(2, values / 20))


def guess_kind(shapes: Shapes) -> Kind:
    """A few stray cells do not make a column text: they are reported when it is read."""
    present = set(shapes) - {"missing"}
    if present == {"true or false"}:
        return "boolean"
    if "code" in shapes and not count(shapes, NUMBERS - INTEGERS - {"code"}):
        return "text"
    values = count(shapes, present)
    families: dict[Kind, set[str]] = {"integer": NUMBERS, "date": DATES, "number": TIMES}
    for kind, family in families.items():
        if values and values - count(shapes, family) <= most_strays(values):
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
