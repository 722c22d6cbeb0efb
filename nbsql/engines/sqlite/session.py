"""SQLite, through the standard library. Its columns have no firm types, so their cells decide."""

import json
import math
import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from nbsql.data.columns import Column, Table
from nbsql.data.type_names import kind_of
from nbsql.data.values import spaced, words_of
from nbsql.engines.executed import LiveSQLite
from nbsql.engines.sqlite.kinds import Cells
from nbsql.query.sql import Sql
from nbsql.sessions.session import JOINED, Ending, Session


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
        self.release, self.joined = release, joined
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
            "nbsql_words": lambda text, _: json.dumps(words_of(str(text or ""))),
            "nbsql_spaced": lambda text: spaced(str(text or "")),
            "nbsql_distinct": lambda words: json.dumps(list(set(json.loads(words)))),
        }
        built_in = {name for (name,) in self.own("sqlite_functions")}
        # The math functions are a build option.
        for name, function in ("ln", math.log), ("exp", math.exp), ("floor", math.floor):
            functions[name] = lambda x, function=function: None if x is None else function(x)
        for name in functions.keys() - built_in:
            self.connection.create_function(name, -1, functions[name], deterministic=True)

    def execute(self, sql: str) -> Any:
        cursor = self.connection.cursor()
        cursor.row_factory = None
        return cursor.execute(sql)

    def stop(self) -> None:
        """From another thread, end the statement that is running or is about to."""
        self.stopped = True

    def describe(self, failure: Exception) -> str:
        if getattr(failure, "sqlite_errorcode", None) == sqlite3.SQLITE_INTERRUPT:
            raise KeyboardInterrupt from None
        return str(failure)

    def columns(self, relation: Sql, table: Table | None) -> list[Column]:
        names = [column[0] for column in self.description(relation)]
        with self.transaction():
            cells = Cells(self, relation, table)
            return [cells.guess(name) for name in names]

    def settle(
        self, relation: Sql, table: Table | None, guessed: Sequence[Column], but_few_values: bool
    ) -> dict[str, Column]:
        with self.transaction():
            return Cells(self, relation, table).settle(guessed, but_few_values)

    def tables(self, schema: Sequence[str]) -> dict[str, bool]:
        return dict(self.own("sqlite_tables", schema=schema))

    def can_hold(self, table: Table, columns: Sequence[Column]) -> bool:
        """Any column takes any value, but one of numbers would turn the text 007 into 7."""
        declared = {row[0].lower(): row[1] for row in self.own("sqlite_columns", table=table)}
        if declared.keys() != {column.name.lower() for column in columns}:
            return False
        texts = [each.name.lower() for each in columns if each.kind == "text" and not each.loose]
        return all(not declared[name] or kind_of(declared[name]) == "text" for name in texts)

    def primary_key(self, table: Table) -> list[str]:
        return [name for name, _, key in self.own("sqlite_columns", table=table) if key]

    def begin(self, write: bool) -> Ending:
        if write and self.joined() and not self.connection.in_transaction:
            self.control("write")
        if self.connection.in_transaction:
            if not write:
                return JOINED
            self.control("savepoint")
            return (lambda: self.control("release")), (lambda: self.control("undo"))
        self.control("write" if write else "read")
        return (lambda: self.control("commit")), (lambda: self.control("rollback"))

    def close(self) -> None:
        self.release()
