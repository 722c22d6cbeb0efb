"""PostgreSQL through psycopg, two of whose defaults do not suit nbsql."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime
from typing import Any

import psycopg
import sqlalchemy as sa
from psycopg.adapt import Loader
from psycopg.pq import Format

from nbsql.db.alchemy import AlchemySession

# Python has no infinite date. DuckDB gives these for -infinity and infinity too.
EXTREMES: dict[str, tuple[date, date]] = {
    "date": (date.min, date.max),
    "timestamp": (datetime.min, datetime.max),
    "timestamptz": (datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)),
}


def loader_with_infinity(type_name: str) -> type[Loader]:
    usual: Any = psycopg.adapters.get_loader(psycopg.adapters.types[type_name].oid, Format.TEXT)
    least, greatest = EXTREMES[type_name]

    class WithInfinity(Loader):
        def __init__(self, oid: int, context: Any = None) -> None:
            super().__init__(oid, context)
            self.finite = usual(oid, context)

        def load(self, data: Any) -> Any:
            if data == b"infinity":
                return greatest
            return least if data == b"-infinity" else self.finite.load(data)

    return WithInfinity


LOADERS = {type_name: loader_with_infinity(type_name) for type_name in EXTREMES}


def read_infinite_dates(_connection: object, cursor: Any, *_: object) -> None:
    for type_name, loader in LOADERS.items():
        cursor.adapters.register_loader(type_name, loader)


class PsycopgSession(AlchemySession):
    """The connection may be the caller's, so each change lasts only as long as it is needed."""

    def execute(self, sql: str, stream: bool = False) -> Any:
        sa.event.listen(self.connection, "before_cursor_execute", read_infinite_dates)
        try:
            return super().execute(sql, stream)
        finally:
            sa.event.remove(self.connection, "before_cursor_execute", read_infinite_dates)

    @contextmanager
    def unlocked_transaction(self, write: bool) -> Iterator[None]:
        # A prepared statement fails once its table gains a column, and behind a pooler.
        self.set_stream_aside()
        with self.translating("Transaction"):
            driver: Any = self.connection.connection.driver_connection
        threshold, driver.prepare_threshold = driver.prepare_threshold, None
        try:
            with super().unlocked_transaction(write):
                yield
        finally:
            driver.prepare_threshold = threshold
