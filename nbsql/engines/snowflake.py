"""Snowflake, written from its manual. The tests run its SQL on a stand-in, not on the service."""

import functools
import sys
import unicodedata
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any, override

from nbsql.data.columns import ExactName, Table
from nbsql.errors import Error
from nbsql.query.dialect import CONTROL, Dialect, Unnested, with_hex_escapes
from nbsql.query.facts import Client, ColumnType, Limits, Transactions, Tuning
from nbsql.query.folding import FoldingDialect
from nbsql.query.sql import NULL, Sql, Statement, join, sql
from nbsql.sessions.engine import Engine
from nbsql.sessions.session import Ending
from nbsql.sessions.warehouse import WarehouseSession

if TYPE_CHECKING:
    import sqlalchemy as sa

# What a client would alter: its variables start with & or <%, and $$ hides the ends of statements.
ALTERED_BY_CLIENTS = rf"[{CONTROL}&]|<(?=%)|\$(?=\$)"


@functools.cache
def letter_ranges() -> str:
    """Every letter and digit, for a regular expression that cannot name Unicode's classes."""
    characters = map(chr, range(sys.maxunicode + 1))
    assigned = (each for each in characters if unicodedata.category(each) != "Cn")
    ranges = []
    for is_letter, run in groupby(assigned, lambda each: each.isalpha() or each.isdecimal()):
        if is_letter:
            first, *rest = run
            ranges.append(f"{first}-{rest[-1]}" if rest else first)
    return "".join(ranges)


class Snowflake(FoldingDialect):
    name = "snowflake"
    limits = Limits(statement_length=1_000_000, rows_per_insert=5000)
    tuning = Tuning(is_metered=True, rereads_dearly=True, bundle_cells=None)
    transactions = Transactions(begin="BEGIN TRANSACTION")
    client = Client(
        command="snow sql --enable-templating NONE --filename SCRIPT",
        # Without this, what came before a failed statement could still be committed.
        preamble="ALTER SESSION SET TRANSACTION_ABORT_ON_ERROR = TRUE;",
    )

    mangled = ""  # quote_text has an escape for each
    random = Sql("UNIFORM(0::DOUBLE, 1::DOUBLE, RANDOM())")
    enforces_keys = False
    views_look_beside_them = True
    table_options = Sql("DEFAULT_DDL_COLLATION = ''")  # that of its schema may ignore case
    catalog = "snowflake"
    current_schema = Sql("CURRENT_SCHEMA()")
    now = Sql("CURRENT_TIMESTAMP()")

    # ---- Literals and text ----

    @override
    def quote_text(self, text: str) -> Sql:
        text = text.replace("\\", "\\\\")
        return super().quote_text(with_hex_escapes(text, ALTERED_BY_CLIENTS))

    @override
    def quote_float(self, value: float) -> Sql:
        """Even 1e0 would be a NUMBER, whose quotients keep only 6 more places."""
        return Sql(f"'{value!r}'::DOUBLE")

    @override
    def null(self, type: ColumnType) -> Sql:
        return varchar(NULL) if "text" in type else self.to_double(NULL)

    @override
    def to_text(self, x: Sql) -> Sql:
        """A collation would outlast the cast. REPLACE obeys one, and REGEXP_LIKE refuses it."""
        return self.exact_string(varchar(x))

    @override
    def exact_text(self, x: Sql) -> Sql:
        return self.to_text(x)

    @override
    def exact_string(self, text: Sql) -> Sql:
        return sql("COLLATE({}, '')", text)

    @override
    def ordinary_text(self, exact: Sql) -> Sql:
        """A literal has a length, so a table made from it would only fit today's classes."""
        return varchar(exact)

    @override
    def trim_zeros(self, text: Sql) -> Sql:
        return sql("RTRIM({}, '0')", text)

    @override
    def integer_text(self, x: Sql) -> Sql:
        return varchar(x)

    @override
    def decimal_text(self, x: Sql) -> Sql:
        """By way of 15 digits, so that 0.1 does not show its error in binary."""
        return varchar(sql("CAST(TO_CHAR({}, 'FM0.00000000000000EE') AS NUMBER(38, 18))", x))

    @override
    def full_float_text(self, x: Sql) -> Sql:
        return sql("TO_CHAR({}, 'FM0.0000000000000000EE')", x)

    @override
    def hex(self, text: Sql) -> Sql:
        return sql("HEX_ENCODE({})", text)

    @override
    def parse_number(self, text: Sql) -> Sql:
        return sql("TRY_TO_DOUBLE(TRIM({}))", self.to_text(text))

    # ---- Dates. Each names its format and its type, which otherwise follow the session. ----

    @override
    def date_text(self, x: Sql) -> Sql:
        return sql("TO_CHAR({}, 'YYYY-MM-DD')", x)

    @override
    def to_date(self, text: Sql) -> Sql:
        return sql("TO_DATE({}, 'YYYY-MM-DD')", text)

    @override
    def date_seconds(self, x: Sql) -> Sql:
        return sql("DATEDIFF(DAY, DATE '1970-01-01', {}) * 86400", x)

    @override
    def timestamp_seconds(self, x: Sql) -> Sql:
        return sql("CAST(DATE_PART(EPOCH_MICROSECOND, {}) AS DOUBLE) / 1000000", x)

    @override
    def time_seconds(self, x: Sql) -> Sql:
        return sql("CAST(DATEDIFF(MICROSECOND, TIME '00:00:00', {}) AS DOUBLE) / 1000000", x)

    @override
    def parse_timestamp(self, text: Sql, pattern: Sql) -> Sql:
        """Whatever parts the text lacks are added, so that one format reads all."""
        spelling = (
            "CASE WHEN REGEXP_LIKE({text}, {pattern}) THEN TRY_TO_TIMESTAMP_NTZ("
            "REPLACE({text}, 'T', ' ') || SUBSTR('YYYY-MM-DD 00:00:00.0', LENGTH({text}) + 1),"
            " 'YYYY-MM-DD HH24:MI:SS.FF') END"
        )
        return sql(spelling, text=self.to_text(text), pattern=pattern)

    @override
    def in_utc(self, timestamp: Sql) -> Sql:
        return sql("TO_TIMESTAMP_NTZ(DATE_PART(EPOCH_SECOND, {}), 0)", timestamp)

    @override
    def midnight(self, date: Sql) -> Sql:
        return sql("CAST({} AS TIMESTAMP_NTZ)", date)

    @override
    def weekday(self, x: Sql) -> Sql:
        return sql("DAYOFWEEKISO({})", x)

    # ---- Words ----

    @property
    @override
    def letters(self) -> str:  # type: ignore[override]
        return letter_ranges()

    @override
    def words(self, text: Sql, word_pattern: Sql) -> Sql:
        return sql("REGEXP_SUBSTR_ALL(REPLACE(LOWER({}), 'ς', 'σ'), {})", text, word_pattern)

    @override
    def spaced(self, text: Sql, pattern: Sql) -> Sql:
        return sql("REGEXP_REPLACE({}, {}, {})", text, pattern, self.literal(r" \1 "))

    @override
    def each_word(self, words: Sql) -> Unnested:
        flattened = sql("INNER JOIN LATERAL FLATTEN(INPUT => {}) w", words)
        return Unnested(varchar(Sql("w.value")), flattened)

    # ---- Checks and writing ----

    @override
    def raise_error(self, message: Sql, varying: Sql) -> Sql:
        return sql("CAST({} || {} AS INTEGER)", message, varchar(varying))

    @override
    def create_table(self, table: Table, definition: Sql) -> Sql:
        """A temporary batch is its session's own, so two runs of --append cannot swap theirs."""
        if not table.name.endswith("_nbsql_batch"):
            return super().create_table(table, definition)
        name = self.identifier(table)
        return sql("CREATE TEMPORARY TABLE {} {}", name, self.with_options(definition))

    @override
    def create_view(self, view: Table, query: Sql, replacing: bool) -> list[Sql]:
        if not replacing:
            return super().create_view(view, query, replacing)
        return [sql("CREATE OR REPLACE VIEW {} COPY GRANTS AS\n{}", self.identifier(view), query)]

    @override
    def insert_overwrite(self, table: Table, columns: Sequence[Sql], select: Sql) -> Sql:
        into = self.identifier(table)
        return sql("INSERT OVERWRITE INTO {} ({})\n{}", into, join(columns), select)


