"""SQLite, through the standard library. Its columns have no firm types, so their cells decide."""

import json
import math
import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from nbsql.columns import Column, Kind, Table
from nbsql.db.session import JOINED, Ending, Session
from nbsql.db.type_names import kind_of
from nbsql.dialects.executed import LiveSQLite
from nbsql.templates import Sql
from nbsql.values import words_of

FEW_VALUES = 10  # numbers in text are left as categories up to here, since bins would be the same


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
        described = self.own("sqlite_columns", table=table) if table else []
        declared = {name: type_name for name, type_name, _ in described}
        imported = {type_name.upper() for type_name in declared.values()} == {"TEXT"}
        with self.transaction():
            return [self.column(relation, name, declared.get(name, ""), imported) for name in names]

    def column(self, relation: Sql, name: str, type_name: str, imported: bool) -> Column:
        declared = kind_of(type_name)
        (seen,) = self.own("sqlite_cells", relation=relation, name=name)
        cells, distinct, blobs, numbers, fractions, padded, dates, times, truths = seen
        kind: Kind = "text"
        if not cells:
            kind = declared if type_name else "text"
        elif blobs == cells or "JSON" in type_name.upper():
            kind = "other"
        elif declared == "boolean" and truths == cells:
            kind = "boolean"
        elif dates == cells and (declared != "text" or distinct > FEW_VALUES):
            kind = "timestamp" if times else "date"
        elif declared == "text":
            if (
                numbers == cells
                and not padded
                and distinct > FEW_VALUES
                and (imported or fractions)
            ):
                kind = "number" if fractions else "integer"
        elif numbers >= 0.9 * cells and not padded:
            kind = "number" if fractions or declared == "number" else "integer"
        return Column(name, kind, loose=(kind, declared) != ("text", "text"))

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
