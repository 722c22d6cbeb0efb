"""DuckDB, through its own driver."""

import json
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any, override

from nbsql.data.columns import Column, Table
from nbsql.data.type_names import column_of
from nbsql.query.dialect import Constant
from nbsql.query.facts import Client, ColumnType, Limits, Transactions, Tuning, Types
from nbsql.query.sql import LITERAL, MAY_BREAK, QUOTED, Sql, Statement, join, sql
from nbsql.query.templates import render
from nbsql.query.writing import WritingDialect
from nbsql.sessions.engine import Engine
from nbsql.sessions.session import JOINED, Ending, Session
from nbsql.sessions.streams import Row, results

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


class DuckDB(WritingDialect):
    name = "duckdb"
    types = Types(key='VARCHAR COLLATE "binary"')
    limits = Limits(name_bytes=10_000, columns=4000, rows_per_insert=1_000_000)
    tuning = Tuning(
        longest_list=20_000,
        rows_per_cell=300,
        sorts_samples=True,
        streams_windows=True,
        stages_counts=True,
        refills_in_one_step=True,
    )
    transactions = Transactions(tables=True)
    client = Client(
        command="duckdb -bail DATABASE < SCRIPT", carries_on=True, unfit_for_names=r"\r"
    )

    can_materialize = True
    row_id = Sql("rowid + 1")
    random = Sql("RANDOM()")
    has_search_path = True
    temporary_schema = ("temp", "main")
    catalog = "duckdb"

    @override
    def exact_string(self, text: Sql) -> Sql:
        return sql('{} COLLATE "binary"', text)

    @override
    def exact_constant(self, text: Sql) -> Sql:
        return self.exact_string(text)

    @override
    def trim_spaces(self, text: Sql) -> Sql:
        return sql("RTRIM({}, ' ')", text)

    @override
    def decimal_text(self, x: Sql) -> Sql:
        return super().decimal_text(self.to_text(x))

    @override
    def timestamp_seconds(self, x: Sql) -> Sql:
        return sql("EPOCH({})", x)

    date_seconds = duration_seconds = time_seconds = timestamp_seconds

    @override
    def float32_decimal(self, x: Sql) -> Sql:
        return self.to_text(x)

    @override
    def parse_timestamp(self, text: Sql, pattern: Sql) -> Sql:
        spelling = "CASE WHEN REGEXP_MATCHES({0}, {1}) THEN TRY_CAST({0} AS TIMESTAMP) END"
        return sql(spelling, text, pattern)

    @override
    def is_finite(self, date: Sql) -> Sql:
        return sql("ISFINITE({})", date)

    @override
    def in_utc(self, timestamp: Sql) -> Sql:
        return sql("MAKE_TIMESTAMP(EPOCH_US({}))", timestamp)

    @override
    def weekday(self, x: Sql) -> Sql:
        return sql("EXTRACT(ISODOW FROM {})", x)

    @override
    def words(self, text: Sql, word_pattern: Sql) -> Sql:
        return sql("REGEXP_EXTRACT_ALL(REPLACE(LOWER({}), 'ς', 'σ'), {})", text, word_pattern)

    @override
    def spaced(self, text: Sql, pattern: Sql) -> Sql:
        return sql(r"REGEXP_REPLACE({}, {}, ' \1 ', 'g')", text, pattern)

    @override
    def distinct_words(self, words: Sql) -> Sql:
        return sql("LIST_DISTINCT({})", words)

    @override
    def exp(self, x: Sql) -> Sql:
        return sql("EXP({})", x)

    @override
    def raise_error(self, message: Sql, varying: Sql) -> Sql:
        return sql("CAST(ERROR({}) AS INTEGER)", message)

    @override
    def sample_blocks(self, percent: float) -> Sql:
        return Sql(f"TABLESAMPLE {percent:.6f} PERCENT (SYSTEM)")

    @override
    def unnest(self, items: Sequence[Sql]) -> Sql:
        return sql("UNNEST([{}])", join(items))

    @override
    def unnest_constants(self, values: Sequence[Constant], type: ColumnType) -> Sql:
        type_name = Sql({"integer": "BIGINT", "double": "DOUBLE"}.get(type, "VARCHAR"))
        return sql("""UNNEST(FROM_JSON({}, '["{}"]'))""", json_list(values), type_name)

    @override
    def position(self, text: Sql, among: Sequence[str]) -> Sql:
        return sql("LIST_POSITION([{}], {})", self.literals(among), text)

    @override
    def element(self, numbers: Sequence[float], index: Sql) -> Sql:
        return sql("CAST({} AS DOUBLE[])[{}]", json_list(numbers), index)

    @override
    def element_or_zero(self, numbers: Sequence[float], index: Sql) -> Sql:
        """LEAST skips a NULL, and unlike COALESCE it works on a column's dictionary."""
        return self.element([*numbers, 0.0], sql("LEAST({}, {})", index, len(numbers) + 1))

    @override
    def take_turn(self, table: Table) -> list[Sql]:
        """There are no locks, but of two transactions that create one name the second fails."""
        turn = table.renamed(f"{table.name}_nbsql_turn")
        return [self.create_table(turn, Sql("(turn INTEGER)")), self.drop_table(turn)]

    @override
    def lock_model(self, info: Table) -> Sql | None:
        return None

    @override
    def catalog_entry(self, table: Table) -> Sql:
        in_schema = render(self, "engines/duckdb/in_schema", schema=table.schema)
        return render(self, "engines/duckdb/named", name=table.name, in_schema=in_schema)


