"""How an engine reads single cells, names columns and stops at a guard."""

import re
from collections.abc import Sequence

from nbsql.conformance.rows import by_case, column_on, constant_source
from nbsql.data.columns import Column, Kind
from nbsql.data.values import ISO_MOMENT
from nbsql.errors import Error
from nbsql.pipeline.calendar_parts import calendar_part
from nbsql.query.cell import Cell
from nbsql.query.constants import numbers
from nbsql.query.dialect import Dialect
from nbsql.query.guards import insist
from nbsql.query.sql import Sql, sql
from nbsql.sessions.basics import one_if
from nbsql.sessions.conformance import Answers, Case, Check, Finding, Probe, run_together
from nbsql.sessions.session import Session

LEAP_DAY = 1_709_164_800.0  # 2024-02-29, in seconds since 1970
HOLDING_GUARD = "a guard that holds"
AWKWARD_NAME = 'it\'s "a" `b` [c] \\ 5%'


def probes(dialect: Dialect) -> list[Probe]:
    found = [number_keys(dialect), truths(dialect), dates(dialect)]
    if dialect.can(dialect.parse_number):
        found.append(numbers_in_text(dialect))
    if dialect.can(dialect.timestamp_seconds):
        found.append(times(dialect))
    return [*found, Probe(HOLDING_GUARD, [Case("its value", guard(dialect, rows=1), 1)])]


def cell(dialect: Dialect, kind: Kind, value: Sql) -> Cell:
    return Cell(dialect, column_on(dialect, "", kind), value)


def number_keys(dialect: Dialect) -> Probe:
    keys = {1.0: "1", 1.5: "1.5", -0.25: "-0.25", 0.1: "0.1", 1e-5: "0.00001", 1e15: "1" + "0" * 15}
    cases = [
        Case(repr(x), cell(dialect, "number", dialect.to_double(dialect.literal(x))).key(), key)
        for x, key in keys.items()
    ]
    beyond_floats = dialect.to_bigint(dialect.literal(2**53 + 1))
    cases.append(Case("2^53 + 1", cell(dialect, "integer", beyond_floats).key(), str(2**53 + 1)))
    return Probe("numbers as categories", cases)


def numbers_in_text(dialect: Dialect) -> Probe:
    known = {"1.5": 1.5, " -2e3 ": -2000.0, "1,5": None, "1abc": None, "NaN": None, "inf": None}
    cases = [
        Case(repr(text), cell(dialect, "text", dialect.literal(text)).number(), number)
        for text, number in known.items()
    ]
    return Probe("text as numbers", cases)


def truths(dialect: Dialect) -> Probe:
    cases = [
        Case("true", cell(dialect, "boolean", Sql(dialect.types.true)).key(), "true"),
        Case("false", cell(dialect, "boolean", Sql(dialect.types.false)).key(), "false"),
        Case("' Yes'", cell(dialect, "text", dialect.literal(" Yes")).key("boolean"), "true"),
    ]
    return Probe("booleans", cases)


def dates(dialect: Dialect) -> Probe:
    def day(text: str) -> Cell:
        return cell(dialect, "date", dialect.to_date(dialect.literal(text)))

    cases = [
        Case("2024-02-29 as a category", day("2024-02-29").key(), "2024-02-29"),
        Case("2024-02-29 in seconds", day("2024-02-29").number(), LEAP_DAY),
        Case("1969-12-31 in seconds", day("1969-12-31").number(), -86400.0),
        Case("2040-01-01 in seconds", day("2040-01-01").number(), 2_208_988_800.0),
        Case("month of 2024-02-01", calendar_part(day("2024-02-01"), "month"), 2),
        Case("weekday of a Sunday", calendar_part(day("2023-12-31"), "weekday"), 7),
        Case("weekday of a Monday in 1969", calendar_part(day("1969-12-29"), "weekday"), 1),
    ]
    return Probe("dates", cases)


def times(dialect: Dialect) -> Probe:
    """Without a zone, so the session's own must change nothing."""

    def readings(name: str, moment: Cell, seconds: int) -> list[Case]:
        since_midnight = sql("{} - {}", moment.number(), dialect.literal(LEAP_DAY))
        return [
            Case(f"{name}, in seconds of the day", since_midnight, seconds),
            Case(f"{name}, its hour", calendar_part(moment, "hour"), seconds // 3600),
            Case(f"{name}, its weekday", calendar_part(moment, "weekday"), 4),
        ]

    midnight = dialect.midnight(dialect.to_date(dialect.literal("2024-02-29")))
    cases = readings("2024-02-29 00:00", cell(dialect, "timestamp", midnight), 0)
    if dialect.can(dialect.parse_timestamp):
        text = dialect.literal("2024-02-29T23:30:15")
        late = dialect.parse_timestamp(text, dialect.literal(ISO_MOMENT))
        cases += readings("2024-02-29 23:30:15", cell(dialect, "timestamp", late), 84_615)
        as_text = Cell(dialect, Column("", "timestamp", "text"), text)
        cases += readings("the same as text", as_text, 84_615)
    return Probe("times", cases)


def columns(dialect: Dialect) -> Check:
    """What the driver says of a query. Some cannot tell whole numbers from others, and need not."""
    awkward = re.sub(f"[{dialect.unnameable}]", "_", AWKWARD_NAME)
    kinds: dict[str, Kind] = {"order": "number", awkward: "text"}

    def ask(session: Session) -> Answers:
        rows = constant_source(dialect, kinds, [(1.5, "a")]).unfiltered()
        return by_case(
            (repr(column.name.lower()), "number" if column.kind == "integer" else column.kind)
            for column in session.columns(rows, None)
        )

    expected = {repr(name): kind for name, kind in {"id": "number", **kinds}.items()}
    return Check("names and types of columns", expected, ask)


def guard(dialect: Dialect, rows: int) -> Sql:
    """1 if a subquery of one row has so many, and otherwise it stops the statement."""
    one_row = sql("({}) g", numbers(dialect, "n", [1]))
    message = "This statement is meant to fail."
    return one_if(insist(dialect, sql("COUNT(*) = {}", rows), one_row, message))


def failing_guard(session: Session, probed: Sequence[Finding]) -> Check:
    """Scripts and views rely on it. Not every engine's error quotes our message."""

    def ask(session: Session) -> Answers:
        probe = Probe("", [Case("", guard(session.dialect, rows=2), None)])
        try:
            run_together(session, [probe])
        except Error:
            return {"the statement": "stops"}
        return {"the statement": "goes on"}

    skipped = None
    if not session.owned:
        skipped = "It could spoil a transaction on your own connection."
    elif any(each.name == HOLDING_GUARD and each.failed for each in probed):
        skipped = "Its error would prove nothing, since the guard that should hold has failed too."
    return Check("a guard that fails", {"the statement": "stops"}, ask, skipped)
