"""Python's values and Arrow's rarer types, as Arrow columns that DuckDB reads exactly."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from nbsql.data.float32 import shortest
from nbsql.data.values import is_mark, key_of

REFUSALS = (pa.ArrowException, OverflowError, TypeError, ValueError)
FAMILIES: dict[str, Any] = {
    "text": str,
    "boolean": bool,
    "duration": timedelta,
    "integer": Integral,
    "decimal": Decimal,
    "float": Real,
    "moment": datetime,
    "date": date,
    "time": time,
    "uncountable": (bytes, bytearray, memoryview, complex, list, tuple, dict, set, frozenset),
}


class Uncountable(Exception):
    """Arrow has no type for these values, and they are no categories either."""


def family_of(cell_type: type) -> str:
    for family, bases in FAMILIES.items():
        if issubclass(cell_type, bases):
            return family
    return "uncountable" if cell_type.__name__ == "ndarray" else "object"


def from_cells(cells: Sequence[Any], *, marks_are_missing: bool = True) -> Any:
    """The one type that holds every cell, or else text. A missing cell is None."""
    types = set(map(type, cells)) - {type(None)}
    if any(each.__module__ == "numpy" and each.__name__ != "ndarray" for each in types):
        return from_cells([unwrapped(cell) for cell in cells])
    families = {family_of(each) for each in types}
    if "text" in families and len(families) > 1:
        if marks_are_missing and all(is_mark(cell) for cell in cells if isinstance(cell, str)):
            return from_cells([None if isinstance(cell, str) else cell for cell in cells])
        if "uncountable" not in families:
            return as_text(cells)
    if "uncountable" in families:
        with suppress(*REFUSALS):
            if len(types) == 1:
                return pa.array(cells)
        raise Uncountable
    if families and families <= {"boolean", "integer", "decimal", "float"}:
        return from_numbers(cells, families)
    if families == {"moment", "date"}:
        return pa.array([midnight(cell) if type(cell) is date else cell for cell in cells])
    if len(families) <= 1 and "object" not in families:
        with suppress(*REFUSALS):
            return pa.array(cells)
    return as_text(cells)


def midnight(day: date) -> datetime:
    return datetime.combine(day, time())


def unwrapped(cell: Any) -> Any:
    """One of NumPy's scalars as Python's own."""
    dtype = getattr(cell, "dtype", None)
    if dtype is None or cell.ndim:
        return cell
    if dtype.kind in "mM":
        return cell.astype(f"{dtype.kind}8[us]").item()
    if dtype.kind == "f":
        return shortest(float(cell)) if dtype.itemsize <= 4 else float(cell)
    return cell.item()


def from_numbers(cells: Sequence[Any], families: set[str]) -> Any:
    if families == {"boolean"}:
        return pa.array(cells, pa.bool_())
    if families <= {"boolean", "integer"}:
        whole = [None if cell is None else int(cell) for cell in cells]
        for exact in pa.int64(), pa.uint64(), pa.decimal128(38):
            with suppress(*REFUSALS):
                return pa.array(whole, exact)
        return as_text(whole)
    if "float" not in families:
        with suppress(*REFUSALS):
            return pa.array([None if cell is None else Decimal(cell) for cell in cells])
    return pa.array([None if cell is None else float(cell) for cell in cells], pa.float64())


def as_text(cells: Sequence[Any]) -> Any:
    keys = (key_of(cell, "text", "A cell") for cell in cells)
    # A lone surrogate is no character, and cannot be sent to a database.
    return pa.array([key and key.encode(errors="replace") for key in keys], pa.string())


def as_shown(cells: Sequence[Any]) -> Any:
    """Values that are not counted, but are handed back with the predictions."""
    return pa.array([None if cell is None else str(cell) for cell in cells], pa.string())


def plain(array: Any) -> Any:
    """The same values, in a type that DuckDB knows."""
    own = array.type
    if isinstance(own, pa.BaseExtensionType) and own.extension_name.startswith("pandas."):
        return from_cells(
            [None if str(cell) in ("nan", "NaT") else cell for cell in array.to_pandas()]
        )
    if pa.types.is_dictionary(own) and own.value_type not in (pa.string(), pa.large_string()):
        return plain(decoded(array))
    if own == pa.duration("ns"):
        try:
            return array.cast(pa.duration("us"))
        except pa.ArrowInvalid:  # DuckDB would drop the nanoseconds
            return pc.divide(array.cast(pa.int64()).cast(pa.float64(), safe=False), 1e9)
    if pa.types.is_float16(own):  # by the digits that it has, as for 32 bits
        return pa.array(
            [None if cell is None else float(f"{cell:.4g}") for cell in array.to_pylist()]
        )
    if pa.types.is_decimal(own) and (pa.types.is_decimal256(own) or own.scale < 0):
        return array.cast(pa.string()).cast(pa.float64())
    return array


def decoded(array: Any) -> Any:
    chunks = array.chunks if isinstance(array, pa.ChunkedArray) else [array]
    if pa.types.is_string_view(array.type.value_type):
        return array.cast(pa.dictionary(array.type.index_type, pa.large_string()))
    return pa.chunked_array([chunk.dictionary_decode() for chunk in chunks], array.type.value_type)


def with_durations(table: Any) -> Any:
    """DuckDB's intervals, which Polars cannot read, as durations. A month counts 30 days."""
    for position, field in enumerate(table.schema):
        if field.type == pa.month_day_nano_interval():
            spans = table.column(position).to_pylist()
            lengths = [None if span is None else microseconds(span) for span in spans]
            table = table.set_column(position, field.name, pa.array(lengths, pa.duration("us")))
    return table


def microseconds(span: Any) -> int:
    days = span.months * 30 + span.days
    return int(days * 86_400_000_000 + span.nanoseconds // 1000)
