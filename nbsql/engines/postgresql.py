"""PostgreSQL."""

import functools
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime, time
from typing import Any, override

from nbsql.data.columns import Table
from nbsql.errors import Error
from nbsql.query.dialect import CONTROL
from nbsql.query.facts import Client, Limits, Transactions, Tuning, Types
from nbsql.query.sql import Sql, indent, join, sql
from nbsql.query.writing import WritingDialect
from nbsql.sessions.alchemy import AlchemySession
from nbsql.sessions.engine import Engine
from nbsql.sessions.session import Described
from nbsql.sessions.streams import Row


class PostgreSQL(WritingDialect):
    name = "postgresql"
    types = Types(double="FLOAT8", key='TEXT COLLATE "C"', long_text="TEXT")
    limits = Limits(name_bytes=63, columns=1600)
    tuning = Tuning(longest_list=20_000, hides_bins=True, lists_tuned_weights=True)
    transactions = Transactions(tables=True)
    client = Client(
        command="psql -X -v ON_ERROR_STOP=1 -f SCRIPT DATABASE",
        preamble="SET client_encoding = 'UTF8'; SET client_min_messages = warning; SET jit = off;",
    )

    mangled = CONTROL + r"\\"
    letters = "[:alnum:]"
    barrier = Sql("OFFSET '0'")  # unquoted, 0 is not yet a constant when parallel plans are weighed
    can_materialize = True
    row_id = Sql("CAST((ctid::text::point)[0] * 2048 + (ctid::text::point)[1] AS BIGINT)")
    random = Sql("RANDOM()")
    has_search_path = True
    temporary_schema = ("pg_temp",)
    catalog = "postgresql"

    @override
    def quote_name(self, name: str) -> str:
        if "$nbsql$" in name:  # it would end a DO block
            raise Error(f"The name {name!r} cannot hold $nbsql$. Choose another.")
        return super().quote_name(name)

    @override
    def quote_float(self, value: float) -> Sql:
        digits = repr(value)
        return Sql(f"({digits})::float8" if digits[0] == "-" else f"{digits}::float8")

    @override
    def to_text(self, x: Sql) -> Sql:
        return sql("CAST({} AS TEXT)", x)

    @override
    def exact_string(self, text: Sql) -> Sql:
        return sql('{} COLLATE "C"', text)

    @override
    def ordinary_text(self, exact: Sql) -> Sql:
        return sql('{} COLLATE "default"', exact)

    @override
    def decimal_text(self, x: Sql) -> Sql:
        return sql("{}::text::numeric::text", x)

    @override
    def date_text(self, x: Sql) -> Sql:
        return sql("TO_CHAR({}, 'YYYY-MM-DD')", x)

    @override
    def hex(self, text: Sql) -> Sql:
        return sql("ENCODE(CONVERT_TO({}, 'UTF8'), 'hex')", text)

    @override
    def timestamp_seconds(self, x: Sql) -> Sql:
        return sql("EXTRACT(EPOCH FROM {})", x)

    date_seconds = duration_seconds = time_seconds = timestamp_seconds

    @override
    def money_number(self, x: Sql) -> Sql:
        return sql("CAST({} AS NUMERIC)", x)

    @override
    def float32_decimal(self, x: Sql) -> Sql:
        return self.to_text(x)

    @override
    def parse_number(self, text: Sql) -> Sql:
        pattern = Sql("'^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$'")
        number = self.to_double(self.to_text(text))
        return sql("CASE WHEN {} ~ {} THEN {} END", self.exact_text(text), pattern, number)

    @override
    def parse_timestamp(self, text: Sql, pattern: Sql) -> Sql:
        return sql('CASE WHEN {0} COLLATE "C" ~ {1} THEN CAST({0} AS TIMESTAMP) END', text, pattern)

    @override
    def is_finite(self, date: Sql) -> Sql:
        return sql("ISFINITE({})", date)

    @override
    def in_utc(self, timestamp: Sql) -> Sql:
        """By way of its seconds: AT TIME ZONE alone would give a zone to one that has none."""
        seconds = self.timestamp_seconds(timestamp)
        return sql("TO_TIMESTAMP(FLOOR({})) AT TIME ZONE 'UTC'", seconds)

    @override
    def month(self, x: Sql) -> Sql:
        return sql("DATE_PART('month', {})::integer", x)

    @override
    def weekday(self, x: Sql) -> Sql:
        return sql("DATE_PART('isodow', {})::integer", x)

    @override
    def hour(self, x: Sql) -> Sql:
        return sql("DATE_PART('hour', {})::integer", x)

    @override
    def words(self, text: Sql, word_pattern: Sql) -> Sql:
        lower = sql("""TRANSLATE(LOWER(({}) COLLATE "und-x-icu"), 'ς', 'σ')""", text)
        matches = sql("REGEXP_MATCHES({}, {}, 'g')", lower, word_pattern)
        return sql('ARRAY(SELECT m[1] COLLATE "C" FROM {} m)', matches)

    @override
    def spaced(self, text: Sql, pattern: Sql) -> Sql:
        return sql(r"""REGEXP_REPLACE(({}) COLLATE "C", {}, E' \\1 ', 'g')""", text, pattern)

    @override
    def distinct_words(self, words: Sql) -> Sql:
        return sql("ARRAY(SELECT DISTINCT UNNEST({}))", words)

    @override
    def raise_error(self, message: Sql, varying: Sql) -> Sql:
        return sql("CAST({} || LEFT(CAST({} AS TEXT), 0) AS INTEGER)", message, varying)

    @override
    def sample_rows(self, percent: float) -> Sql:
        return sql("TABLESAMPLE BERNOULLI ({})", self.literal(percent))

    @override
    def sortable_text(self, x: Sql) -> Sql:
        return sql('{}::text::bpchar COLLATE "C"', x)

    @override
    def position(self, text: Sql, among: Sequence[str]) -> Sql:
        return sql("ARRAY_POSITION(ARRAY[{}]::text[], {})", self.literals(among), text)

    @override
    def element(self, numbers: Sequence[float], index: Sql) -> Sql:
        digits = Sql(", ".join(repr(float(number)) for number in numbers))
        return sql("(ARRAY[{}]::float8[])[{}]", digits, index)

    @override
    def create_missing(self, definitions: dict[Table, Sql]) -> list[Sql]:
        """IF NOT EXISTS only looks in the first schema of the search path."""
        steps = []
        for table, definition in definitions.items():
            name, create = self.name_as_text(table), self.create_table(table, definition)
            steps.append(sql("IF TO_REGCLASS({}) IS NULL THEN {}; END IF;", name, create))
        return [sql("DO $nbsql$ BEGIN\n  {}\nEND $nbsql$", indent(join(steps, "\n")))]

    @override
    def delete_all(self, table: Table) -> Sql:
        """A DELETE would pass over the rows that row security hides."""
        return sql(
            "DO $nbsql$ BEGIN IF ROW_SECURITY_ACTIVE({name}) THEN TRUNCATE {table};"
            " ELSE DELETE FROM {table}; END IF; END $nbsql$",
            name=self.name_as_text(table),
            table=self.identifier(table),
        )

    @override
    def lock_table(self, table: Table) -> Sql:
        return sql("LOCK TABLE {} IN EXCLUSIVE MODE", self.identifier(table))

    @override
    def take_turn(self, table: Table) -> list[Sql]:
        key = zlib.crc32(f"nbsql {table.name.lower()}".encode())
        return [sql("DO $nbsql$ BEGIN PERFORM PG_ADVISORY_XACT_LOCK({}); END $nbsql$", key)]


