"""An engine that bills each read of a table, and takes about a second for each statement."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import override

from nbsql.data.columns import Table
from nbsql.query.sql import Statement
from nbsql.sessions.alchemy import AlchemySession


class WarehouseSession(AlchemySession):
    """Each statement commits by itself. `begin` is called only for writes that belong together."""

    @override
    def primary_key(self, table: Table) -> list[str]:
        """A warehouse does not enforce one, so it proves nothing."""
        return []

    @override
    def run(self, *steps: Statement) -> None:
        for step in steps:
            with self.transaction(), self.running(step):
                self.wait(self.execute, step.sql)

    @override
    @contextmanager
    def unlocked_transaction(self, write: bool) -> Iterator[None]:
        if write:
            with super().unlocked_transaction(write):
                yield
        else:
            self.set_stream_aside()
            yield
