"""Writes rows of Python values as Parquet, through Arrow."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path
from types import NoneType
from typing import Any
from uuid import UUID

from nbsql.files.csv_writer import Batches, as_text
from nbsql.files.spool import spool_beside

MOST_DIGITS = 38  # of a decimal
ROW_GROUP_CELLS = 1_000_000
FAMILIES: dict[type, str] = {
    str: "text",
    bool: "boolean",
    int: "integer",
    Decimal: "decimal",
    float: "float",
    date: "date",
    datetime: "timestamp",
    time: "time",
    UUID: "uuid",
    dict: "json",
    list: "json",
    bytes: "bytes",
}
# Each family holds the values of those before it.
WIDENINGS = (("integer", "decimal", "float"), ("date", "timestamp", "zoned timestamp"))


@dataclass(frozen=True)
class ColumnType:
    arrow_type: Any
    convert: Callable[[Any], Any] | None = None  # for cells that Arrow would refuse or misread


class ColumnSurvey:
    """Finds the narrowest type that holds every cell. Arrow would go by the first batch."""

    def __init__(self) -> None:
        self.families: set[str] = set()
        self.whole_digits = 0
        self.scale = 0

    def add(self, cells: Sequence[Any]) -> None:
        types = set(map(type, cells)) - {NoneType}
        self.families |= {FAMILIES[each] for each in types}
        if datetime in types and any(getattr(cell, "tzinfo", None) for cell in cells):
            self.families.add("zoned timestamp")
        if int in types:
            self.add_integer(max(abs(cell) for cell in cells if type(cell) is int))
        if Decimal in types:
            for cell in cells:
                if type(cell) is Decimal:
                    self.add_decimal(cell)

    def add_integer(self, size: int) -> None:
        self.whole_digits = max(self.whole_digits, len(str(size)))
        if size >= 2**63:
            self.families.add("decimal")

    def add_decimal(self, number: Decimal) -> None:
        if not number.is_finite():
            self.families.add("float")
            return
        whole, _, fraction = format(number.copy_abs(), "f").partition(".")
        self.whole_digits = max(self.whole_digits, len(whole))
        self.scale = max(self.scale, len(fraction))

    def family(self) -> str:
        widest = self.families
        for widening in WIDENINGS:
            if self.families and self.families <= set(widening):
                widest = {max(self.families, key=widening.index)}
        if widest == {"decimal"} and self.whole_digits + self.scale > MOST_DIGITS:
            return "text"
        return next(iter(widest)) if len(widest) == 1 else "text"

    def column_type(self) -> ColumnType:
        import pyarrow as pa

        family = self.family()
        if family == "decimal":
            return ColumnType(pa.decimal128(MOST_DIGITS, self.scale))
        is_mixed = self.families != {family}
        types = {
            "text": ColumnType(pa.string(), as_text if is_mixed else None),
            "boolean": ColumnType(pa.bool_()),
            "integer": ColumnType(pa.int64()),
            "float": ColumnType(pa.float64(), float if is_mixed else None),
            "date": ColumnType(pa.date32()),
            "timestamp": ColumnType(pa.timestamp("us"), as_datetime if is_mixed else None),
            "zoned timestamp": ColumnType(pa.timestamp("us", "UTC"), as_datetime),
            "time": ColumnType(pa.time64("us")),
            "uuid": ColumnType(pa.uuid(), lambda cell: cell.bytes),
            "json": ColumnType(pa.json_(), as_text),
            "bytes": ColumnType(pa.binary()),
        }
        return types[family]


def write_parquet(path: Path, names: Sequence[str], batches: Batches) -> int:
    """A column's type is known only after its last cell, so the rows wait on disk."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    surveys = [ColumnSurvey() for _ in names]
    row_count = 0
    with spool_beside(path) as spool:
        for rows in row_groups(batches, len(names)):
            columns = [plain_cells(cells) for cells in zip(*rows, strict=True)]
            for survey, cells in zip(surveys, columns, strict=True):
                survey.add(cells)
            spool.add(columns)
            row_count += len(rows)

        types = [survey.column_type() for survey in surveys]
        schema = pa.schema(zip(names, [each.arrow_type for each in types], strict=True))
        # Given a name, Arrow might take it for a URL.
        with path.open("wb") as file, pq.ParquetWriter(file, schema, store_schema=False) as writer:
            for columns in spool:
                arrays = list(map(arrow_array, columns, types, strict=True))
                writer.write_table(pa.table(arrays, schema=schema))
    return row_count


def row_groups(batches: Batches, width: int) -> Iterator[list[tuple[Any, ...]]]:
    """Readers are slow on a file of many small groups."""
    rows: list[tuple[Any, ...]] = []
    for batch in batches:
        rows += batch
        if len(rows) * width >= ROW_GROUP_CELLS:
            yield rows
            rows = []
    if rows:
        yield rows


def plain_cells(cells: Sequence[Any]) -> Sequence[Any]:
    """Values of a driver's own types become bytes or text."""
    if set(map(type, cells)) - {NoneType} <= FAMILIES.keys():
        return cells
    return converted(cells, plain_cell)


def plain_cell(cell: object) -> object:
    if isinstance(cell, bytearray | memoryview):
        return bytes(cell)
    return cell if type(cell) in FAMILIES else as_text(cell)


def arrow_array(cells: Sequence[Any], column_type: ColumnType) -> Any:
    import pyarrow as pa

    if column_type.convert:
        cells = converted(cells, column_type.convert)
    return pa.array(cells, column_type.arrow_type)


def converted(cells: Iterable[Any], convert: Callable[[Any], Any]) -> list[Any]:
    return [None if cell is None else convert(cell) for cell in cells]


def as_datetime(cell: date) -> datetime:
    return cell if isinstance(cell, datetime) else datetime.combine(cell, time())
