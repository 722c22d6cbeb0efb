"""PostgreSQL through psycopg, two of whose defaults do not suit nbsql."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, time
from typing import Any

import psycopg
import sqlalchemy as sa
from psycopg.adapt import Loader
from psycopg.pq import Format

from nbsql.sessions.alchemy import AlchemySession

# Values that Python has no type for, and the nearest that it has. DuckDB gives the same.
EXTREMES: dict[str, dict[bytes, object]] = {
    "date": {b"-infinity": date.min, b"infinity": date.max},
    "timestamp": {b"-infinity": datetime.min, b"infinity": datetime.max},
    "timestamptz": {
        b"-infinity": datetime.min.replace(tzinfo=UTC),
        b"infinity": datetime.max.replace(tzinfo=UTC),
    },
    "time": {b"24:00:00": time.max},
}


def loader_with_extremes(type_name: str) -> type[Loader]:
    usual: Any = psycopg.adapters.get_loader(psycopg.adapters.types[type_name].oid, Format.TEXT)
    extremes = EXTREMES[type_name]

    class WithExtremes(Loader):
        def __init__(self, oid: int, context: Any = None) -> None:
            super().__init__(oid, context)
            self.usual = usual(oid, context)

        def load(self, data: Any) -> Any:
            return extremes.get(bytes(data)) or self.usual.load(data)

    return WithExtremes


LOADERS = {type_name: loader_with_extremes(type_name) for type_name in EXTREMES}


def read_extremes(_connection: object, cursor: Any, *_: object) -> None:
    for type_name, loader in LOADERS.items():
        cursor.adapters.register_loader(type_name, loader)


class PsycopgSession(AlchemySession):
    """The connection may be the caller's, so each change lasts only as long as it is needed."""

    def execute(self, sql: str, stream: bool = False) -> Any:
        sa.event.listen(self.connection, "before_cursor_execute", read_extremes)
        try:
            return super().execute(sql, stream)
        finally:
            sa.event.remove(self.connection, "before_cursor_execute", read_extremes)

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