def varchar(x: Sql) -> Sql:
    return sql("CAST({} AS VARCHAR)", x)


class SnowflakeSession(WarehouseSession):
    """It uses the driver's cursors, so any transaction that SQLAlchemy knows of is the caller's."""

    def __init__(self, connection: sa.Connection, owned: bool, dialect: Dialect) -> None:
        super().__init__(connection, owned, dialect)
        self.driver: Any = connection.connection.dbapi_connection
        if owned and not self.autocommits():
            connection.execution_options(isolation_level="AUTOCOMMIT")

    @override
    def execute(self, sql: str, stream: bool = False) -> Any:
        return self.driver.cursor().execute(str(sql))

    @override
    def cursor_of(self, result: Any) -> Any:
        return result

    @override
    def type_name(self, code: Any) -> str:
        from snowflake.connector.constants import FIELD_ID_TO_NAME

        return str(FIELD_ID_TO_NAME.get(code, "unknown"))

    @override
    def tables(self, schema: Sequence[str]) -> dict[str, bool]:
        if not (schema or self.driver.schema):
            return {}
        assert isinstance(self.dialect, Snowflake)
        table = Table((*schema, ""))
        found = self.ask("snowflake/tables", table=table, schema=self.dialect.catalog_schema(table))
        return {ExactName(name): kind.endswith("VIEW") for name, kind in found}

    @override
    def where_created(self, table: Table) -> Table:
        """A query also looks in the schema PUBLIC."""
        if table.schema or not self.driver.schema:
            return table
        return Table((ExactName(self.driver.schema), table.name))

    @override
    def autocommits(self) -> bool:
        return bool(self.driver.get_autocommit())

    @override
    def run(self, *steps: Statement) -> None:
        self.refuse_open_transaction()
        with self.lock:
            super().run(*steps)
            if not (self.depth or self.autocommits()):
                self.control("COMMIT")

    @override
    def begin(self, write: bool) -> Ending:
        self.refuse_open_transaction()
        return self.begin_by_statement(is_theirs=True)

    def refuse_open_transaction(self) -> None:
        if self.connection.in_transaction() and not self.autocommits():
            raise Error(
                "On snowflake, writing would commit your open transaction."
                " Commit or roll it back first, or pass nbsql the Engine."
            )


ENGINE = Engine(
    dialect=Snowflake(),
    driver="snowflake",
    extra="snowflake",
    connect_args={"autocommit": True},  # switching it on later would take two more statements
    url_form=(
        "snowflake://USER:PASSWORD@ACCOUNT/DATABASE/SCHEMA?warehouse=NAME. For a key file, keep the"
        " connection in ~/.snowflake/connections.toml, and write snowflake://?connection_name=NAME"
    ),
    session=SnowflakeSession,
)
