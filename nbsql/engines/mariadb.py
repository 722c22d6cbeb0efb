"""MariaDB, and all that MySQL shares with it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, override

from nbsql.data.columns import Table
from nbsql.errors import Error
from nbsql.query.dialect import CONTROL
from nbsql.query.facts import Client, ConstantsStyle, Limits, Transactions, Tuning, Types
from nbsql.query.sql import Sql, sql
from nbsql.query.writing import WritingDialect
from nbsql.sessions.alchemy import AlchemySession
from nbsql.sessions.engine import Engine
from nbsql.sessions.session import Described

SECONDS_IN_A_YEAR = 365 * 86400


class MariaDB(WritingDialect):
    name = "mariadb"
    types = Types(
        bigint="SIGNED",
        has_boolean=False,
        key="VARCHAR(255) COLLATE utf8mb4_bin",
        long_text="MEDIUMTEXT COLLATE utf8mb4_bin",
    )
    limits = Limits(name_bytes=64, category_length=255, statement_length=16_000_000)
    tuning = Tuning(bundle_cells=3000)
    transactions = Transactions(survive_errors=True, vary_by_table=True)
    client = Client(
        command="mariadb DATABASE < SCRIPT", preamble="SET NAMES utf8mb4;", unfit_for_names=r"\r"
    )

    name_quotes = "``"
    unnameable = CONTROL + r"\U00010000-\U0010ffff"
    mangled = unnameable + r"\\"  # MySQL stores a view's emoji as question marks
    constants_style: ConstantsStyle = "union of values"
    barrier = Sql("LIMIT 18446744073709551615")
    random = Sql("RAND()")
    deletes_by_join = True
    catalog = "mysql"
    current_schema = Sql("DATABASE()")
    now = Sql("UTC_TIMESTAMP()")

    @override
    def quote_name(self, name: str) -> str:
        if any(ord(character) > 0xFFFF for character in name):  # MySQL would make it a ?
            raise Error(
                f"The name {name!r} holds an emoji or another character that {self.name} does not"
                " allow in a name. Choose another."
            )
        return super().quote_name(name)

    @override
    def quote_character(self, character: str) -> Sql:
        return Sql(f"CONVERT(X'{character.encode().hex()}' USING utf8mb4)")

    @override
    def to_text(self, x: Sql) -> Sql:
        return sql("CONVERT({} USING utf8mb4) COLLATE utf8mb4_bin", x)

    @override
    def exact_text(self, x: Sql) -> Sql:
        return self.to_text(x)

    @override
    def exact_string(self, text: Sql) -> Sql:
        return self.to_text(text)

    exact_constant = exact_string

    @override
    def ordinary_text(self, exact: Sql) -> Sql:
        """Without a length, a table made from it would only fit today's classes."""
        return self.to_text(sql("CAST({} AS CHAR(255))", exact))

    @override
    def indexable_text(self, exact: Sql) -> Sql:
        """What comes from a TEXT column gets no index, and then each row meets every value."""
        return self.ordinary_text(exact)

    @override
    def concat(self, left: Sql, right: Sql) -> Sql:
        return sql("CONCAT({}, {})", left, right)

    @override
    def integer_text(self, x: Sql) -> Sql:
        return self.to_text(sql("{} + 0", x))

    @override
    def is_true(self, x: Sql) -> Sql:
        return sql("{} <> 0", x)

    @override
    def timestamp_seconds(self, x: Sql) -> Sql:
        return sql("TIMESTAMPDIFF(MICROSECOND, '1970-01-01', {}) / 1e6", x)

    date_seconds = timestamp_seconds

    @override
    def time_seconds(self, x: Sql) -> Sql:
        return sql("TIME_TO_SEC({})", x)

    @override
    def float32_decimal(self, x: Sql) -> Sql:
        """Its text has six digits, which are not always enough to give the float back."""
        return sql("IF(CAST(CAST({x} AS CHAR) AS FLOAT) = {x}, CONCAT({x}) + 0e0, {x} + 0e0)", x=x)

    @override
    def parse_number(self, text: Sql) -> Sql:
        pattern = Sql("'^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$'")
        return sql("CASE WHEN {0} REGEXP {1} THEN CAST({0} AS DOUBLE) END", text, pattern)

    @override
    def parse_timestamp(self, text: Sql, pattern: Sql) -> Sql:
        return sql("CASE WHEN {0} REGEXP {1} THEN CAST({0} AS DATETIME(6)) END", text, pattern)

    @override
    def midnight(self, date: Sql) -> Sql:
        return sql("CAST({} AS DATETIME)", date)

    @override
    def month(self, x: Sql) -> Sql:
        """TO_DAYS is NULL for a date with zeros, such as 0000-00-00."""
        return sql("CASE WHEN TO_DAYS({x}) IS NOT NULL THEN MONTH({x}) END", x=x)

    @override
    def weekday(self, x: Sql) -> Sql:
        return sql("(WEEKDAY({}) + 1)", x)

    @override
    def hour(self, x: Sql) -> Sql:
        return sql("CASE WHEN TO_DAYS({x}) IS NOT NULL THEN HOUR({x}) END", x=x)

    @override
    def raise_error(self, message: Sql, varying: Sql) -> Sql:
        """The overflow error quotes the expression."""
        return sql("EXP(1000 + LENGTH({}) + 0 * {})", message, varying)

    @override
    def index_definitions(self, columns: Sql) -> list[Sql]:
        return [Sql("line SERIAL PRIMARY KEY"), sql("KEY ({})", columns)]

    @override
    def exact_id(self, x: Sql) -> Sql:
        """Even utf8mb4_bin ignores trailing spaces, and a binary id is no text to convert."""
        text = sql("CAST(CONVERT({} USING utf8mb4) AS BINARY)", x)
        return sql("IF(CHARSET({x}) = 'binary', CAST({x} AS BINARY), {text})", x=x, text=text)

    @override
    def digest(self, exact: Sql) -> Sql:
        return sql("CRC32({})", exact)

    @override
    def take_turn(self, table: Table) -> list[Sql]:
        return [sql("DO GET_LOCK({}, {})", self._lock_name(table), SECONDS_IN_A_YEAR)]

    @override
    def end_turn(self, table: Table) -> list[Sql]:
        return [sql("DO RELEASE_LOCK({})", self._lock_name(table))]

    def _lock_name(self, table: Table) -> Sql:
        """It may have 64 characters. Tables that share their work tables share it too."""
        batch = self.literal(self.work_table(table, "").name.lower())
        return sql("CONCAT('nbsql ', CRC32({}), ' ', CRC32({}))", self.catalog_schema(table), batch)

    @override
    def swap_tables(self, table: Table, new: Table, old: Table) -> Sql:
        return sql(
            "RENAME TABLE {table} TO {old}, {new} TO {table}",
            table=self.identifier(table),
            new=self.identifier(new),
            old=self.identifier(old),
        )


