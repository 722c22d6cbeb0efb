"""The lazy result of predict and explain."""

import functools
import importlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, override

from nbsql.errors import Error
from nbsql.files.results import csv_batches
from nbsql.predict.outputs import Output
from nbsql.sessions.session import Session


class Row(tuple[Any, ...]):
    """A tuple whose cells can also be had by name: row.predicted, row["p_yes"], dict(row)."""

    __slots__ = ()
    _places: ClassVar[dict[str, int]] = {}

    def keys(self) -> list[str]:
        return list(self._places)

    @override
    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(self._places[key] if isinstance(key, str) else key)

    def __getattr__(self, name: str) -> Any:
        if name not in self._places:
            raise AttributeError(name)
        return self[name]

    @override
    def __repr__(self) -> str:
        return f"Row({dict(self)})"

    @override
    def __reduce__(self) -> tuple[Any, ...]:
        return row_of, (tuple(self._places), tuple(self))


@functools.lru_cache
def row_type(names: tuple[str, ...]) -> type[Row]:
    places = {name: place for place, name in enumerate(names)}
    return type("Row", (Row,), {"_places": places, "__slots__": ()})


def row_of(names: tuple[str, ...], cells: tuple[Any, ...]) -> Row:
    return row_type(names)(cells)


class Rows:
    """Nothing runs until the rows are asked for, and they are fetched a batch at a time."""

    def __init__(
        self,
        session: Session,
        result: Output,
        prepare: Callable[[], object],
        line_up: Callable[[Any], Any] | None = None,
    ) -> None:
        """`line_up` gives a pandas result the index of the frame that it came from."""
        self._session = session
        self._prepare = prepare
        self._line_up = line_up
        self._query = result.statement()
        self._columns = result.columns
        self.columns = result.names
        self.sql = self._query.sql

    def batches(self, for_csv: bool = False) -> Iterator[Sequence[tuple[Any, ...]]]:
        if for_csv:
            return csv_batches(self._session, self._query, self._columns, self._prepare)
        return self._session.batches(self._query, len(self.columns), self._prepare)

    def __iter__(self) -> Iterator[Row]:
        named = row_type(tuple(self.columns))
        for batch in self.batches():
            yield from map(named, batch)

    def to_arrow(self) -> Any:
        import pyarrow

        from nbsql.data import arrow

        with self._session.lock:
            self._prepare()
            table = self._session.arrow(self._query)
        if table is not None:
            return arrow.with_durations(table.rename_columns(self.columns))
        arrays = []
        for cells in self._by_column():
            try:
                arrays.append(arrow.from_cells(cells, marks_are_missing=False))
            except arrow.Uncountable:
                arrays.append(arrow.as_shown(cells))
        return pyarrow.table(arrays, names=self.columns)

    def to_pandas(self) -> Any:
        library("pandas")
        table = self.to_arrow()
        return self._line_up(table) if self._line_up else table.to_pandas()

    def to_polars(self) -> Any:
        return library("polars").from_arrow(self.to_arrow())

    def _by_column(self) -> list[list[Any]]:
        result: list[list[Any]] = [[] for _ in self.columns]
        for batch in self.batches():
            for column, cells in zip(result, zip(*batch, strict=True), strict=True):
                column += cells
        return result

    @override
    def __repr__(self) -> str:
        return f"<nbsql.Rows of {', '.join(self.columns)}>"


def library(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        raise Error(f"This needs {name}: pip install {name}") from None
