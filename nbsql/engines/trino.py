"""Trino."""

import json
from collections.abc import Mapping, Sequence
from typing import override

from nbsql.data.columns import Table
from nbsql.query.dialect import Constant, Unnested
from nbsql.query.facts import Client, Limits, Transactions, Tuning
from nbsql.query.sql import LITERAL, Sql, join, raw, sql
from nbsql.query.writing import WritingDialect
from nbsql.sessions.engine import Engine


class Trino(WritingDialect):
    name = "trino"
    limits = Limits(statement_length=1_000_000)
    tuning = Tuning(
        longest_list=250, bundle_cells=None, rereads_dearly=True, most_compiled_edges=300
    )
    transactions = Transactions(rows=False)
    client = Client(command="trino --file SCRIPT")

    random = Sql("RANDOM()")
    can_delete = False  # not with every connector
    catalog = "trino"
    recursive = Sql()
    now = Sql("CAST(CURRENT_TIMESTAMP AT TIME ZONE 'UTC' AS TIMESTAMP)")

    @override
    def ordinary_text(self, exact: Sql) -> Sql:
        """A literal has a length, so a table made from it would only fit today's classes."""
        return self.to_text(exact)

    @override
    def trim_spaces(self, text: Sql) -> Sql:
        return sql("RTRIM({}, ' ')", text)

    @override
    def trim_zeros(self, text: Sql) -> Sql:
        return sql("RTRIM({}, '0')", text)

    @override
    def hex(self, text: Sql) -> Sql:
        return sql("TO_HEX(TO_UTF8({}))", text)

    @override
    def date_seconds(self, x: Sql) -> Sql:
        return sql("DATE_DIFF('day', DATE '1970-01-01', {}) * 86400", x)

    @override
    def timestamp_seconds(self, x: Sql) -> Sql:
        return sql("DATE_DIFF('millisecond', TIMESTAMP '1970-01-01 00:00:00', {}) / 1e3", x)

    @override
    def duration_seconds(self, x: Sql) -> Sql:
        return sql("TO_MILLISECONDS({}) / 1e3", x)

    @override
    def time_seconds(self, x: Sql) -> Sql:
        spelling = "HOUR({x}) * 3600 + MINUTE({x}) * 60 + SECOND({x}) + MILLISECOND({x}) / 1e3"
        return sql(spelling, x=x)

    @override
    def float32_decimal(self, x: Sql) -> Sql:
        return self.to_text(x)

    @override
    def parse_timestamp(self, text: Sql, pattern: Sql) -> Sql:
        moment = sql("TRY_CAST(REPLACE({}, 'T', ' ') AS TIMESTAMP(6))", text)
        return sql("CASE WHEN REGEXP_LIKE({}, {}) THEN {} END", text, pattern, moment)

    @override
    def in_utc(self, timestamp: Sql) -> Sql:
        spelling = (
            "CASE WHEN TYPEOF({x}) LIKE '%with time zone'"
            " THEN CAST(AT_TIMEZONE({x}, 'UTC') AS TIMESTAMP(9))"
            " ELSE CAST({x} AS TIMESTAMP(9)) END"
        )
        return sql(spelling, x=timestamp)

    @override
    def weekday(self, x: Sql) -> Sql:
        return sql("DAY_OF_WEEK({})", x)

    @override
    def words(self, text: Sql, word_pattern: Sql) -> Sql:
        return sql("REGEXP_EXTRACT_ALL(REPLACE(LOWER({}), 'ς', 'σ'), {})", text, word_pattern)

    @override
    def spaced(self, text: Sql, pattern: Sql) -> Sql:
        return sql("REGEXP_REPLACE({}, {}, ' $1 ')", text, pattern)

    @override
    def each_word(self, words: Sql) -> Unnested:
        return Unnested(Sql("w.word"), sql("CROSS JOIN UNNEST({}) w (word)", words))

    @override
    def raise_error(self, message: Sql, varying: Sql) -> Sql:
        spelling = "CAST(FAIL({} || SUBSTR(CAST({} AS VARCHAR), 1, 0)) AS INTEGER)"
        return sql(spelling, message, varying)

    @override
    def packed_constants(self, columns: Mapping[str, Sequence[Constant]]) -> Sql:
        """Planning VALUES takes a second for every thousand rows or so."""
        lists = []
        for values in columns.values():
            type_name = Sql("VARCHAR" if isinstance(values[0], str) else "BIGINT")
            text = raw(self.quote_text(json.dumps(values, separators=(",", ":"))), LITERAL)
            lists.append(sql("CAST(JSON_PARSE({}) AS ARRAY({}))", text, type_name))
        return sql("SELECT * FROM UNNEST({}) v ({})", join(lists), join(map(Sql, columns)))

    @override
    def position(self, text: Sql, among: Sequence[str]) -> Sql:
        return sql("NULLIF(ARRAY_POSITION(ARRAY[{}], {}), 0)", self.literals(among), text)

    @override
    def element(self, numbers: Sequence[float], index: Sql) -> Sql:
        return sql("ARRAY[{}][{}]", self.literals(numbers), index)

    @override
    def catalog_entry(self, table: Table) -> Sql:
        if len(table.schema) < 2:
            return Sql("information_schema")
        return sql("{}.information_schema", self.identifier(table.schema[0]))


ENGINE = Engine(dialect=Trino(), driver="trino", extra="trino", executed_in_ci=True)