# By the protocol's numbers.
TYPE_NAMES = {
    **dict.fromkeys((1, 2, 3, 8, 9, 13, 16), "integer"),
    **dict.fromkeys((0, 5, 246), "decimal"),
    **dict.fromkeys((7, 12), "timestamp"),
    **dict.fromkeys((6, 15, 247, 248, 249, 250, 251, 252, 253, 254), "text"),
    4: "float",
    10: "date",
    11: "time",
}


class MySQLSession(AlchemySession):
    @override
    def execute(self, sql: str, stream: bool = False) -> Any:
        thread_id = getattr(self.connection.connection, "thread_id", None)
        thread = thread_id() if thread_id else None
        try:
            return super().execute(sql, stream)
        except KeyboardInterrupt:
            if thread:  # this driver only hangs up, and the server would work on
                self.kill_query(thread)
            raise

    def kill_query(self, thread: int) -> None:
        from sqlalchemy.exc import DBAPIError

        with suppress(DBAPIError), self.connection.engine.connect() as second:
            second.exec_driver_sql(sql("KILL QUERY {}", thread))

    @override
    def type_names(self, described: Sequence[Described], relation: Sql) -> list[str]:
        names = [column.name for column in described]
        [character_sets] = self.ask("mysql/character_sets", relation=relation, names=names)
        result = []
        for column, character_set in zip(described, character_sets, strict=True):
            type_name = TYPE_NAMES.get(column.type, "")
            is_blob = type_name == "text" and character_set == "binary"
            result.append("blob" if is_blob else type_name)
        return result


# MariaDB names itself. MySQL 8 or later gives a number, and perhaps its build or package.
GENUINE_VERSION = re.compile(r".*-MariaDB.*|([89]|\d\d)\.\d+\.\d+(-log|-commercial|-\d.*)?")


def look_alike(driver: Any) -> str | None:
    """TiDB and Vitess add their names to a version of MySQL."""
    version = driver.get_server_info() if hasattr(driver, "get_server_info") else None
    if not version or GENUINE_VERSION.fullmatch(version):
        return None
    return f"a server of version {version[:60]!r}"


ENGINE = Engine(
    dialect=MariaDB(),
    driver="mariadb+pymysql",
    extra="mysql",
    session=MySQLSession,
    executed_in_ci=True,
    look_alike=look_alike,
)
