"""A SQLite file that nbsql opened. A statement runs on one core, so helpers share long work.

A helper is one more connection, which only reads the file, in a thread of its own.
"""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import override

from nbsql.data.columns import Table
from nbsql.engines.sqlite.session import SQLiteSession
from nbsql.errors import DatabaseError
from nbsql.query.plan import Plan, Written
from nbsql.query.sql import Statement, unmarked
from nbsql.sessions.session import Ending
from nbsql.sessions.streams import Row, results

MOST_HELPERS = 8  # each one's slice is attached, and SQLite attaches ten files at most
LEAST_SLICE = 10_000  # rows
LEAST_ROW_ID, GREATEST_ROW_ID = -(2**63), 2**63 - 1


class SQLiteFile(SQLiteSession):
    def __init__(self, path: Path, read_only: bool) -> None:
        # Inside a transaction, only another connection can tell that someone has committed.
        self.witness = SQLiteSession(path, read_only)
        self.version: list[Row] = []
        super().__init__(path, read_only)
        self.path = path.resolve()
        self.identity = path.stat()
        self.cores = min(os.cpu_count() or 1, MOST_HELPERS)
        self.control(f"PRAGMA threads = {self.cores}")

    @override
    def begin(self, write: bool) -> Ending:
        self.version = self.witness.ask("sqlite/version")
        return super().begin(write)

    @override
    def close(self) -> None:
        self.witness.close()
        super().close()

    def is_in_place(self) -> bool:
        """Whether the path still leads to the file that was opened."""
        return self.path.exists() and os.path.samestat(self.identity, self.path.stat())

    def helpers(self, count: int, stack: ExitStack) -> list[SQLiteSession]:
        return [
            stack.enter_context(closing(SQLiteSession(self.path, read_only=True)))
            for _ in range(count)
        ]

    @override
    def rows_of_all(self, queries: Sequence[Statement]) -> list[Row]:
        with self.transaction(), ExitStack() as stack:
            if len(queries) > 1 and (helpers := self.in_step(len(queries), stack)):
                return self.share(helpers, queries)
            return super().rows_of_all(queries)

    def in_step(self, count: int, stack: ExitStack) -> list[SQLiteSession]:
        """Helpers that see what this transaction sees, or none if a writer has come between."""
        with suppress(DatabaseError):
            helpers = self.helpers(count if self.is_in_place() else 0, stack)
            for helper in helpers:
                helper.control("BEGIN")
                helper.ask("sqlite/version")  # the first read takes the snapshot
            if self.witness.ask("sqlite/version") == self.version:
                return helpers
        return []

    def share(self, helpers: Sequence[SQLiteSession], steps: Sequence[Statement]) -> list[Row]:
        with ExitStack() as stack:
            for step in steps:
                stack.enter_context(self.running(step))
            threads = stack.enter_context(ThreadPoolExecutor(len(helpers)))
            for helper in helpers:
                stack.callback(helper.stop)  # after Ctrl-C, or another helper's failure
            jobs = [
                threads.submit(fetch_all, helper, step)
                for helper, step in zip(helpers, steps, strict=True)
            ]
            return [row for rows in results(jobs) for row in rows]

    @override
    def slices(self, table: Table) -> list[tuple[int, int]]:
        try:
            [(least, greatest)] = self.ask("sqlite/row_ids", table=table)
        except DatabaseError:  # a table WITHOUT ROWID
            return []
        count = min(self.cores, (greatest - least) // LEAST_SLICE)
        if count < 2 or not (self.is_in_place() and os.access(self.path.parent, os.W_OK)):
            return []
        # The outer slices are open, for rows that come before the work starts.
        cuts = [least + (greatest - least) * number // count for number in range(1, count)]
        firsts = [LEAST_ROW_ID, *(cut + 1 for cut in cuts)]
        return list(zip(firsts, [*cuts, GREATEST_ROW_ID], strict=True))

    @override
    def apply(self, plan: Plan) -> Written | None:
        if not plan.slices:
            return super().apply(plan)
        # The write lock keeps the rows still, so every helper sees the same ones.
        with self.lock, ExitStack() as afterwards, self.transaction(write=True):
            folder = TemporaryDirectory(prefix=".nbsql-", dir=self.path.parent)
            afterwards.callback(folder.cleanup)
            with ExitStack() as stack:
                helpers = self.helpers(len(plan.slices), stack)
                for helper, table in zip(helpers, plan.slices, strict=True):
                    name = table.schema[0]
                    for session in helper, self:
                        attach(session, name, Path(folder.name, name))
                    afterwards.callback(self.control, f"DETACH {name}")
                with suppress(OSError):  # once nameless, not even a kill leaves the files behind
                    folder.cleanup()
                self.share(helpers, list(plan.slices.values()))
            return super().apply(plan)


def attach(session: SQLiteSession, name: str, path: Path) -> None:
    file = unmarked(session.dialect.literal(str(path)))
    session.control(f"ATTACH {file} AS {name}", f"PRAGMA {name}.journal_mode = OFF")


def fetch_all(helper: SQLiteSession, step: Statement) -> list[Row]:
    return list(helper.execute(step.sql).fetchall())