# Compiling hundreds of small expressions costs more than it saves, and the planner takes scoring
# for cheaper than passing its results between workers, which it is not.
SETTINGS = (
    "SET LOCAL jit = off",
    "SET LOCAL parallel_tuple_cost = 0.001",
    "SET LOCAL work_mem = '64MB'",
)
# Values that Python has no type for, and the nearest that it has. DuckDB gives the same.
EXTREMES: dict[str, dict[bytes, object]] = {
    "date": {b"-infinity": date.min, b"infinity": date.max},
    "timestamp": {b"-infinity": datetime.min, b"infinity": datetime.max},
    "timestamptz": {
        b"-infinity": datetime.min.replace(tzinfo=UTC),
        b"infinity": datetime.max.replace(tzinfo=UTC),
    },
    "time": {b"24:00:00": time.max},
}


class PostgreSQLSession(AlchemySession):
    """The connection may be the caller's, so each change lasts only as long as it is needed."""

    @property
    def is_psycopg(self) -> bool:
        return self.connection.dialect.driver == "psycopg"

    @override
    def type_names(self, described: Sequence[Described], relation: Sql) -> list[str]:
        codes = sorted({column.type for column in described})
        names: dict[int, str] = dict(self.ask("postgresql/types", codes=codes))
        return [names[column.type] for column in described]

    @override
    def tables(self, schema: Sequence[str]) -> dict[str, bool]:
        return dict(self.ask("postgresql/tables", schema=schema))

    @override
    def schema_elsewhere(self, table: Table) -> Row | None:
        found = self.ask("postgresql/elsewhere", name=ENGINE.dialect.name_as_text(table))
        return found[0] if found else None

    @override
    def allows_temporary_tables(self) -> bool:
        [(is_allowed,)] = self.ask("postgresql/allows_temporary")
        return bool(is_allowed)

    @override
    def settings(self, write: bool) -> Sequence[str]:
        # Those are only for speed, and another server need not know them.
        tuning = () if look_alike(self.connection.connection.driver_connection) else SETTINGS
        return tuning if write else ("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", *tuning)

    @override
    def execute(self, sql: str, stream: bool = False) -> Any:
        if not self.is_psycopg:
            return super().execute(sql, stream)
        from sqlalchemy import event

        event.listen(self.connection, "before_cursor_execute", read_extremes)
        try:
            return super().execute(sql, stream)
        finally:
            event.remove(self.connection, "before_cursor_execute", read_extremes)

    @override
    @contextmanager
    def unlocked_transaction(self, write: bool) -> Iterator[None]:
        self.set_stream_aside()
        with self.preparing_nothing(), super().unlocked_transaction(write):
            yield

    @contextmanager
    def preparing_nothing(self) -> Iterator[None]:
        """A prepared statement fails once its table gains a column, and behind a pooler."""
        if not self.is_psycopg:
            yield
            return
        with self.translating("Transaction"):
            driver: Any = self.connection.connection.driver_connection
        threshold = driver.prepare_threshold
        driver.prepare_threshold = None
        try:
            yield
        finally:
            driver.prepare_threshold = threshold


