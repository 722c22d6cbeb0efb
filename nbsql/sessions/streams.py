"""Results that arrive a batch at a time, or from other threads."""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from dataclasses import dataclass
from itertools import islice
from typing import Any

from nbsql.errors import Error

Row = tuple[Any, ...]


def results(jobs: Sequence[Future[Any]]) -> list[Any]:
    """Raises at the first failure. A wait with no timeout misses Ctrl-C once Polars is imported."""
    pending = set(jobs)
    while pending:
        done, pending = wait(pending, 0.1, FIRST_EXCEPTION)
        for job in done:
            job.result()
    return [job.result() for job in jobs]


@dataclass(frozen=True)
class Result:
    """As much of a cursor as a session needs, for a driver's client that gives plain rows."""

    rows: Iterator[Row]

    def fetchall(self) -> list[Row]:
        return list(self.rows)

    def fetchmany(self, size: int) -> list[Row]:
        return list(islice(self.rows, size))


class Stream:
    """A result that is being fetched. If the connection is needed, the rest waits in memory."""

    def __init__(self, batches: Generator[Sequence[Row]]) -> None:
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
