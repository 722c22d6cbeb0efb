"""One open connection: runs statements, describes tables and keeps transactions whole."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from typing import Any, NamedTuple

from nbsql.data.columns import Column, Kind, Table, match_name
from nbsql.errors import Error
from nbsql.query.dialect import Dialect
from nbsql.query.plan import COUNT, Plan, Written
from nbsql.query.sql import Sql, Statement
from nbsql.query.templates import statement
from nbsql.sessions.failures import error_for
from nbsql.sessions.streams import Row, Stream

Watcher = Callable[["Session", Statement], AbstractContextManager[object]]

BATCH_CELLS = 200_000


class Ending(NamedTuple):
    """The two ways to end a transaction."""

    commit: Callable[[], object]
    undo: Callable[[], object]


JOINED = Ending(commit=lambda: None, undo=lambda: None)  # the transaction is the caller's to end


class Described(NamedTuple):
    """A driver's account of a column."""

    name: str
    type: Any
    precision: int | None
    scale: int | None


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

    def schema_elsewhere(self, table: Table) -> Row | None:
        """Where a bare name is found, if a CREATE of that name would go to another schema."""
        return None

    def where_created(self, table: Table) -> Table:
        """Named so that a query finds it only where CREATE would put it. This asks nothing."""
        return table

    def locate(self, table: Table) -> Table | None:
        """The table or view that a name means when it is read, named so that it can be written."""
        name = match_name(table.name, list(self.tables(table.schema)))
        if name is None:
            return None
        found = table.renamed(name)
        schema = None if table.schema else self.schema_elsewhere(found)
        return Table((*schema, name)) if schema else found

    def reads(self, relation: Sql, table: Table) -> bool:
        """Whether these rows are known to come from that table, where no catalog query can say."""
        return False

    def column_names(self, table: Table) -> list[str]:
        return [column.name for column in self.description(self.dialect.identifier(table))]

    def can_hold(self, table: Table, columns: Sequence[Column]) -> bool:
        """Whether the table has just these columns, of types that keep their values."""
        names = sorted(name.lower() for name in self.column_names(table))
        has_these = names == sorted(column.name.lower() for column in columns)
        return has_these and not self.misfits(table, columns)

    def misfits(self, table: Table, columns: Sequence[Column]) -> list[Column]:
        """Those that the table has, but of a type that would not keep their values."""

        def family(column: Column) -> Kind:
            is_integer = column.kind == "boolean" and not self.dialect.types.has_boolean
            return "integer" if is_integer else column.kind

        present = self.columns(self.dialect.identifier(table), table)
        families = {column.name.lower(): family(column) for column in present}
        return [
            column
            for column in columns
            if families.get(column.name.lower()) not in (None, family(column))
        ]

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

    def allows_temporary_tables(self) -> bool:
        """Asked beforehand, since a refusal could end the transaction."""
        return False

    def lend(self, name: str, columns: Mapping[str, Any]) -> bool:
        """Lets queries read these arrays as a table of that name, where the driver can do so."""
        return False

    def take_back(self, name: str) -> None:  # noqa: B027
        """What was lent."""

    def complaint(self, failure: Exception) -> str:
        return str(failure)

    def description(self, relation: Sql) -> list[Described]:
        probe = statement(self.dialect, "Columns", "engines/no_rows", relation=relation)
        with self.transaction(), self.running(probe):
            result = self.execute(probe.sql)
            columns = list(self.cursor_of(result).description)
            result.fetchall()
        return [Described(column[0], column[1], column[4], column[5]) for column in columns]

    def cursor_of(self, result: Any) -> Any:
        return result

    def ask(self, template: str, **pieces: object) -> list[Row]:
        """Run a query of sql/engines."""
        return self.rows(statement(self.dialect, "Catalog", f"engines/{template}", **pieces))

    def control(self, *statements: str) -> None:
        """Run statements that start, end or set up a transaction."""
        for each in statements:
            with self.translating("Transaction"):
                self.execute(each)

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

    def fetch(self, query: Statement, size: int) -> Generator[Sequence[Row]]:
        with ExitStack() as stack:
            stack.enter_context(self.running(query))
            transaction = stack.enter_context(ExitStack())
            transaction.enter_context(self.unlocked_transaction(write=False))
            more = self.wait(self.stream, query.sql)
            if not self.owned:  # the caller may use their connection between two batches
                transaction.close()
            while batch := self.wait(more, size):
                yield batch

    def apply(self, plan: Plan) -> Written | None:
        """Run a plan. Returns how many rows it wrote, if it counts them."""
        before, inside, after = plan.phases()
        counts: list[Written] = []

        def run(steps: Sequence[Statement]) -> None:
            for step in steps:
                if step.stage == COUNT:
                    [numbers] = self.rows(step)
                    counts.append(Written(*map(int, numbers)))
                else:
                    self.run(step)

        with self.lock:
            try:
                run(before)
                with self.transaction(write=True) if inside else nullcontext():
                    run(inside)
                run(after)
            except BaseException:
                for step in plan.cleanup:
                    with suppress(Error):
                        self.run(step)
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
            ending = self.begin(write)
        self.depth += 1
        try:
            yield
            with self.translating("Commit"):
                ending.commit()
        except BaseException:
            with suppress(Error, *self.failures):  # the first failure is the one to report
                ending.undo()
            raise
        finally:
            self.depth -= 1

    @contextmanager
    def running(self, step: Statement) -> Iterator[None]:
        longest = self.dialect.limits.statement_length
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
            raise error_for(stage, self.complaint(failure)) from None
