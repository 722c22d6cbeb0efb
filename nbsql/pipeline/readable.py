"""Whether, and how, a column can be read as the kind that a model needs."""

from dataclasses import replace

from nbsql.data.columns import Column, Kind
from nbsql.errors import Error
from nbsql.model.spec import Feature
from nbsql.query.dialect import Dialect
from nbsql.query.source import Source

# The kinds of column that a feature of each kind can be read from.
READABLE: dict[Kind, tuple[Kind, ...]] = {
    "text": ("text", "integer", "number"),
    "integer": ("integer", "number", "boolean", "text"),
    "number": ("integer", "number", "boolean", "text"),
    "boolean": ("boolean", "integer", "number", "text"),
    "date": ("date", "timestamp", "text"),
    "timestamp": ("date", "timestamp", "text"),
}


def readable_for(source: Source, feature: Feature) -> Column:
    column = source.column(feature.column)
    if feature.is_calendar and {column.kind, feature.kind} <= {"date", "timestamp"}:
        return column  # even on an engine that cannot count its seconds
    column = readable(source, feature.column, feature.kind)
    is_clock = feature.is_calendar and feature.kind == "number"
    if is_clock and (column.declared or column.loose) and column.form != "empty":
        # Only the model says that this number is a time of day.
        if not source.dialect.can(source.dialect.time_seconds):
            raise Error(
                f"nbsql cannot read the times of day in {column.name!r} on {source.dialect.name}."
            )
        return replace(column, form="time")
    return column


def readable(source: Source, name: str, kind: Kind) -> Column:
    column = source.column(name)
    dialect = source.dialect
    if column.form == "empty" or column.truth_keys:
        return column
    if kind == "text" and column.form == "time":
        return replace(column, kind="text", form=None)
    has_loose_cells = dialect.can(dialect.stored_type)
    if has_loose_cells and kind != "text" and not is_same_family(column.kind, kind):
        # Every cell is parsed anyway, and strays are looked for, so its own kind does not rule.
        return replace(column, kind=kind, form=None, loose=True, checked=False)
    if column.loose:
        return column
    if column.kind not in READABLE[kind]:
        raise Error(
            f"The column {column.name!r} of {source.name} is of kind {column.kind}, but the"
            f" model needs {kind} there. Convert it in a --query."
        )
    if not can_parse(dialect, column.kind, kind):
        raise Error(
            f"nbsql cannot read the {column.kind} column {column.name!r} as a number on"
            f" {dialect.name}. Convert it in a --query, or --exclude it."
        )
    if column.kind == "text" and kind in ("date", "timestamp", "boolean"):
        return replace(column, kind=kind, form="text")
    return column


def is_same_family(one: Kind, other: Kind) -> bool:
    return one == other or {one, other} in ({"integer", "number"}, {"date", "timestamp"})


def can_parse(dialect: Dialect, stored: Kind, wanted: Kind) -> bool:
    if stored == "text" and wanted in ("integer", "number"):
        return dialect.can(dialect.parse_number)
    if stored == "text" and wanted in ("date", "timestamp"):
        return dialect.can(dialect.parse_timestamp)
    return stored != "timestamp" or dialect.can(dialect.timestamp_seconds)
