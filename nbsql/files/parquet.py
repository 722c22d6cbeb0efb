"""Parquet files as one view, with the types that they declare."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from nbsql.data.columns import Column, Kind
from nbsql.data.type_names import column_of
from nbsql.files import parquet_schema
from nbsql.files.duckdb_sql import exact_path, identifier, literal, literals, subquery
from nbsql.files.names import as_asked_for, stored_under
from nbsql.files.staging import StagingTable, ViewColumn
from nbsql.query.sql import Sql, join, raw, sql


@dataclass(frozen=True)
class Field:
    column: Column
    type_name: str  # DuckDB's
    unit: str | None = None  # of a duration, which Parquet stores as a bare integer

    def read_as(self, kind: Kind | None) -> Field:
        if self.unit and kind != "integer":
            return replace(self, column=replace(self.column, kind="number", form="duration"))
        # A model that learned a duration as an integer goes on reading that.
        return replace(self, unit=None)

    def value(self) -> Sql:
        cell = identifier(self.column.sql_name)
        if self.unit == "s":
            return sql("to_seconds({})", cell)
        if self.unit == "ms":
            return sql("to_milliseconds({})", cell)
        if self.unit == "us":
            return sql("to_microseconds({})", cell)
        if self.unit == "ns":
            return sql("to_microseconds({} // 1000)", cell)
        return cell

    def value_without(self, marks: Sequence[str]) -> Sql:
        """NULL where the cell is one of those that --null names."""
        value = self.value()
        if not marks or self.column.kind == "other":
            return value
        if self.column.kind == "number" and self.column.form in (None, "float32"):
            own_type = raw(self.type_name)
            numbers = [sql("TRY_CAST({} AS {})", literal(mark), own_type) for mark in marks]
            is_marked = sql("{} IN ({})", value, join(numbers))
        else:
            is_marked = sql("trim(CAST({} AS VARCHAR)) IN ({})", value, literals(marks))
        return sql("CASE WHEN {} THEN NULL ELSE {} END", is_marked, value)


class Parquet:
    def __init__(
        self,
        staging: StagingTable,
        files: Sequence[Path],
        *,
        has_key_folders: bool = False,
        is_temporary: bool = False,
    ) -> None:
        self.staging = staging
        paths = [exact_path(file) for file in files]
        rows = subquery("read_parquet", paths=paths, has_key_folders=has_key_folders)
        if is_temporary:
            staging.load_parquet(rows)
            self.relation = identifier(staging.table)
        else:
            self.relation = sql("({})", rows)
        self.fields = read_fields(staging, rows, paths)

    def make_view(self, kinds: Mapping[str, Kind]) -> list[Column]:
        fields = [field.read_as(kinds.get(field.column.name)) for field in self.fields]
        marks = self.staging.options.null_cells
        selected = [ViewColumn(each.column.sql_name, each.value_without(marks)) for each in fields]
        self.staging.create_view(selected, self.relation)
        return as_asked_for([field.column for field in fields], kinds)


def read_fields(staging: StagingTable, rows: Sql, paths: Sequence[str]) -> list[Field]:
    type_names = {name: type_name for name, type_name, *_ in staging.run("describe", rows=rows)}
    own_names = parquet_schema.own_names(staging, paths, list(type_names))
    arrow_types = parquet_schema.arrow_types(staging, paths)
    fields = []
    for stored, type_name in type_names.items():
        name = own_names.get(stored, stored)
        column = stored_under(stored, column_of(name, type_name), staging.place)
        if name in arrow_types.categorical and column.kind != "text":
            column = replace(column, categorical=True)
        fields.append(Field(column, type_name, arrow_types.duration_units.get(name)))
    return fields
