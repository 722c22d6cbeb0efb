"""SQLite, through the standard library. Its columns have no firm types, so their cells decide."""

import json
import math
import sqlite3
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, override

from nbsql.data.columns import Column, Table
from nbsql.data.type_names import kind_of
from nbsql.data.values import spaced, words_of
from nbsql.engines.sqlite.dialect import LiveSQLite
from nbsql.engines.sqlite.kinds import CellCensus
from nbsql.query.sql import Sql
from nbsql.sessions.session import JOINED, Ending, Session
from nbsql.sessions.streams import Row


class SQLiteSession(Session):
    dialect = LiveSQLite()
    failures = (sqlite3.Error,)
    stopped = False

    def __init__(
        self,
        source: Path | sqlite3.Connection | None,
        read_only: bool = False,
        release: Callable[[], object] = lambda: None,
        joined: Callable[[], bool] = lambda: False,
    ) -> None:
        """`joined` says if the caller is in a transaction that SQLite has not heard of yet."""
        super().__init__()
        self.release = release
        self.joined = joined
        self.owned = not isinstance(source, sqlite3.Connection)
        if not isinstance(source, sqlite3.Connection):
            mode = "ro" if read_only else "rw"
            uri = f"{source.resolve().as_uri()}?mode={mode}" if source else ":memory:"
            with self.translating("Connect"):
                source = sqlite3.connect(
                    uri, uri=True, isolation_level=None, check_same_thread=False
                )
            self.release = source.close
            # Python sees Ctrl-C only while it runs, so give it a turn during long statements.
            source.set_progress_handler(lambda: self.stopped, 200_000)
        self.connection = source
        with self.translating("Connect"):
            self.add_functions()

    def add_functions(self) -> None:
        functions: dict[str, Callable[..., Any]] = {
            "nbsql_words": lambda text: json.dumps(words_of(str(text or ""))),
            "nbsql_spaced": lambda text: spaced(str(text or "")),
            "nbsql_distinct": lambda words: json.dumps(list(set(json.loads(words)))),
        }
        built_in = {name for (name,) in self.ask("sqlite/functions")}
        # The math functions are a build option.
        for name, function in ("ln", math.log), ("exp", math.exp), ("floor", math.floor):
            functions[name] = lambda x, function=function: None if x is None else function(x)
        for name in functions.keys() - built_in:
            self.connection.create_function(name, -1, functions[name], deterministic=True)

    @override
    def execute(self, sql: str) -> Any:
        cursor = self.connection.cursor()
        cursor.row_factory = None
        return cursor.execute(sql)

    def stop(self) -> None:
        """From another thread, end the statement that is running or is about to."""
        self.stopped = True

    @override
    def complaint(self, failure: Exception) -> str:
        if getattr(failure, "sqlite_errorcode", None) == sqlite3.SQLITE_INTERRUPT:
            raise KeyboardInterrupt from None
        return str(failure)

    @override
    def columns(self, relation: Sql, table: Table | None) -> list[Column]:
        names = [column[0] for column in self.description(relation)]
        with self.transaction():
            cells = CellCensus(self, relation, table)
            return [cells.guess(name) for name in names]

    @override
    def settle(
        self, relation: Sql, table: Table | None, guessed: Sequence[Column], but_few_values: bool
    ) -> dict[str, Column]:
        with self.transaction():
            return CellCensus(self, relation, table).settle(guessed, but_few_values)

    @override
    def allows_temporary_tables(self) -> bool:
        [(is_query_only,)] = self.ask("sqlite/query_only")
        return not (is_query_only or self.has_open_cursor())

    def has_open_cursor(self) -> bool:
        """While the caller reads from one, SQLite neither drops a table nor replaces a function."""
        try:
            for _ in range(2):
                self.connection.create_function("nbsql_probe", 0, lambda: None)
        except sqlite3.OperationalError:
            return True
        return False

    @override
    def tables(self, schema: Sequence[str]) -> dict[str, bool]:
        return dict(self.ask("sqlite/tables", schema=schema))

    @override
    def schema_elsewhere(self, table: Table) -> Row | None:
        found = self.ask("sqlite/elsewhere", name=table.name)
        return found[0] if found else None

    @override
    def misfits(self, table: Table, columns: Sequence[Column]) -> list[Column]:
        """Any column takes any value, but one of numbers would turn the text 007 into 7."""
        declared = self.ask("sqlite/columns", table=table)
        not_text = {name.lower() for name, type, _ in declared if type and kind_of(type) != "text"}
        texts = [column for column in columns if column.kind == "text" and not column.loose]
        return [column for column in texts if column.name.lower() in not_text]

    @override
    def primary_key(self, table: Table) -> list[str]:
        return [name for name, _, key in self.ask("sqlite/columns", table=table) if key]

    @override
    def begin(self, write: bool) -> Ending:
        begin = self.dialect.transactions.begin if write else "BEGIN"
        if write and self.joined() and not self.connection.in_transaction:
            self.control(begin)
        if not self.connection.in_transaction:
            self.control(begin)
            return Ending(partial(self.control, "COMMIT"), partial(self.control, "ROLLBACK"))
        if not write:
            return JOINED
        self.control("SAVEPOINT nbsql")
        return Ending(
            commit=partial(self.control, "RELEASE nbsql"),
            undo=partial(self.control, "ROLLBACK TO nbsql", "RELEASE nbsql"),
        )

    @override
    def close(self) -> None:
        self.release()