def json_list(values: Sequence[Constant]) -> Sql:
    """One literal, which is far quicker to parse than one for each value."""
    text = json.dumps(values, ensure_ascii=False, separators=("," + MAY_BREAK, ":"))
    # JSON leaves DEL bare, and dbt would take some braces for its own.
    text = text.replace("\x7f", "\\u007f").replace("{", "\\u007b").replace("'", "''")
    return Sql(f"{QUOTED}{LITERAL}'{text}'{QUOTED}")


ENGINE = Engine(dialect=DuckDB(), executed_in_ci=True)


class DuckSession(Session):
    dialect = ENGINE.dialect

    def __init__(self, source: str | DuckDBPyConnection, read_only: bool = False) -> None:
        import duckdb

        super().__init__()
        self.failures = (duckdb.Error,)
        self.owned = isinstance(source, str)
        self.in_memory = source == ":memory:"
        if not isinstance(source, str):
            self.connection = source
            return
        with self.translating("Connect"):
            self.connection = duckdb.connect(source, read_only=read_only)
        self.control("SET enable_progress_bar = true", "SET enable_progress_bar_print = false")

    @override
    def execute(self, sql: str) -> Any:
        return self.connection.execute(sql)

    @override
    def stream(self, sql: str) -> Callable[[int], Sequence[Row]]:
        if self.owned:
            return super().stream(sql)
        # A connection holds one result, which the caller's next statement would cut short.
        rows = self.connection.sql(sql).iter_rows()
        return lambda size: list(islice(rows, size))

    @override
    def wait(self, call: Callable[[Any], Any], argument: Any) -> Any:
        # The calling thread joins in DuckDB's work, and may then not see a signal for minutes.
        with ThreadPoolExecutor(1) as helper:
            try:
                return results([helper.submit(call, argument)])[0]
            except KeyboardInterrupt:
                self.connection.interrupt()
                raise

    @override
    def arrow(self, query: Statement) -> Any:
        with self.transaction(), self.running(query):
            return self.wait(lambda sql: self.connection.sql(sql).to_arrow_table(), query.sql)

    @override
    def allows_temporary_tables(self) -> bool:
        return True

    @override
    def lend(self, name: str, columns: Mapping[str, Any]) -> bool:
        import pyarrow

        with self.translating("Weights"):
            self.connection.register(name, pyarrow.table(columns))
        return True

    @override
    def take_back(self, name: str) -> None:
        with self.translating("Weights"):
            self.connection.unregister(name)

    @override
    def columns(self, relation: Sql, table: Table | None) -> list[Column]:
        return [column_of(each.name, str(each.type)) for each in self.description(relation)]

    @override
    def tables(self, schema: Sequence[str]) -> dict[str, bool]:
        in_schema = render(self.dialect, "engines/duckdb/in_schema", schema=schema)
        return dict(self.ask("duckdb/tables", in_schema=in_schema))

    @override
    def schema_elsewhere(self, table: Table) -> Row | None:
        found = self.ask("duckdb/elsewhere", entry=ENGINE.dialect.catalog_entry(table))
        return found[0] if found else None

    @override
    def primary_key(self, table: Table) -> list[str]:
        described = self.ask("duckdb/columns", table=table)
        return [name for name, _, _, key, *_ in described if key == "PRI"]

    @override
    def begin(self, write: bool) -> Ending:
        if self.in_memory:  # a failure must not roll back the views of data files
            return JOINED
        # A failed BEGIN would abort the caller's transaction, so look before leaping.
        if self.transaction_id() == self.transaction_id():
            return JOINED
        self.connection.begin()
        return Ending(self.connection.commit, self.connection.rollback)

    def transaction_id(self) -> object:
        return self.execute("SELECT TXID_CURRENT()").fetchall()

    @override
    def progress(self) -> float | None:
        with suppress(*self.failures):
            percent = self.connection.query_progress()
            return percent / 100 if percent >= 0 else None
        return None

    @override
    def close(self) -> None:
        if self.owned:
            self.connection.close()
