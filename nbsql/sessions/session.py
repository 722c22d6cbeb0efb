"""One open connection: runs statements, describes tables and keeps transactions whole."""

import re
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from contextlib import (
    AbstractContextManager,
    ExitStack,
    contextmanager,
    nullcontext,
    suppress,
)
from typing import Any

from nbsql.data.columns import Column, Kind, Table, match_name
from nbsql.errors import DatabaseError, Error
from nbsql.query.dialect import Dialect
from nbsql.query.script import COUNT, Plan
from nbsql.query.sql import Sql, Statement
from nbsql.query.templates import quoted, statement, statements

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


class Stream:
    """A result that is being fetched. If the connection is needed, the rest waits in memory."""

    def __init__(self, batches: Generator[Sequence[Row], None, None]) -> None:
        self.batches = batches
        self.waiting: deque[Sequence[Row]] = deque()
        self.failure: BaseException | None = None

    def set_aside(self) -> None:
        try:
            self.waiting.extend(self.batches)
        except BaseException as failure:
            self.failure = failure  # or the stream's reader would take a part for the whole
            if not isinstance(failure, Error):
                raise

    def next_batch(self) -> Sequence[Row] | None:
        if self.waiting:
            return self.waiting.popleft()
        if self.failure:
            raise self.failure
        return next(self.batches, None)


class Session(ABC):
    """Threads may share one: they take turns, a transaction or a batch of rows at a time."""

    dialect: Dialect
    owned: bool  # nbsql opened the connection, and nobody else uses it
    cores = 1  # how many statements it takes to keep the engine busy
    failures: tuple[type[Exception], ...]  # what the driver raises

    def __init__(self) -> None:
        self.watchers: list[Watcher] = []
        self.depth = 0
        self.lock = threading.RLock()
        self.open_stream: Stream | None = None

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

    def settle(
        self, relation: Sql, table: Table | None, guessed: Sequence[Column], but_few_values: bool
    ) -> dict[str, Column]:
        """Columns whose kind was guessed, judged by all of their cells."""
        return {}

    def home(self, table: Table) -> Table:
        """An existing table, with its schema if a CREATE of the bare name would go elsewhere."""
        if table.schema or not self.dialect.search_path:
            return table
        rows = self.own(f"{self.dialect.name}_home", table=table)
        return Table((*rows[0], table.name)) if rows else table

    def locate(self, table: Table) -> Table | None:
        """The table or view that a name means when it is read, named so that it can be written."""
        name = match_name(table.name, list(self.tables(table.schema)))
        return self.home(table.renamed(name)) if name else None

    def reads(self, relation: Sql, table: Table) -> bool:
        """Whether these rows come from that table, for an engine whose catalog SQL cannot read."""
        raise NotImplementedError

    def column_names(self, table: Table) -> list[str]:
        return [column[0] for column in self.description(quoted(self.dialect, table))]

    def can_hold(self, table: Table, columns: Sequence[Column]) -> bool:
        """Whether the table has just these columns, of types that keep their values."""

        def family(column: Column) -> tuple[str, Kind]:
            # Several engines store a boolean as an integer.
            return column.name.lower(), "integer" if column.kind == "boolean" else column.kind

        present = self.columns(quoted(self.dialect, table), table)
        return sorted(map(family, present)) == sorted(map(family, columns))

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

    def batches(
        self, query: Statement, width: int, prepare: Callable[[], object] = lambda: None
    ) -> Iterator[Sequence[Row]]:
        """Stream a result. No other thread comes between `prepare` and the query's start."""
        stream = Stream(self.fetch(query, max(1, BATCH_CELLS // width)))
        try:
            with self.lock:
                prepare()
                batch = stream.next_batch()
                self.open_stream = stream
            while batch is not None:
                yield batch
                with self.lock:
                    batch = stream.next_batch()
        finally:
            self.end_stream(stream)

    def end_stream(self, stream: Stream) -> None:
        # The garbage collector may call this in any thread, so wait for the lock only if need be.
        if self.open_stream is stream:
            with self.lock:
                if self.open_stream is stream:
                    self.open_stream = None
                    stream.batches.close()

    def fetch(self, query: Statement, size: int) -> Generator[Sequence[Row], None, None]:
        with ExitStack() as stack:
            stack.enter_context(self.running(query))
            transaction = stack.enter_context(ExitStack())
            transaction.enter_context(self.unlocked_transaction(write=False))
            more = self.wait(self.stream, query.sql)
            if not self.owned:  # the caller may use their connection between two batches
                transaction.close()
            while batch := self.wait(more, size):
                yield batch

    def apply(self, plan: Plan) -> int | None:
        """Run a plan. Returns the number of rows that it wrote, if it counts them."""
        before, inside, after = plan.phases()
        counts: list[int] = []

        def run(steps: Sequence[Statement]) -> None:
            for step in steps:
                if step.stage == COUNT:
                    counts.append(int(self.rows(step)[0][0]))
                else:
                    self.run(step)

        with self.lock:
            try:
                run(before)
                with self.transaction(write=True) if inside else nullcontext():
                    run(inside)
                run(after)
            except BaseException:
                with suppress(Error):
                    self.run(*plan.cleanup)
                raise
        return counts[0] if counts else None

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[None]:
        """All that runs inside sees one snapshot, and is written whole or not at all."""
        with self.lock, self.unlocked_transaction(write):
            yield

    def set_stream_aside(self) -> None:
        stream, self.open_stream = self.open_stream, None
        if stream:
            stream.set_aside()

    @contextmanager
    def unlocked_transaction(self, write: bool) -> Iterator[None]:
        self.set_stream_aside()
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
