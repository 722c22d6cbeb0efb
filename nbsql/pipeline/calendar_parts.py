"""The month, weekday or hour of a cell, in UTC where it has a zone, as bins of time have it."""

from nbsql.data.values import ISO_MOMENT
from nbsql.model.spec import Treatment
from nbsql.query.cell import Cell
from nbsql.query.sql import Sql, sql


def calendar_part(cell: Cell, part: Treatment) -> Sql:
    """An integer of CALENDAR[part], or NULL where the cell is missing or infinite."""
    dialect = cell.dialect
    if cell.column.form == "empty":
        return dialect.to_bigint(dialect.null("double"))
    if cell.column.kind not in ("date", "timestamp"):
        return hour_of_clock(cell)
    spellings = {"month": dialect.month, "weekday": dialect.weekday, "hour": dialect.hour}
    return spellings[part](moment(cell, with_time=part == "hour"))


def moment(cell: Cell, with_time: bool) -> Sql:
    """A date or a timestamp that has no zone."""
    dialect = cell.dialect
    if cell.column.form == "text":
        return dialect.parse_timestamp(cell.value, dialect.literal(ISO_MOMENT))
    if cell.column.kind == "timestamp":
        return dialect.in_utc(cell.value)
    return dialect.midnight(cell.value) if with_time else cell.value


def hour_of_clock(cell: Cell) -> Sql:
    """A time of day counts in seconds, which its zone can move into another day."""
    hour = sql("FLOOR({x} / 3600) - 24 * FLOOR({x} / 86400)", x=cell.number())
    return cell.dialect.to_bigint(hour)
