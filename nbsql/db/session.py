"""One open connection: runs statements, describes tables and keeps transactions whole."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from contextlib import (
    AbstractContextManager,
    ExitStack,
    closing,
    contextmanager,
    nullcontext,
    suppress,
)
from pathlib import Path
from typing import Any

from nbsql.columns import Column, Table
from nbsql.dialects import Dialect
from nbsql.errors import DatabaseError, Error
from nbsql.script import Plan
from nbsql.templates import Sql, Statement, statement, statements

Row = tuple[Any, ...]
Watcher = Callable[["Session", Statement], AbstractContextManager[object]]
Ending = tuple[Callable[[], object], Callable[[], object]]  # how to commit, and how to undo

JOINED: Ending = (lambda: None), (lambda: None)  # the transaction is the caller's to end
BATCH_CELLS = 200_000
REFUSED_WRITE = r"read.?only|permission|denied|privilege|must be owner"


def results(jobs: Sequence[Future[Any]]) -> list[Any]:
    """Raises at the first failure. A wait with no timeout misses Ctrl-C once Polars is imported."""
    pending = set(jobs)
    while pending:
        done, pending = wait(pending, 0.1, FIRST_EXCEPTION)
        for job in done:
            job.result()
    return [job.result() for job in jobs]


class Session(ABC):
    dialect: Dialect
    owned: bool  # nbsql opened the connection, and nobody else uses it
    cores = 1  # how many statements it takes to keep the engine busy
    failures: tuple[type[Exception], ...]  # what the driver raises

    def __init__(self) -> None:
        self.watchers: list[Watcher] = []
        self.depth = 0
        self.unfinished: Callable[[], None] | None = None

    @abstractmethod
    def execute(self, sql: str) -> Any:
        """Run `sql`, and return a cursor."""

    @abstractmethod
    def columns(self, relation: Sql, table: Table | None) -> list[Column]: ...

    @abstractmethod
    def tables(self, schema: Sequence[str]) -> dict[str, bool]:
        """The names in a schema, each with whether it is a view."""

    @abstractmethod
    def primary_key(self, table: Table) -> list[str]: ...

    @abstractmethod
    def begin(self, write: bool) -> Ending:
        """Start a transaction, or join the caller's."""

    @abstractmethod
    def close(self) -> None: ...

    def stream(self, sql: str) -> Callable[[int], Sequence[Row]]:
        """Start a query, and return how to fetch so many more rows."""
        return self.execute(sql).fetchmany  # type: ignore[no-any-return]

    def wait(self, call: Callable[[Any], Any], argument: Any) -> Any:
        """Call the driver in such a way that Ctrl-C cancels its statement."""
        return call(argument)

    def progress(self) -> float | None:
        """The running statement's share done, where the engine tells."""
        return None

    def slices(self, table: Table) -> list[tuple[int, int]]:
        """Ranges of row ids that cover a table, where scoring them apart is faster."""
        return []

    def arrow(self, query: Statement) -> Any:
        """The result as an Arrow table, where the driver can make one itself."""
        return None

    def as_lines(self, query: Statement, names: Sequence[str]) -> Statement:
        """The query with each row as one text for `write_csv`, where the engine can do that."""
        return query

    def write_file(self, query: Statement, path: Path) -> bool:
        """Have the engine write the file, if it can."""
        return False

    def describe(self, failure: Exception) -> str:
        return str(failure)

    def description(self, relation: Sql) -> list[Any]:
        """The driver's account of a relation's columns."""
        probe = statement(self.dialect, "Columns", "db/no_rows", relation=relation)
        with self.transaction(), self.running(probe):
            result = self.execute(probe.sql)
            described = list(self.described(result))
            result.fetchall()
        return described

    def described(self, result: Any) -> Any:
        return result.description

    def own(self, template: str, **facts: Any) -> list[Row]:
        """Run one of this layer's own queries, from sql/db."""
        return self.rows(statement(self.dialect, "Catalog", f"db/{template}", **facts))

    def control(self, action: str, **facts: str) -> None:
        for each in statements(self.dialect, "db/transaction", action=action, **facts):
            with self.translating("Transaction"):
                self.execute(each.sql)

    def run(self, *steps: Statement) -> None:
        for step in steps:
            with self.transaction(write=True), self.running(step):
                self.wait(self.execute, step.sql)

    def rows(self, query: Statement) -> list[Row]:
        with self.transaction(), self.running(query):
            return list(self.wait(lambda sql: self.execute(sql).fetchall(), query.sql))

    def rows_of_all(self, queries: Sequence[Statement]) -> list[Row]:
        """The rows of several queries, from one snapshot."""
        with self.transaction():
            return [row for query in queries for row in self.rows(query)]

    def batches(self, query: Statement, width: int) -> Iterator[Sequence[Row]]:
        """Stream a result. If the session is needed meanwhile, the rest is set aside in memory."""
        stream, set_aside = self.fetch(query, max(1, BATCH_CELLS // width)), list[Sequence[Row]]()
        with closing(stream):
            for batch in stream:
                self.unfinished = lambda: set_aside.extend(stream)
                yield batch
        yield from set_aside

    def fetch(self, query: Statement, size: int) -> Generator[Sequence[Row], None, None]:
        with ExitStack() as stack:
            stack.enter_context(self.running(query))
            transaction = stack.enter_context(ExitStack())
            transaction.enter_context(self.transaction())
            more = self.wait(self.stream, query.sql)
            if not self.owned:  # the caller may use their connection between two batches
                transaction.close()
            while batch := self.wait(more, size):
                yield batch
                self.unfinished = None

    def apply(self, plan: Plan) -> None:
        before, inside, after = plan.phases()
        try:
            self.run(*before)
            with self.transaction(write=True) if inside else nullcontext():
                self.run(*inside)
            self.run(*after)
        except BaseException:
            with suppress(Error):
                self.run(*plan.cleanup)
            raise

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[None]:
        """All that runs inside sees one snapshot, and is written whole or not at all."""
        unfinished, self.unfinished = self.unfinished, None
        if unfinished:
            unfinished()
        if self.depth:
            yield
            return
        with self.translating("Transaction"):
            commit, undo = self.begin(write)
        self.depth += 1
        try:
            yield
            with self.translating("Commit"):
                commit()
        except BaseException:
            with suppress(Error, *self.failures):  # the first failure is the one to report
                undo()
            raise
        finally:
            self.depth -= 1

    @contextmanager
    def running(self, step: Statement) -> Iterator[None]:
        longest = self.dialect.longest_statement
        if longest and len(step.sql) > longest:
            raise Error(
                f"The {step.stage} statement is longer than the {longest:,} characters that"
                f" {self.dialect.name} takes. Keep the model in tables, or use fewer features."
            )
        with ExitStack() as stack, self.translating(step.stage):
            for watch in self.watchers:
                stack.enter_context(watch(self, step))
            yield

    @contextmanager
    def translating(self, stage: str) -> Iterator[None]:
        try:
            yield
        except self.failures as failure:
            message = self.describe(failure).strip()
            # The templates' own checks fail with a message between these marks.
            if checked := re.match(r".*?nbsql: ([^'\"\n]*?\.) #", message):
                raise Error(checked[1]) from None
            cause = " ".join(re.split(r"\n\s*(?:LINE \d|\n)", message)[0].split())[:500]
            if re.search(REFUSED_WRITE, cause, re.I) and stage in (
                "Tables",
                "Replace",
                "Transaction",
            ):
                cause += " To work without writing, keep the model in a file: --model NAME.json"
            raise DatabaseError(f"The database refused the {stage} step: {cause}") from None
