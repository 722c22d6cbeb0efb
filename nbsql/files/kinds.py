"""Decides what a column of text cells holds, from the shapes that sql/files/shapes.sql counts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from nbsql.data.census import most_strays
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
EITHER_DECIMAL = {"1.234", "1,234"}
NUMBERS = {"code", "grouped"} | INTEGERS | EITHER_DECIMAL | DECIMAL_MARKS["."] | DECIMAL_MARKS[","]
DATES = {"date", "zoned", "dmy", "mdy", "dmy or mdy", "month name"}
TIMES = {"time"}
BOOLEANS = {"bit", "bit.0", "true or false", "yes or no"}
# The shapes that need a step of their own in expressions.py.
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
    decimal: str | None = None
    date_order: str | None = None
    in_seconds: bool = False  # its cells are times of day or durations
    shapes: frozenset[str] = frozenset()  # those of SPECIAL that its cells have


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
        return implied(DECIMAL_MARKS, self.typed_columns)

    @cached_property
    def date_order_elsewhere(self) -> str | None:
        return implied(DATE_ORDERS, self.typed_columns)


@dataclass(frozen=True)
class Subject:
    """A column or an attribute, and what is wanted of it."""

    name: str
    place: str
    shapes: Shapes
    kind: Kind | None
    is_label: bool
    is_lenient: bool

    def cast(self, habits: Habits, *, strict: bool) -> Cast:
        """How to read it, once every cell is known to survive that."""
        kind = self.kind
        guess = guess_kind(self.shapes)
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
        if count_cells(self.shapes, TIMES) > count_cells(self.shapes, NUMBERS):
            return self.checked(Cast("number", in_seconds=True), TIMES, "a time or a duration")
        return self.number_cast(kind, habits)

    def number_cast(self, kind: Kind, habits: Habits) -> Cast:
        if not set(self.shapes) <= INTEGERS | {"missing"}:
            kind = "number"
        cast = Cast(kind, decimal=self.decimal_mark(habits))
        if cast.decimal == ",":
            return self.checked(cast, NUMBERS - DECIMAL_MARKS["."], "a number with a decimal comma")
        return self.checked(cast, NUMBERS - DECIMAL_MARKS[","], "a number")

    def decimal_mark(self, habits: Habits) -> str | None:
        """None if no cell depends on it."""
        mark = habits.decimal or implied(DECIMAL_MARKS, [self.shapes])
        if not mark and EITHER_DECIMAL & set(self.shapes):
            mark = habits.decimal_elsewhere
        if not mark and "1,234" not in self.shapes:
            mark = habits.usual_decimal
        if not mark:
            why = "may have a decimal or a thousands mark. Use --decimal . or --decimal ,"
            self.refuse_any(EITHER_DECIMAL, why)
        return mark

    def date_cast(self, kind: Kind, habits: Habits) -> Cast:
        order = self.date_order(habits)
        if any(seen.has_time for seen in self.shapes.values()):
            kind = "timestamp"
        other_order = "mdy" if order == "dmy" else "dmy"
        expected = f"a date in {order} order" if order else "a date"
        return self.checked(Cast(kind, date_order=order), DATES - {other_order}, expected)

    def date_order(self, habits: Habits) -> str | None:
        """None if no cell depends on it."""
        order = habits.date_order or implied(DATE_ORDERS, [self.shapes])
        if not order and "dmy or mdy" in self.shapes:
            order = habits.date_order_elsewhere
        if not order:
            why = "may be day first or month first. Use --date-order dmy or --date-order mdy."
            self.refuse_any({"dmy or mdy"}, why)
        return order

    def checked(self, cast: Cast, readable: set[str], expected: str) -> Cast:
        other_mend = f"use --categorical {self.name!r}"
        if self.kind:
            other_mend = "the option that names the column"
        why = f"is not {expected}. Mend the cell, or {other_mend}."
        self.refuse_any(set(self.shapes) - readable - {"missing"}, why)
        return replace(cast, shapes=frozenset(self.shapes) & SPECIAL)

    def refuse_any(self, refused: set[str], why: str) -> None:
        found = [seen for shape, seen in self.shapes.items() if shape in refused]
        if found:
            first = min(found)
            raise Error(
                f"In {self.place}, data row {first.row} holds {first.cell[:60]!r}, which {why}"
            )


def count_cells(shapes: Shapes, wanted: set[str]) -> int:
    return sum(seen.count for shape, seen in shapes.items() if shape in wanted)


def guess_kind(shapes: Shapes) -> Kind:
    """A few stray cells do not make a column text: they are reported when it is read."""
    present = set(shapes) - {"missing"}
    if present == {"true or false"}:
        return "boolean"
    if "code" in shapes and not count_cells(shapes, NUMBERS - INTEGERS - {"code"}):
        return "text"
    values = count_cells(shapes, present)
    families: dict[Kind, set[str]] = {"integer": NUMBERS, "date": DATES, "number": TIMES}
    for kind, family in families.items():
        if values and values - count_cells(shapes, family) <= most_strays(values):
            return kind
    return "text"


def note_units(shapes: Shapes, place: str) -> None:
    if "amount" in shapes and set(shapes) <= NUMBERS | {"amount", "missing"}:
        notice(
            f"In {place}, values such as {shapes['amount'].cell!r} are read as categories. "
            "To have them read as numbers, save them without units or brackets."
        )


def implied(readings: Mapping[str, set[str]], columns: Sequence[Shapes]) -> str | None:
    """The reading that most unambiguous cells have, if there are any."""
    votes = {}
    for reading, telling_shapes in readings.items():
        votes[reading] = sum(count_cells(shapes, telling_shapes) for shapes in columns)
    if not any(votes.values()):
        return None
    return max(votes, key=lambda reading: votes[reading])
