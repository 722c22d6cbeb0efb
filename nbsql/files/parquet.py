"""Parquet files as one view, with the types that they declare."""

import base64
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from nbsql.data.columns import Column, Kind
from nbsql.data.type_names import column_of
from nbsql.errors import Error
from nbsql.files.store import Store, as_asked_for, literal_path, stored_under
from nbsql.query.sql import Sql, raw


@dataclass(frozen=True)
class Field:
    column: Column
    type: Sql
    unit: str | None = None  # of a duration, which Parquet stores as a bare integer


class Parquet:
    def __init__(
        self,
        store: Store,
        files: Sequence[Path],
        key_folders: bool = False,
        temporary: bool = False,
    ) -> None:
        self.store = store
        self.paths = [literal_path(file) for file in files]
        self.source = {"paths": self.paths, "key_folders": key_folders, "copied": temporary}
        described = store.run("open_parquet", **self.source)
        own_names = self.own_names([name for name, *_ in described])
        categorical, units = self.arrow_types()
        self.fields = []
        for stored, type_name, *_ in described:
            name = own_names.get(stored, stored)
            column = stored_under(stored, column_of(name, type_name), store.place)
            if name in categorical and column.kind != "text":
                column = replace(column, categorical=True)
            self.fields.append(Field(column, raw(type_name), units.get(name)))

    def make_view(self, kinds: Mapping[str, Kind]) -> list[Column]:
        fields = []
        for field in self.fields:
            if field.unit and kinds.get(field.column.name) != "integer":
                column = replace(field.column, kind="number", form="duration")
                fields.append(replace(field, column=column))
            else:  # a model that learned a duration as an integer goes on reading that
                fields.append(replace(field, unit=None))
        marks = self.store.options.null_cells
        self.store.run("parquet_view", fields=fields, marks=marks, **self.source)
        return as_asked_for([field.column for field in fields], kinds)

    def own_names(self, stored: Sequence[str]) -> dict[str, str]:
        """The files' names by DuckDB's, if it renamed a column T because there is also a t."""
        headers = set(self.headers())
        for header in headers:
            if len({name.lower() for name in header}) < len(set(header)):
                if len(headers) > 1:
                    raise Error(
                        f"{self.store.place} has columns whose names differ only by case, so all "
                        "its files need the same columns in the same order. Rename one."
                    )
                pairs = zip(stored, header, strict=False)  # key=value columns come last
                return {theirs: own for theirs, own in pairs if header.count(own) == 1}
        return {}

    def headers(self) -> list[tuple[str, ...]]:
        """Each file's column names. A schema lists its root, then each column and its parts."""
        headers = []
        nodes = iter(self.store.run("parquet_schema", paths=self.paths))
        for _, width in nodes:
            names = []
            for _ in range(width):
                name, parts = next(nodes)
                names.append(name)
                while parts:
                    _, inner_parts = next(nodes)
                    parts += inner_parts - 1
            headers.append(tuple(names))
        return headers

    def arrow_types(self) -> tuple[set[str], dict[str, str]]:
        """The categorical columns and the units of durations, as pandas and Polars record them."""
        categorical, units = set(), defaultdict(set)
        for (encoded,) in self.store.run("arrow_schemas", paths=self.paths):
            import pyarrow

            try:
                schema = pyarrow.ipc.read_schema(pyarrow.py_buffer(base64.b64decode(encoded)))
            except (ValueError, pyarrow.ArrowException) as error:
                raise Error(
                    f"Cannot read the Arrow types of {self.store.place}: {error}"
                ) from error
            for field in schema:
                if pyarrow.types.is_dictionary(field.type):
                    categorical.add(field.name)
                elif pyarrow.types.is_duration(field.type):
                    units[field.name].add(field.type.unit)
        for name, found in units.items():
            if len(found) > 1:
                raise Error(
                    f"The files of {self.store.place} hold the durations of {name!r} in different "
                    f"units ({', '.join(sorted(found))}). Save them in one."
                )
        return categorical, {name: found.pop() for name, found in units.items()}
