"""The rows that a script reads, with columns that are declared or looked up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from nbsql.api.requests import RowsScriptRequest
from nbsql.api.scoring import is_for_dbt
from nbsql.data.columns import Column, Kind, Table
from nbsql.emit.site import Site
from nbsql.errors import UsageError
from nbsql.options import RowOptions, SplitOptions, names_of, pairs_of, require
from nbsql.query.dbt import refuse_references
from nbsql.query.dialect import Dialect
from nbsql.query.source import Source
from nbsql.sources.reader import Reader
from nbsql.sources.reading import Reading

KINDS: dict[str, Kind] = {kind: kind for kind in get_args(Kind) if kind != "other"}


@dataclass(frozen=True)
class ScriptRows:
    """What the options say of the rows."""

    options: RowOptions
    declared: Sequence[Column]
    split: SplitOptions

    @classmethod
    def of(cls, request: RowsScriptRequest, split: SplitOptions = SplitOptions()) -> ScriptRows:
        options = request.rows_in(request.table)
        if not is_for_dbt(request):
            refuse_references(options)
        return cls(options, declared_columns(request), split)


def declared_columns(request: RowsScriptRequest) -> list[Column]:
    declared = request.declared.columns
    if not isinstance(declared, Mapping):
        declared = pairs_of(names_of(declared), ":", "--columns age:number,plan:text")
    columns = []
    for name, kind in declared.items():
        if kind.strip() not in KINDS:
            raise UsageError(f"The kind of {name!r} is one of {', '.join(KINDS)}, not {kind!r}.")
        columns.append(Column(name, KINDS[kind.strip()]))
    return columns


def source_for(site: Site, rows: ScriptRows, reading: Reading, target: str | None = None) -> Source:
    if rows.declared or site.reader is None:
        source = blind_source(site.dialect, rows, target)
    elif site.connected:
        found = look_up(site.connected, rows.options, reading)
        source = replace(found, dialect=site.dialect, options=rows.options)
    else:
        source = blind_source(site.dialect, declared_like(site.reader, rows, reading), target)
    return source.arranged(target, rows.split)


def look_up(reader: Reader, options: RowOptions, reading: Reading) -> Source:
    """The rows as they are stored, whether or not they are vertical."""
    table = None if reader.in_memory else options.table
    return reader.source(replace(options, long=None, table=table), reading)


def declared_like(reader: Reader, rows: ScriptRows, reading: Reading) -> ScriptRows:
    """A data file, or another engine's table, stands for a table of the same name and columns."""
    options = rows.options
    found = look_up(reader, options, reading)
    if not options.table and not options.query:
        options = replace(options, table=str(found.table))
    columns = [
        Column(each.name, each.kind, categorical=each.categorical)
        for each in found.columns
        if not each.index
    ]
    return ScriptRows(options, columns, rows.split)


def blind_source(dialect: Dialect, rows: ScriptRows, target: str | None) -> Source:
    options = rows.options
    columns = list(rows.declared)
    if options.long and not columns:
        id, attribute, value = names_of(options.long)
        columns = [Column(id, "other"), Column(attribute, "text"), Column(value, "text")]
    require(options.table or options.query, "Name the rows with --table or --query.")
    require(columns, "Declare the columns, as in --columns age:number,plan:text,churned:boolean")

    keys = names_of(options.id)
    if not options.long:
        keys += names_of(rows.split.group)
    declared = {column.name.lower() for column in columns}
    columns += [Column(name, "other") for name in keys if name.lower() not in declared]

    table = Table.parse(options.table) if options.table else None
    stored = tuple(as_it_may_be_stored(dialect, column, target) for column in columns)
    return Source.of(dialect, options, table, columns=stored)


def as_it_may_be_stored(dialect: Dialect, column: Column, target: str | None) -> Column:
    """A declared kind leaves open how the engine holds the cells."""
    column = replace(column, declared=True)
    if dialect.can(dialect.stored_type):
        return replace(column, loose=column.kind not in ("text", "other"))
    is_number = column.kind == "number" and column.name != target
    if is_number and dialect.can(dialect.float32_decimal):
        return replace(column, form="float32")  # reading it as one is right for any width
    return column


def named_in_header(source: Source) -> object:
    return source.table or "the rows of the query"
