"""One row that the user typed, as a source on an engine in this process."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from nbsql.data.columns import Column, Kind
from nbsql.data.values import key_of
from nbsql.engines.duckdb import DuckSession
from nbsql.options import RowOptions
from nbsql.query.source import Source
from nbsql.query.sql import Sql
from nbsql.query.templates import render
from nbsql.sessions.session import Session

TYPES = {"text": "VARCHAR", "integer": "HUGEINT", "number": "DOUBLE"}


class TypedCell(NamedTuple):
    name: str
    text: str | None
    type: Sql


def typed_row(
    row: Mapping[str, Any], kinds: Mapping[str, Kind], options: RowOptions
) -> tuple[Session, Source]:
    columns, cells = [], []
    for name in {**row, **kinds}:
        kind, value = kinds.get(name, "text"), row.get(name)
        text = None if value == "" else key_of(value, kind, f"--row {name}")
        if text and kind == "timestamp":
            text = datetime.fromtimestamp(float(text), UTC).replace(tzinfo=None).isoformat()
        if text and kind == "integer" and "." in text:
            kind = "number"
        columns.append(Column(name, kind))
        cells.append(TypedCell(name, text, Sql(TYPES.get(kind, kind.upper()))))
    session = DuckSession(":memory:")
    select = render(session.dialect, "rows/typed", cells=cells)
    return session, Source(session.dialect, "the typed row", options, None, select, tuple(columns))