def read_extremes(_connection: object, cursor: Any, *_: object) -> None:
    for type_name in EXTREMES:
        cursor.adapters.register_loader(type_name, loader_with_extremes(type_name))


@functools.cache
def loader_with_extremes(type_name: str) -> type:
    import psycopg

    oid = psycopg.adapters.types[type_name].oid
    usual: Any = psycopg.adapters.get_loader(oid, psycopg.pq.Format.TEXT)

    class WithExtremes(psycopg.adapt.Loader):
        def __init__(self, oid: int, context: Any = None) -> None:
            super().__init__(oid, context)
            self.usual = usual(oid, context)

        @override
        def load(self, data: Any) -> Any:
            return EXTREMES[type_name].get(bytes(data)) or self.usual.load(data)

    return WithExtremes


# Servers that give themselves away by a parameter of their own.
LOOK_ALIKES = {"crdb_version": "CockroachDB", "padb_version": "Amazon Redshift"}
# PostgreSQL 12 or later, and perhaps its package. Look-alikes claim less, or add to it: 13.0.0.
GENUINE_VERSION = re.compile(r"(1[2-9]|[2-9]\d)(\.\d+|(alpha|beta|rc)\d+|devel)( .*)?")


def look_alike(driver: Any) -> str | None:
    for parameter, name in LOOK_ALIKES.items():
        if reported(driver, parameter):
            return name
    version = reported(driver, "server_version")
    if not version or GENUINE_VERSION.fullmatch(version):
        return None
    return f"a server of version {version[:60]!r}"


def reported(driver: Any, parameter: str) -> str | None:
    """What the server said on connecting, if the driver is psycopg or psycopg2."""
    if hasattr(driver, "pgconn"):  # as bytes, since the server's encoding may be unknown
        return str(driver.pgconn.parameter_status(parameter.encode()) or b"", "ascii", "replace")
    tells = hasattr(driver, "get_parameter_status")
    return driver.get_parameter_status(parameter) if tells else None


ENGINE = Engine(
    dialect=PostgreSQL(),
    aliases=("postgres",),
    driver="postgresql+psycopg",
    extra="postgresql",
    session=PostgreSQLSession,
    executed_in_ci=True,
    look_alike=look_alike,
)
