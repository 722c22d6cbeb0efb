"""Spark SQL, through its Thrift server."""

import re
from collections.abc import Sequence
from typing import override

from nbsql.data.columns import Table
from nbsql.errors import Error
from nbsql.query.dialect import CONTROL, Unnested
from nbsql.query.facts import Client, Limits, Transactions, Tuning, Types
from nbsql.query.sql import Sql, join, sql
from nbsql.query.writing import WritingDialect
from nbsql.sessions.alchemy import AlchemySession
from nbsql.sessions.engine import Engine


class Spark(WritingDialect):
    name = "spark"
    types = Types(key="STRING", long_text="STRING")
    limits = Limits(name_bytes=128, rows_per_insert=20_000)
    tuning = Tuning(bundle_cells=None, rereads_dearly=True)
    transactions = Transactions(rows=False)
    client = Client(command="spark-sql -f SCRIPT")

    name_quotes = "``"
    unnameable = CONTROL + ",;:$"
    mangled = CONTROL + r"\\'$"  # ${name} is substituted even inside a literal
    random = Sql("RAND()")

    @override
    def quote_name(self, name: str) -> str:
        if "${" in name:
            raise Error(
                f"The name {name!r} holds ${{, which {self.name} takes for a variable even inside"
                " quotes. Rename it."
            )
        return super().quote_name(name)

    @override
    def to_text(self, x: Sql) -> Sql:
        return sql("CAST({} AS STRING)", x)

    @override
    def exact_string(self, text: Sql) -> Sql:
        return sql("{} COLLATE UTF8_BINARY", text)

    @override
    def date_seconds(self, x: Sql) -> Sql:
        return sql("CAST(UNIX_DATE({}) AS DOUBLE) * 86400", x)

    @override
    def timestamp_seconds(self, x: Sql) -> Sql:
        return sql("UNIX_MICROS(CAST({} AS TIMESTAMP)) / 1e6", x)

    @override
    def float32_decimal(self, x: Sql) -> Sql:
        return self.to_text(x)

    @override
    def parse_timestamp(self, text: Sql, pattern: Sql) -> Sql:
        return sql("CASE WHEN {0} RLIKE {1} THEN TRY_CAST({0} AS TIMESTAMP_NTZ) END", text, pattern)

    @override
    def in_utc(self, timestamp: Sql) -> Sql:
        spelling = (
            "CASE WHEN TYPEOF({x}) = 'timestamp'"
            " THEN TIMESTAMP_NTZ '1970-01-01 00:00:00'"
            " + INTERVAL '1' SECOND * UNIX_SECONDS(CAST({x} AS TIMESTAMP))"
            " ELSE CAST({x} AS TIMESTAMP_NTZ) END"
        )
        return sql(spelling, x=timestamp)

    @override
    def midnight(self, date: Sql) -> Sql:
        return sql("CAST({} AS TIMESTAMP_NTZ)", date)

    @override
    def weekday(self, x: Sql) -> Sql:
        return sql("(WEEKDAY({}) + 1)", x)

    @override
    def words(self, text: Sql, word_pattern: Sql) -> Sql:
        return sql("REGEXP_EXTRACT_ALL(REPLACE(LOWER({}), 'ς', 'σ'), {}, 0)", text, word_pattern)

    @override
    def spaced(self, text: Sql, pattern: Sql) -> Sql:
        return sql("REGEXP_REPLACE({}, {}, CONCAT(' ', CHR(36), '1 '))", text, pattern)

    @override
    def each_word(self, words: Sql) -> Unnested:
        return Unnested(sql("EXPLODE({})", words))

    @override
    def raise_error(self, message: Sql, varying: Sql) -> Sql:
        return sql("CAST(RAISE_ERROR({}) AS INT)", message)

    @override
    def position(self, text: Sql, among: Sequence[str]) -> Sql:
        return sql("NULLIF(ARRAY_POSITION(ARRAY({}), {}), 0)", self.literals(among), text)

    @override
    def element(self, numbers: Sequence[float], index: Sql) -> Sql:
        return sql("GET(ARRAY({}), CAST({} AS INT) - 1)", self.literals(numbers), index)

    @override
    def insert_overwrite(self, table: Table, columns: Sequence[Sql], select: Sql) -> Sql:
        return sql("INSERT OVERWRITE {} ({})\n{}", self.identifier(table), join(columns), select)


class SparkSession(AlchemySession):
    @override
    def tables(self, schema: Sequence[str]) -> dict[str, bool]:
        """Its SQLAlchemy dialect lists the wrong column."""
        place = Table(tuple(schema)) if schema else None
        views = {name for _, name, *_ in self.ask("spark/views", schema=place)}
        return {name: name in views for _, name, *_ in self.ask("spark/tables", schema=place)}

    @override
    def reads(self, relation: Sql, table: Table) -> bool:
        """The plan names each table and view that it has resolved."""
        [(plan,)] = self.ask("spark/plan", relation=relation)
        schema = re.escape(table.schema[-1]) if table.schema else "[^.]+"
        resolved = rf"SubqueryAlias [^.\n]+\.{schema}\.{re.escape(table.name)}$"
        return bool(re.search(resolved, plan.replace("`", ""), re.IGNORECASE | re.MULTILINE))


ENGINE = Engine(
    dialect=Spark(),
    aliases=("hive",),
    driver="hive",
    extra="spark",
    session=SparkSession,
    executed_in_ci=True,
)
