"""DuckDB, through its own driver."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from typing import Any

import duckdb

from nbsql.data.columns import Column, Table
from nbsql.data.type_names import column_of
from nbsql.engines import DIALECTS
from nbsql.query.sql import Sql, Statement
from nbsql.query.templates import statement
from nbsql.sessions.session import JOINED, Ending, Row, Session, results


class DuckSession(Session):
    dialect = DIALECTS["duckdb"]
    failures = (duckdb.Error,)

    def __init__(self, source: str | duckdb.DuckDBPyConnection, read_only: bool = False) -> None:
        super().__init__()
        self.owned, self.scratch = isinstance(source, str), source == ":memory:"
        if isinstance(source, str):
            with self.translating("Connect"):
                source = duckdb.connect(source, read_only=read_only)
            self.connection = source
            self.control("prepare_duckdb")
        self.connection = source

    def execute(self, sql: str) -> Any:
        return self.connection.execute(sql)

    def stream(self, sql: str) -> Callable[[int], Sequence[Row]]:
        if self.owned:
            return super().stream(sql)
        # A connection holds one result, which the caller's next statement would cut short.
        rows = self.connection.sql(sql).iter_rows()
        return lambda size: list(islice(rows, size))

    def wait(self, call: Callable[[Any], Any], argument: Any) -> Any:
        # The calling thread joins in DuckDB's work, and may then not see a signal for minutes.
        with ThreadPoolExecutor(1) as helper:
            try:
                return results([helper.submit(call, argument)])[0]
            except KeyboardInterrupt:
                self.connection.interrupt()
                raise

    def arrow(self, query: Statement) -> Any:
        with self.transaction(), self.running(query):
            return self.wait(lambda sql: self.connection.sql(sql).to_arrow_table(), query.sql)

    def columns(self, relation: Sql, table: Table | None) -> list[Column]:
        described = self.description(relation)
        return [column_of(name, str(type_name)) for name, type_name, *_ in described]

    def tables(self, schema: Sequence[str]) -> dict[str, bool]:
        return dict(self.own("duckdb_tables", schema=schema))

    def primary_key(self, table: Table) -> list[str]:
        return [row[0] for row in self.own("duckdb_key", table=table) if row[3] == "PRI"]

    def begin(self, write: bool) -> Ending:
        if self.scratch:  # a failure must not roll back the views of data files
            return JOINED
        # A failed BEGIN would abort the caller's transaction, so look before leaping.
        probe = statement(self.dialect, "Transaction", "db/duckdb_transaction").sql
        if self.execute(probe).fetchall() == self.execute(probe).fetchall():
            return JOINED
        self.connection.begin()
        return self.connection.commit, self.connection.rollback

    def progress(self) -> float | None:
        with suppress(duckdb.Error):
            percent = self.connection.query_progress()
            return percent / 100 if percent >= 0 else None
        return None

    def close(self) -> None:
        if self.owned:
            self.connection.close()
