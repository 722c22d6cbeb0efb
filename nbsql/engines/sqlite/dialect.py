"""SQLite's spellings and limits."""

from collections.abc import Sequence
from typing import override

from nbsql.data.columns import Table
from nbsql.query.dialect import Unnested
from nbsql.query.facts import Client, ConstantsStyle, Limits, Transactions, Tuning, Types
from nbsql.query.sql import Sql, join, sql
from nbsql.query.writing import WritingDialect, in_calls


class SQLite(WritingDialect):
    name = "sqlite"
    types = Types(
        double="REAL",
        bigint="INTEGER",
        key="TEXT",
        long_text="TEXT",
        true="1",
        false="0",
        has_boolean=False,
    )
    limits = Limits(name_bytes=10_000, columns=2000)
    tuning = Tuning(longest_case=10, refills_in_one_step=True)
    transactions = Transactions(
        tables=True, begin="BEGIN IMMEDIATE", survive_errors=True, or_rollback=" OR ROLLBACK"
    )
    client = Client(
        command="sqlite3 -bail DATABASE < SCRIPT", carries_on=True, unfit_for_names=r"\r"
    )

    constants_style: ConstantsStyle = "union of nested values"
    barrier = Sql("LIMIT -1 OFFSET 0")
    can_materialize = True
    row_id = Sql("rowid")
    random = Sql("(RANDOM() / 1.8446744073709552e19 + 0.5)")
    has_search_path = True
    temporary_schema = ("temp",)
    catalog = "sqlite"
    current_schema = Sql("'main'")

    @override
    def quote_character(self, character: str) -> Sql:
        return sql("CHAR({})", ord(character))

    @override
    def to_text(self, x: Sql) -> Sql:
        return sql("CAST({} AS TEXT)", x)

    @override
    def exact_string(self, text: Sql) -> Sql:
        return sql("{} COLLATE BINARY", text)

    @override
    def exact_text(self, x: Sql) -> Sql:
        return self.exact_string(x)

    @override
    def exact_id(self, x: Sql) -> Sql:
        """Without the cast, a column of numbers would take the text 007 for 7."""
        return self.exact_string(self.to_text(x))

    @override
    def trim_spaces(self, text: Sql) -> Sql:
        return sql("RTRIM({}, ' ')", text)

    @override
    def trim_zeros(self, text: Sql) -> Sql:
        return sql("RTRIM({}, '0')", text)

    @override
    def decimal_text(self, x: Sql) -> Sql:
        spelling = "CASE WHEN ABS({x}) < 1e-4 THEN PRINTF('%.18f', {x}) ELSE CAST({x} AS TEXT) END"
        return sql(spelling, x=x)

    @override
    def full_float_text(self, x: Sql) -> Sql:
        return sql("PRINTF('%!.17g', {})", x)

    @override
    def date_text(self, x: Sql) -> Sql:
        return sql("DATE({})", x)

    @override
    def to_date(self, text: Sql) -> Sql:
        return text

    @override
    def timestamp_seconds(self, x: Sql) -> Sql:
        return sql("ROUND((JULIANDAY({}) - 2440587.5) * 86400, 3)", x)

    date_seconds = timestamp_seconds

    @override
    def time_seconds(self, x: Sql) -> Sql:
        return sql(
            "CASE WHEN {x} GLOB '[0-9][0-9]:[0-9][0-9]*'"
            " THEN ROUND((JULIANDAY({x}) - JULIANDAY('00:00')) * 86400, 3) END",
            x=x,
        )

    @override
    def parse_number(self, text: Sql) -> Sql:
        return sql("CASE WHEN {} THEN {} END", self.is_number(text), self.to_double(text))

    @override
    def parse_timestamp(self, text: Sql, pattern: Sql) -> Sql:
        """There are no regular expressions, but JULIANDAY checks the rest."""
        spelling = "CASE WHEN {0} GLOB '[0-9][0-9][0-9][0-9]-[01][0-9]-[0-3]*' THEN {0} END"
        return sql(spelling, text)

    @override
    def stored_type(self, x: Sql) -> Sql:
        return sql("TYPEOF({})", x)

    @override
    def is_number(self, x: Sql) -> Sql:
        return sql("CAST({x} AS NUMERIC) = {x}", x=x)

    @override
    def midnight(self, date: Sql) -> Sql:
        return date

    @override
    def month(self, x: Sql) -> Sql:
        return date_part(Sql("'%m'"), x)

    @override
    def weekday(self, x: Sql) -> Sql:
        return sql("(({} + 6) % 7 + 1)", date_part(Sql("'%w'"), x))

    @override
    def hour(self, x: Sql) -> Sql:
        return date_part(Sql("'%H'"), x)

    @override
    def exp(self, x: Sql) -> Sql:
        return sql("EXP({})", x)

    @override
    def greatest(self, items: Sequence[Sql]) -> Sql:
        return in_calls(Sql("MAX"), items)

    @override
    def least(self, items: Sequence[Sql]) -> Sql:
        return in_calls(Sql("MIN"), items)

    @override
    def raise_error(self, message: Sql, varying: Sql) -> Sql:
        return sql("JSON_EXTRACT('0', {} || SUBSTR({}, 1, 0))", message, varying)

    @override
    def one_key(self, keys: Sequence[Sql]) -> Sql:
        return sql("JSON_ARRAY({})", join(keys))

    @override
    def sortable_text(self, x: Sql) -> Sql:
        return sql("CAST({} AS TEXT) COLLATE RTRIM", x)

    @override
    def catalog_entry(self, table: Table) -> Sql:
        schema = table.schema[-1] if table.schema else "main"
        return sql("{}.sqlite_master", self.identifier(schema))

    @override
    def create_view(self, view: Table, query: Sql, replacing: bool) -> list[Sql]:
        create = super().create_view(view, query, replacing=False)
        drop = sql("DROP VIEW IF EXISTS {}", self.identifier(view))
        return [drop, *create] if replacing else create

    @override
    def lock_model(self, info: Table) -> Sql | None:
        return None


class LiveSQLite(SQLite):
    """SQLite on a connection of ours, which has functions to split words."""

    @override
    def words(self, text: Sql, word_pattern: Sql) -> Sql:
        return sql("NBSQL_WORDS({})", text)

    @override
    def spaced(self, text: Sql, pattern: Sql) -> Sql:
        return sql("NBSQL_SPACED({})", text)

    @override
    def distinct_words(self, words: Sql) -> Sql:
        return sql("NBSQL_DISTINCT({})", words)

    @override
    def each_word(self, words: Sql) -> Unnested:
        return Unnested(Sql("w.value"), sql("CROSS JOIN JSON_EACH({}) w", words))


def date_part(format: Sql, x: Sql) -> Sql:
    """STRFTIME sees to zones, but would round the last instant of a day into the next."""
    return sql("CAST(STRFTIME({}, REPLACE({}, ':59.999', ':59.000')) AS INTEGER)", format, x)
