"""A frame in memory as a view in DuckDB. It is converted once, as a whole, through Arrow."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import duckdb
import pyarrow as pa

from nbsql.data import arrow
from nbsql.data.columns import POSITION, Column
from nbsql.data.type_names import column_of
from nbsql.data.values import span_text
from nbsql.errors import UsageError, notice

# DuckDB's names for them. Asking it takes a moment for each column.
COMMON_TYPES = (
    (pa.string(), "VARCHAR"),
    (pa.large_string(), "VARCHAR"),
    (pa.int64(), "BIGINT"),
    (pa.float64(), "DOUBLE"),
)


@dataclass(frozen=True)
class Series:
    """One column, as its library holds it."""

    name: str
    to_arrow: Callable[[], Any]
    to_cells: Callable[[], Sequence[Any]]
    index: bool = False


class Frame:
    def __init__(self, connection: duckdb.DuckDBPyConnection, data: Any, name: str) -> None:
        self.connection = connection
        self.name = name
        # The caller may change their frame before the lazy predictions are read.
        self.pandas = data.copy(deep=False) if is_pandas(data) else None
        self.columns: list[Column] = []
        all_series = list(series_of(data))
        if not all_series:
            raise UsageError("The frame has no columns.")
        arrays = {}
        for series in all_series:
            column, array = self.converted(series)
            column = self.named_apart(column)
            self.columns.append(column)
            arrays[column.sql_name] = array
        self.table = pa.table(arrays)
        self.positions = pa.arange(0, self.table.num_rows)

    def converted(self, series: Series) -> tuple[Column, Any]:
        try:
            array = series.to_arrow()
            categorical = pa.types.is_dictionary(array.type)
            array = arrow.plain(array)
            column = column_of(series.name, self.type_name(array))
        except (arrow.Uncountable, duckdb.Error, *arrow.REFUSALS):
            column = Column(series.name, "other")
            categorical = False
            array = arrow.as_shown(series.to_cells())
        return replace(column, categorical=categorical, index=series.index), array

    def type_name(self, array: Any) -> str:
        for common_type, name in COMMON_TYPES:
            if array.type == common_type:
                return name
        no_rows = pa.table({"x": array.slice(0, 0)})
        return str(self.connection.from_arrow(no_rows).types[0])

    def named_apart(self, column: Column) -> Column:
        """DuckDB cannot tell t from T, and nobody can tell two columns of one name apart."""
        taken = {each.sql_name.lower() for each in self.columns} | {POSITION.name, ""}
        name = column.name
        number = 0
        while name.lower() in taken:
            number += 1
            name = f"{column.name}_{number}"
        if name == column.name:
            return column
        if column.name and all(each.name != column.name for each in self.columns):
            return replace(column, stored_as=name)
        notice(f"The frame's column {len(self.columns) + 1}, {column.name!r}, is called {name!r}.")
        return replace(column, name=name)

    def register(self, for_query: bool) -> None:
        """A user's query sees only the frame's own columns."""
        if for_query:
            table = self.table.select([each.sql_name for each in self.columns if not each.index])
        else:
            table = self.table.append_column(POSITION.name, self.positions)
        self.connection.register(self.name, table)

    def lined_up(self, result: Any, positions: list[int] | None, carried: Sequence[Column]) -> Any:
        """An Arrow result in pandas, with the index and the very values of its input rows."""
        source: Any = self.pandas
        rows = source if positions is None else source.iloc[positions]
        input_positions = {column.name: position for position, column in enumerate(self.columns)}
        own = {position: column for position, column in enumerate(carried) if not column.index}
        frame = result.drop_columns([result.column_names[position] for position in own]).to_pandas()
        frame.index = rows.index
        for position, column in own.items():
            values = rows.iloc[:, input_positions[column.name]]
            frame.insert(position, result.column_names[position], values)
        return frame


def is_pandas(data: Any) -> bool:
    return hasattr(data, "iloc") and hasattr(data, "columns")


def series_of(data: Any) -> Iterator[Series]:
    if is_pandas(data):
        yield from pandas_series(data)
        return
    if type(data).__name__ == "LazyFrame":
        data = data.collect()
    if hasattr(data, "iter_columns"):
        yield from map(polars_series, data.iter_columns())
        return
    try:
        table = pa.table(data)
    except (duckdb.Error, *arrow.REFUSALS) as failure:
        reason = str(failure).partition("\n")[0]
        raise UsageError(
            f"nbsql cannot read rows from this {type(data).__name__}: {reason}"
        ) from None
    for name, array in zip(table.column_names, table.columns, strict=True):
        yield Series(name, array.slice, array.to_pylist)


def polars_series(series: Any) -> Series:
    def to_arrow() -> Any:
        # Arrow has no type for these.
        if str(series.dtype) in ("Object", "Int128", "UInt128"):
            return arrow.from_cells(series.to_list())
        return series.to_arrow()

    return Series(series.name, to_arrow, series.to_list)


def pandas_series(frame: Any) -> Iterator[Series]:
    """Its columns, and then the levels of its index that have names of their own."""

    def series(name: object, values: Any, *, index: bool = False) -> Series:
        return Series(str(name), lambda: from_pandas(values), lambda: cells_of(values), index=index)

    for name, values in frame.items():
        yield series(name, values)
    names = {str(name) for name in frame.columns}
    for level, name in enumerate(frame.index.names):
        if name is not None and str(name) not in names:
            yield series(name, frame.index.get_level_values(level).to_series(), index=True)


def from_pandas(values: Any) -> Any:
    dtype = values.dtype.name
    if dtype.startswith("Sparse"):
        return from_pandas(values.sparse.to_dense())
    if dtype == "category":
        codes = values.cat.codes.to_numpy()
        categories = from_pandas(values.cat.categories.to_series())
        if isinstance(categories, pa.ChunkedArray):
            categories = categories.combine_chunks()
        return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), categories)
    if dtype.startswith(("interval", "period")):
        return arrow.from_cells([cell and span_text(cell) for cell in cells_of(values)])
    if dtype in ("object", "float128"):
        return arrow.from_cells(cells_of(values))
    return pa.array(values, from_pandas=True)


def cells_of(values: Any) -> list[Any]:
    cells = values.astype(object).to_numpy(copy=True)
    cells[values.isna().to_numpy()] = None
    return list(cells)
